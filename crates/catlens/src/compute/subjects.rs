//! The structures to compute: checked before any job starts, and then kept on disk.

use std::collections::HashSet;
use std::fs::File;
use std::io::{BufReader, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

use catlens_chem::{Molecule, Problem, State, Structure};
use catlens_io::{Format, read_structures, write_xyz};
use catlens_learn::Context;
use rayon::prelude::*;

use super::workflow::Subject;
use super::{Plan, frames};
use crate::describe::each_structure;
use crate::folder::{Checksums, file_stem};
use crate::report::words::count;
use crate::{Error, Failure};

/// How many structures are in memory at once.
const AT_ONCE: usize = 64;

/// All that is to be computed.
pub(super) struct Subjects {
    /// Each one's extended XYZ, as a JSON string. A file edited during a long run changes nothing.
    spool: File,
    pub count: usize,
    pub inputs: Checksums,
    pub failures: Vec<Failure>,
    pub notes: Vec<String>,
}

/// What is learned while the structures are read.
#[derive(Default)]
struct Intake {
    names: HashSet<String>,
    impossible: Vec<Failure>,
    /// The names of those taken as neutral, of those taken as doublets, and of those overruled.
    assumed: [Vec<String>; 3],
}

impl Subjects {
    /// It fails if a charge and spin are impossible, or if no structure can be used.
    pub fn read(plan: &Plan, context: &Context) -> Result<Self, Error> {
        let (scratch, settings) = (std::env::temp_dir(), plan.settings);
        let mut spool = BufWriter::new(tempfile::tempfile().map_err(Error::writing(&scratch))?);
        let (mut intake, mut failures, mut count) = (Intake::default(), Vec::new(), 0);
        let take = |found: Result<Structure, Failure>| {
            match found.and_then(|structure| intake.admit(structure, plan)) {
                Ok(structure) => {
                    count += 1;
                    serde_json::to_writer(&mut spool, &write_xyz(&structure))
                        .map_err(|error| Error::writing(&scratch)(error.into()))?;
                }
                Err(failure) => failures.push(failure),
            }
            Ok(())
        };
        let (mut inputs, mut notes) = match settings.frames.is_empty() {
            true => each_structure(&settings.paths, context, take)?,
            false => frames::each(settings, context, take)?,
        };
        if !intake.impossible.is_empty() {
            return Err(Error::Refused(Failure::list(&intake.impossible)));
        } else if count == 0 {
            return Err(Error::Refused(Failure::list(&failures)));
        }
        let named = [&settings.probe, &settings.template, &settings.transition_state];
        inputs.extend(named.into_iter().flatten().map(PathBuf::from));
        let inputs = Checksums::of(&inputs, context)?;
        notes.extend(intake.notes());
        let spool = spool
            .flush()
            .and_then(|()| Ok(spool.into_inner()?))
            .map_err(Error::writing(&scratch))?;
        Ok(Self { spool, count, inputs, failures, notes })
    }

    /// Fails if the result would take the place of one of the structures.
    pub fn check_outside(&self, folder: &Path) -> Result<(), Error> {
        let Ok(place) = folder.canonicalize() else { return Ok(()) };
        match self
            .inputs
            .iter()
            .any(|(input, _)| input.canonicalize().is_ok_and(|input| input.starts_with(&place)))
        {
            true => Err(Error::Occupied { path: folder.into(), what: "holds the inputs" }),
            false => Ok(()),
        }
    }

    /// Applies `work` to the structures in parallel, and gives `take` its results in their order.
    pub fn each<T: Send>(
        &self,
        context: &Context,
        work: impl Fn(Structure) -> Result<T, Error> + Sync,
        mut take: impl FnMut(T),
    ) -> Result<(), Error> {
        let scratch = std::env::temp_dir();
        (&self.spool).rewind().map_err(Error::reading(&scratch))?;
        let mut texts = serde_json::Deserializer::from_reader(BufReader::new(&self.spool))
            .into_iter::<String>();
        let one = |text: &String| {
            context.check()?;
            context.monitor.advance();
            work(
                read_structures(text, Format::Xyz).expect("what was written can be read").remove(0),
            )
        };
        for _ in 0..self.count.div_ceil(AT_ONCE) {
            let batch: Result<Vec<String>, _> = texts.by_ref().take(AT_ONCE).collect();
            let batch = batch.map_err(|error| Error::reading(&scratch)(error.into()))?;
            batch
                .par_iter()
                .map(one)
                .collect::<Result<Vec<T>, Error>>()?
                .into_iter()
                .for_each(&mut take);
        }
        Ok(())
    }
}

impl Intake {
    /// Gives a structure its file name, charge and spin, and checks that the plan applies to it.
    fn admit(&mut self, structure: Structure, plan: &Plan) -> Result<Structure, Failure> {
        let name = file_stem(structure.name.as_deref().unwrap_or_default().trim());
        let failure = |cause: String| Failure { name: name.clone(), cause };
        let State { charge, multiplicity } =
            self.state(&name, &structure, plan).map_err(|problem| {
                self.impossible.push(failure(problem.to_string()));
                failure(problem.to_string())
            })?;
        let structure = Structure {
            name: Some(name.clone()),
            charge: Some(charge),
            multiplicity: Some(multiplicity),
            ..structure
        };
        crate::jobs::check_size(&structure.atoms).map_err(failure)?;
        if plan.runs_xtb() {
            crate::jobs::check_elements(&structure.atoms).map_err(failure)?;
        }
        let molecule = Molecule::from_structure(structure.clone());
        let subject = molecule.and_then(|it| Subject::new(&name, it, plan));
        let subject = subject.map_err(|problem| failure(problem.to_string()))?;
        // Some file systems take no notice of letter case.
        let names = Vec::from_iter(subject.names().iter().map(|name| name.to_lowercase()));
        if names.iter().any(|name| self.names.contains(name)) {
            return Err(failure(
                "its files would have the names of an earlier structure's; rename one of them"
                    .into(),
            ));
        }
        self.names.extend(names);
        Ok(structure)
    }

    fn state(&mut self, name: &str, structure: &Structure, plan: &Plan) -> Result<State, Problem> {
        let given = (plan.settings.charge, plan.settings.multiplicity);
        let stated = (structure.charge, structure.multiplicity);
        let (state, assumed) = crate::jobs::state(&structure.atoms, given, stated)?;
        for (names, applies) in self.assumed.iter_mut().zip(assumed) {
            names.extend(applies.then(|| name.to_owned()));
        }
        Ok(state)
    }

    fn notes(&self) -> impl Iterator<Item = String> {
        let sentences = [
            "Taken as neutral, for want of a charge in the file or --charge",
            "Taken as doublets, for an odd number of electrons and no --multiplicity",
            "Given another charge or spin than the file states",
        ];
        self.assumed.iter().zip(sentences).filter_map(|(names, sentence)| {
            Some(match &names[..] {
                [only] => format!("{sentence}: {only}."),
                _ => format!(
                    "{sentence}: {}, such as {}.",
                    count(names.len(), "structure"),
                    names.first()?
                ),
            })
        })
    }
}
