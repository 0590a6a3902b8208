//! What a Gaussian process says of some rows, as more and more others are taken as seen.

use faer::linalg::solvers::Llt;
use faer::{Col, ColRef, Mat};

use super::Space;
use crate::gaussian::{Covariance, Evidence, Hyperparameters, Points, Priors, factorise, singular};
use crate::statistics::{pick, spaced};
use crate::{Context, Error};

/// Hyperparameters are chosen on at most so many evenly spaced results.
const TUNING_ROWS: usize = 400;

/// A component with e times as many levels as another is expected to matter more, by this much in
/// the log-odds of its floor: chemists list many of what they expect to make a difference.
const CROWDING: f64 = 0.6;

/// A process that has seen some rows of a space.
pub(super) struct Process<'a> {
    space: &'a Space,
    pub chosen: Hyperparameters,
    seen: Vec<Points>,
    factors: Llt<f64>,
}

impl<'a> Process<'a> {
    /// The first rows of `seen` have these standardised `values`; the others await theirs.
    pub fn new(
        space: &'a Space,
        seen: &[usize],
        values: &[f64],
        (priors, evaluations): (&Priors, usize),
        context: &Context,
    ) -> Result<Self, Error> {
        let tuning = spaced(values.len(), TUNING_ROWS);
        let (points, values) = (space.among(&pick(seen, &tuning)), pick(values, &tuning));
        let weights = vec![1.0; seen.len()];
        let mut evidence = Evidence::new(&points, &values, &weights[..values.len()]);
        let leaning = |&levels: &usize| -CROWDING * (levels as f64 / 10.0).ln();
        evidence.leanings = space.levels().iter().map(leaning).collect();
        let chosen = evidence.most_probable(priors, evaluations, context)?;
        let seen = space.among(seen);
        let covariance = Covariance::new(&chosen, &seen, &seen).with_noise(chosen.noise, &weights);
        Ok(Self { space, factors: factorise(covariance).ok_or_else(singular)?, chosen, seen })
    }

    /// L⁻¹y: by how many standard deviations each value differs from what the earlier ones predict.
    pub fn surprises(&self, values: &[f64]) -> Vec<f64> {
        let mut surprises = ColRef::from_slice(values).to_owned();
        let leading = self.factors.L().submatrix(0, 0, values.len(), values.len());
        leading.solve_lower_triangular_in_place(surprises.as_mat_mut());
        surprises.iter().copied().collect()
    }

    /// The belief about some rows.
    pub fn about(&self, rows: &[usize]) -> Belief<'_> {
        let points = self.space.among(rows);
        let covariance = Covariance::new(&self.chosen, &self.seen, &points);
        let mut links = covariance.matrix(self.factors.L().nrows(), rows.len());
        self.factors.L().solve_lower_triangular_in_place(&mut links);
        let links = links.transpose().to_owned();
        let mut variances = vec![self.chosen.signal; rows.len()];
        for seen in 0..links.ncols() {
            variances.iter_mut().zip(links.col_as_slice(seen)).for_each(|(v, l)| *v -= l * l);
        }
        Belief { chosen: &self.chosen, points, links, variances }
    }
}

/// The posterior at some rows.
pub(super) struct Belief<'a> {
    chosen: &'a Hyperparameters,
    points: Vec<Points>,
    /// (L⁻¹K)ᵀ: how far each row's mean moves for a unit of surprise in each row seen.
    links: Mat<f64>,
    /// Of the function, without noise.
    pub variances: Vec<f64>,
}

impl Belief<'_> {
    /// The means, if the rows seen gave these `surprises`, and all later ones gave none.
    pub fn means(&self, surprises: &[f64]) -> Col<f64> {
        self.links.subcols(0, surprises.len()) * ColRef::from_slice(surprises)
    }

    /// Takes one of its own rows as seen.
    pub fn see(&mut self, position: usize) {
        let one = Vec::from_iter(self.points.iter().map(|part| part.among(&[position])));
        let prior = Covariance::new(self.chosen, &self.points, &one).matrix(self.links.nrows(), 1);
        let left = prior.col(0) - &self.links * self.links.row(position).transpose();
        let spread = (self.variances[position].max(0.0) + self.chosen.noise).sqrt();
        let link = left * faer::Scale(1.0 / spread);
        self.variances.iter_mut().zip(link.iter()).for_each(|(v, l)| *v -= l * l);
        // Without room to spare, each new column would copy all the others.
        self.links.reserve(self.links.nrows(), (self.links.ncols() + 1).next_multiple_of(32));
        self.links.push_col(link.as_ref());
    }
}
