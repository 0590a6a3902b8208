//! The internal units: kelvin for temperatures, kcal/mol for energies.

use serde::{Deserialize, Serialize};

/// The thermochemical calorie, by definition.
const JOULES_PER_CALORIE: f64 = 4.184;
/// R in kcal/(mol·K), from its exact SI value.
pub const GAS_CONSTANT: f64 = 8.314_462_618_153_24e-3 / JOULES_PER_CALORIE;
/// 0 °C.
const ICE_POINT: f64 = 273.15;

/// An absolute temperature.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd, Serialize, Deserialize)]
pub struct Kelvin(pub f64);

/// A molar energy.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub struct KcalPerMol(pub f64);

impl Kelvin {
    /// What `rt` is taken to mean: 25 °C.
    pub const ROOM: Self = Self(298.15);

    /// From degrees Celsius.
    pub fn from_celsius(degrees: f64) -> Self {
        Self(degrees + ICE_POINT)
    }

    /// In degrees Celsius.
    pub fn celsius(self) -> f64 {
        self.0 - ICE_POINT
    }
}

impl KcalPerMol {
    /// From kJ/mol.
    pub fn from_kilojoules(energy: f64) -> Self {
        Self(energy / JOULES_PER_CALORIE)
    }

    /// In kJ/mol.
    pub fn kilojoules(self) -> f64 {
        self.0 * JOULES_PER_CALORIE
    }
}
