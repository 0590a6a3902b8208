//! The exact search against brute force.

use catlens_learn::linear::{BestSubset, Factors, Search};
use catlens_learn::statistics::{correlation, mean, varies};
use catlens_learn::{Matrix, Model, Target};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::Rng;

use crate::{assert_close, context, noise, planted, random};

/// R² by Gram-Schmidt on the data themselves; `None` if the columns are dependent.
fn r2(data: &Matrix, values: &[f64], columns: &[usize]) -> Option<f64> {
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let centred =
        |values: &[f64]| values.iter().map(|value| value - mean(values)).collect::<Vec<_>>();
    let (target, mut basis) = (centred(values), Vec::<Vec<f64>>::new());
    for &column in columns {
        let mut rest = centred(data.column(column));
        let before = dot(&rest, &rest);
        for earlier in &basis {
            let along = dot(&rest, earlier) / dot(earlier, earlier);
            rest.iter_mut().zip(earlier).for_each(|(rest, earlier)| *rest -= along * earlier);
        }
        if !varies(data.column(column)) || dot(&rest, &rest) <= 1e-9 * before {
            return None;
        }
        basis.push(rest);
    }
    Some(
        basis.iter().map(|axis| dot(axis, &target).powi(2) / dot(axis, axis)).sum::<f64>()
            / dot(&target, &target),
    )
}

fn subsets(of: usize, size: usize) -> Vec<Vec<usize>> {
    if size == 0 {
        return vec![Vec::new()];
    }
    (0..of)
        .flat_map(|last| {
            subsets(last, size - 1).into_iter().map(move |rest| [rest, vec![last]].concat())
        })
        .collect()
}

/// Columns of every awkward kind: constant, copied, negated, summed, nearly copied, 0/1, far from 0.
fn awkward(rows: usize, columns: usize, seed: u64) -> Matrix {
    let (random, mut data) = (&mut random(seed), Matrix::new(rows));
    for column in 0..columns {
        let kind = if column < 2 { 9 } else { random.random_range(0..12) };
        let [a, b] = [0; 2].map(|_| random.random_range(0..column.max(1)));
        let value = |row| match kind {
            0 => 7.3,
            1 => data.get(row, a),
            2 => -2.5 * data.get(row, a),
            3 => data.get(row, 0) + data.get(row, b),
            4 => 0.5 * noise(random) - data.get(row, a),
            5 => f64::from(random.random_bool(0.3)),
            6 => noise(random) - 1234.5,
            _ => noise(random),
        };
        let values: Vec<f64> = (0..rows).map(value).collect();
        data.push(format!("x{column}"), values);
    }
    data
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 300,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_best_twenty_are_those_of_brute_force(
        rows in 10..30usize,
        columns in 5..20usize,
        size in 1..=4usize,
        limit in prop::sample::select(vec![0.2, 0.5, 1.0]),
        is_forced: bool,
        seed: u64,
    ) {
        let data = awkward(rows, columns, seed);
        let random = &mut random(seed ^ 1);
        let values: Vec<f64> = (0..rows).map(|row| data.get(row, 0) + noise(random)).collect();
        let is_allowed = |subset: &Vec<usize>| {
            let r = |pair: &Vec<usize>| correlation(data.column(subset[pair[0]]), data.column(subset[pair[1]]));
            (limit == 1.0 || subsets(size, 2).iter().all(|pair| r(pair).powi(2) < limit))
                && (!is_forced || subset.contains(&1))
        };
        let allowed = subsets(columns, size).into_iter().filter(is_allowed);
        let mut expected: Vec<f64> = allowed.filter_map(|subset| r2(&data, &values, &subset)).collect();
        expected.sort_by(|a, b| b.total_cmp(a));
        expected.truncate(20);

        let forced = if is_forced { vec![Factors(1, None)] } else { Vec::new() };
        let search = BestSubset { terms: Some(size), max_collinearity: limit, keep: 20, forced, ..BestSubset::default() };
        let all: Vec<usize> = (0..rows).collect();
        let found = search.shortlist(&data, &all, &Target::new(values), &context()).unwrap().candidates;
        if expected.is_empty() {
            prop_assert!(found[0].equation.terms.len() < size);
        } else {
            prop_assert_eq!(found.len(), expected.len());
            found.iter().zip(expected).for_each(|(found, expected)| assert_close(found.r2, expected, 1e-8));
        }
    }
}

#[test]
fn threads_share_a_large_search_without_changing_it() {
    let (data, target, rows) = planted(25, 70, 3);
    let search = BestSubset { terms: Some(4), ..BestSubset::default() };
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| search.shortlist(&data, &rows, &target, &context()).unwrap())
    };
    assert_eq!(on(1), on(3));
}

#[test]
fn the_beam_takes_over_past_the_limit_and_says_so() {
    let (data, target, rows) = planted(40, 30, 4);
    let with_limit = |exact_limit| {
        let search = BestSubset { terms: Some(4), exact_limit, ..BestSubset::default() };
        search.shortlist(&data, &rows, &target, &context()).unwrap()
    };
    // 30 choose 4 is 27,405.
    let (exact, beam) = (with_limit(27_500.0), with_limit(27_400.0));
    assert_eq!((exact.search, beam.search), (Search::Exact, Search::Beam));
    assert_eq!(beam.candidates[0], exact.candidates[0]);
}

#[test]
fn every_search_finds_the_planted_terms_and_no_more() {
    let (data, target, rows) = planted(80, 6, 5);
    for search in [Search::Exact, Search::Beam, Search::Forward, Search::Backward] {
        let settings = BestSubset { search, max_terms: Some(5), ..BestSubset::default() };
        let found = settings.shortlist(&data, &rows, &target, &context()).unwrap();
        assert_eq!(found.candidates[0].equation.inputs(), [1, 4], "{search:?}");
    }
}
