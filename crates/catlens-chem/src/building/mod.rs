//! Building 3D structures from a core, substituents and ligands.
//!
//! Each [`Part`] comes from a SMILES or a geometry, and gets its shape once. An [`Assembly`] joins
//! parts at named sites. It has an [`Identity`] before it has coordinates, so duplicates cost
//! little. [`Assembly::build`] turns the parts about their bonds and relaxes them in a small force
//! field, while a 3D core stays as it is.
//!
//! ```
//! use catlens_chem::building::{Assembly, Filling, Part};
//!
//! let core = Part::from_smiles("[*:1]c1ccccn1")?.into_core(0)?;
//! let group = Part::from_smiles("*[C@H](C)CC")?.into_substituent(&[], 0)?;
//! let filling = Filling { sites: &["R1".into()], part: &group, may_open: false };
//! let built = Assembly::new(&core, &[filling], None)?.build(0)?;
//! assert_eq!(built.atoms.len(), 23);
//! # Ok::<(), catlens_chem::building::Misfit>(())
//! ```

mod abbreviations;
mod assembly;
mod binding;
mod cutting;
mod donors;
mod drawn;
mod embedding;
mod field;
mod ideal;
mod identity;
mod measured;
mod misfit;
mod open;
mod part;
mod polyhedron;
mod rotors;
mod skeleton;
mod topology;

pub use abbreviations::abbreviated;
pub use assembly::{Assembly, Built, Filling};
pub use cutting::Cut;
pub use identity::Identity;
pub use misfit::Misfit;
pub use part::{Part, site_name};
pub use polyhedron::Polyhedron;

/// The most atoms in a structure that is built.
pub const MOST_ATOMS: usize = 1000;
