//! Whether a new row is like the rows on which the errors were measured.

use faer::Mat;
use serde::{Deserialize, Serialize};

use crate::neighbours::{nearest, z_scores};
use crate::statistics::{pick, quantile, spaced};
use crate::{Groups, Matrix, Scale};

/// The most training rows kept to measure distances against.
const MOST_REFERENCES: usize = 2_000;
/// The most rows whose distances set the radius.
const MOST_QUERIES: usize = 500;
/// How far past its training range a watched descriptor may go, as a share of that range.
const MARGIN: f64 = 0.1;

/// The applicability domain of a predictor.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Domain {
    scales: Vec<Scale>,
    /// Training rows as z-scores.
    references: Vec<Vec<f32>>,
    /// The 95th percentile of the distance from a training row to the nearest of another unit.
    radius: f64,
    /// Descriptors whose range is checked by itself: among hundreds, one barely moves a distance.
    watched: Vec<Scale>,
}

/// Where a row lies.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Position {
    /// Within the domain.
    Inside,
    /// Far from every training row.
    Far,
    /// Beyond the training range of the descriptor in this column.
    Beyond(usize),
    /// Some descriptor is missing, so there is no telling.
    Unknown,
}

impl Domain {
    /// The domain of all rows of `data` in the columns `inputs`, which ascend. The radius is the
    /// widest of those for each kind of `units`.
    pub fn new(data: &Matrix, inputs: &[usize], units: &[&Groups], watched: Vec<Scale>) -> Self {
        let all: Vec<usize> = (0..data.rows()).collect();
        let mut scales = Scale::of_varying(data, &all);
        scales.retain(|scale| inputs.binary_search(&scale.column).is_ok());
        let identical = Groups::of_identical_rows(data);
        let distinct: Vec<usize> = identical.members().iter().map(|rows| rows[0]).collect();
        let sample = |most| pick(&distinct, &spaced(distinct.len(), most));
        let (kept, asked) = (sample(MOST_REFERENCES), sample(MOST_QUERIES));
        let (references, queries) =
            (z_scores(data, &kept, &scales), z_scores(data, &asked, &scales));
        let radius = |units: &&Groups| {
            let unit = units.of_row();
            let found =
                nearest(&queries, &references, |query, row| unit[asked[query]] != unit[kept[row]]);
            quantile(
                &found.iter().flatten().map(|&(_, distance)| distance).collect::<Vec<_>>(),
                0.95,
            )
        };
        Self {
            // The floor absorbs the rounding of the references.
            radius: units.iter().map(radius).fold(1e-3, f64::max),
            references: references
                .row_iter()
                .map(|row| row.iter().map(|&z| z as f32).collect())
                .collect(),
            scales,
            watched,
        }
    }

    /// The positions of the descriptors that it reads.
    pub fn inputs(&self) -> impl Iterator<Item = usize> {
        self.scales.iter().chain(&self.watched).map(|scale| scale.column)
    }

    /// Where each row of `data` lies.
    pub fn locate(&self, data: &Matrix) -> Vec<Position> {
        let rows: Vec<usize> = (0..data.rows()).collect();
        let references = Mat::from_fn(self.references.len(), self.scales.len(), |row, column| {
            self.references[row].get(column).map_or(f64::NAN, |&z| f64::from(z))
        });
        let found = nearest(&z_scores(data, &rows, &self.scales), &references, |_, _| true);
        let position = |(row, found): (usize, Option<(usize, f64)>)| {
            let beyond = |scale: &&Scale| {
                let (value, margin) =
                    (data.get(row, scale.column), MARGIN * (scale.highest - scale.lowest));
                value < scale.lowest - margin || value > scale.highest + margin
            };
            match (self.watched.iter().find(beyond), found) {
                (Some(scale), _) => Position::Beyond(scale.column),
                (None, None) => Position::Unknown,
                (None, Some((_, distance))) if distance > self.radius => Position::Far,
                (None, Some(_)) => Position::Inside,
            }
        };
        found.into_iter().enumerate().map(position).collect()
    }
}
