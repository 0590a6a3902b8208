use std::collections::BTreeSet;

use catlens_learn::{Features, Matrix};
use catlens_table::{Descriptor, Schema, signature};
use serde::{Deserialize, Serialize};

/// What the training table had already tried.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Experience {
    /// The levels of each label that training saw.
    pub levels: Vec<BTreeSet<usize>>,
    /// The [`identity`](Self::identity) of each row with a result, with and without its labels.
    pub measured: BTreeSet<u64>,
    /// That of each row that gave no product.
    pub failed: BTreeSet<u64>,
    /// The same apart from the temperature, for those that gave none at any temperature tried.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub always_failed: BTreeSet<u64>,
    /// For whole structures, their atomic numbers and the names of their fragments.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub elements: BTreeSet<u8>,
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub fragments: BTreeSet<String>,
}

impl Experience {
    /// A number that is equal for rows with the same descriptors, but for those `ignored`, and if asked
    /// the same labels.
    pub fn identity(ignored: &[usize], features: &Features, row: usize, with_labels: bool) -> u64 {
        let of = |matrix: &Matrix, ignored: &[usize]| {
            let columns = (0..matrix.columns()).filter(|column| !ignored.contains(column));
            signature(matrix, row, &Vec::from_iter(columns))
        };
        of(&features.descriptors, ignored)
            ^ if with_labels { of(&features.labels, &[]).rotate_left(1) } else { 0 }
    }

    /// The descriptors that are the temperature.
    pub fn temperatures(schema: &Schema) -> Vec<usize> {
        let is_one = |&at: &usize| matches!(schema.descriptors[at], Descriptor::Temperature(_));
        (0..schema.descriptors.len()).filter(is_one).collect()
    }
}
