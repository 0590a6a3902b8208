//! One selectivity in the four ways that chemists quote it.

use crate::{GAS_CONSTANT, KcalPerMol, Kelvin};

/// How much more of the reference isomer forms than of the other, held as ln(ratio).
///
/// It serves enantiomers, diastereomers and regioisomers alike. Signs follow the reference isomer:
/// a negative excess or barrier gap means that the other one is favoured.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub struct Selectivity {
    /// ln(reference / other).
    pub log_ratio: f64,
}

impl Selectivity {
    /// A single isomer has no finite ratio, so it is read as this excess, in percent.
    pub const HIGHEST_EXCESS: f64 = 99.9;

    /// From reference / other, such as 97.0 / 3.0.
    pub fn from_ratio(ratio: f64) -> Self {
        if ratio == 0.0 || ratio == f64::INFINITY {
            return Self::from_excess(100f64.copysign(ratio - 1.0));
        }
        Self { log_ratio: ratio.ln() }
    }

    /// From ee or de in percent: ratio = (100 + excess) / (100 − excess).
    pub fn from_excess(percent: f64) -> Self {
        let percent =
            if percent.abs() >= 100.0 { Self::HIGHEST_EXCESS.copysign(percent) } else { percent };
        Self { log_ratio: 2.0 * (percent / 100.0).atanh() }
    }

    /// From the reference isomer's share of both, in percent.
    pub fn from_share(percent: f64) -> Self {
        Self::from_excess(2.0 * percent - 100.0)
    }

    /// From ΔΔG‡; see [`barrier_gap`](Self::barrier_gap).
    pub fn from_barrier_gap(gap: KcalPerMol, temperature: Kelvin) -> Self {
        Self { log_ratio: gap.0 / (GAS_CONSTANT * temperature.0) }
    }

    /// Reference / other.
    pub fn ratio(self) -> f64 {
        self.log_ratio.exp()
    }

    /// ee or de, in percent.
    pub fn excess(self) -> f64 {
        100.0 * (self.log_ratio / 2.0).tanh()
    }

    /// The reference isomer's share of both, in percent.
    pub fn share(self) -> f64 {
        50.0 + self.excess() / 2.0
    }

    /// The gap between two competing barriers that yields this selectivity.
    ///
    /// ΔΔG‡ = R·T·ln(ratio). Holds under kinetic control, with equal prefactors for the two paths.
    pub fn barrier_gap(self, temperature: Kelvin) -> KcalPerMol {
        KcalPerMol(GAS_CONSTANT * temperature.0 * self.log_ratio)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// The textbook rule: at 25 °C, each factor of ten costs 1.364 kcal/mol.
    #[test]
    fn a_factor_of_ten_is_1_364_kcal_per_mol() {
        assert!((Selectivity::from_ratio(10.0).barrier_gap(Kelvin::ROOM).0 - 1.364).abs() < 5e-4);
        assert!((Selectivity::from_ratio(97.0 / 3.0).excess() - 94.0).abs() < 1e-12);
    }

    #[test]
    fn a_single_isomer_stays_finite() {
        assert!((Selectivity::from_ratio(f64::INFINITY).excess() - 99.9).abs() < 1e-9);
        assert!((Selectivity::from_share(0.0).excess() + 99.9).abs() < 1e-9);
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn conversions_lead_back(excess in -99.9..99.9, kelvin in 150.0..500.0) {
            let gap = Selectivity::from_excess(excess).barrier_gap(Kelvin(kelvin));
            let share = Selectivity::from_barrier_gap(gap, Kelvin(kelvin)).share();
            let ratio = Selectivity::from_share(share).ratio();
            prop_assert!((Selectivity::from_ratio(ratio).excess() - excess).abs() < 1e-9);
        }
    }
}
