//! The search written plainly, and tests that the vector one agrees with it.

use pulp::{Arch, Scalar};
use rand::Rng;

use super::draw::{Draw, Lottery};
use super::grow::Plan;
use super::search::{Cut, Search};
use super::training::Training;
use crate::{Context, Matrix, Target};

/// Tries one column after another, in the order drawn.
fn plain_cut(plan: Plan, rows: &[u32], draw: &Draw) -> Option<Cut> {
    let mut best: Option<(f64, Cut)> = None;
    for turn in 0..plan.training.scales.len() {
        if turn >= draw.candidates && best.is_some() {
            break;
        }
        let column = draw.column(turn);
        let values = rows.iter().map(|&row| cell(plan.training, row, column));
        let (low, high) = (values.clone().reduce(f32::min)?, values.reduce(f32::max)?);
        if low < high {
            let cut = Cut { column, threshold: draw.threshold(column, low, high) };
            let error = squared_error(plan, rows, cut);
            if best.is_none_or(|(least, _)| error < least) {
                best = Some((error, cut));
            }
        }
    }
    best.map(|(_, cut)| cut)
}

/// The weighted squared error left after `cut`; infinite if a side is too small.
fn squared_error(plan: Plan, rows: &[u32], cut: Cut) -> f64 {
    let training = plan.training;
    let value = |row: u32| training.values[row as usize];
    let side = |rows: Vec<u32>| {
        if rows.len() < plan.min_leaf {
            return f64::INFINITY;
        }
        let sum = |term: &dyn Fn(u32) -> f64| -> f64 {
            rows.iter().map(|&row| training.weight(row) * term(row)).sum()
        };
        let mean = sum(&value) / sum(&|_| 1.0);
        sum(&|row| (value(row) - mean).powi(2))
    };
    let (left, right) = sides(training, rows, cut);
    side(left) + side(right)
}

fn sides(training: &Training, rows: &[u32], cut: Cut) -> (Vec<u32>, Vec<u32>) {
    rows.iter().partition(|&&row| cell(training, row, cut.column) <= cut.threshold)
}

fn cell(training: &Training, row: u32, column: usize) -> f32 {
    training.cells()[row as usize * training.width + column]
}

const ROWS: usize = 200;

/// Runs `check` on continuous, few-valued, sparse and constant columns, under varied settings.
fn for_each_plan(check: impl Fn(Plan)) {
    let context = Context::seeded(1);
    let mut random = context.random();
    for columns in [1, 3, 16, 37, 70, 100, 150, 300] {
        let data = Matrix::from_fn(ROWS, columns, |_, column| match column % 4 {
            0 => f64::from(random.random_bool(0.1)),
            1 => random.random(),
            2 => 7.0,
            _ => f64::from(random.random_range(0..3)),
        });
        for (weighted, min_leaf, share) in
            [(false, 1, 0.33), (true, 1, 0.05), (false, 3, 1.0), (true, 2, 0.33)]
        {
            let mut target = Target::new((0..ROWS).map(|_| random.random()).collect());
            target.weights =
                weighted.then(|| (0..ROWS).map(|_| random.random_range(0.1..9.0)).collect());
            let training =
                Training::new(&data, &Vec::from_iter(0..ROWS), &target, &context).unwrap();
            let lottery = Lottery::new(columns, share, &mut random);
            check(Plan { training: &training, lottery: &lottery, min_leaf });
        }
    }
}

#[test]
fn search_agrees_with_the_plain_one() {
    fn check<const WEIGHTED: bool>(plan: Plan) {
        let mut random = Context::seeded(2).random();
        let mut search = Search::<_, WEIGHTED>::new(Scalar::new(), plan.training, plan.min_leaf);
        for size in (2 * plan.min_leaf..24).chain([65, 130, ROWS]) {
            let rows = rand::seq::index::sample(&mut random, ROWS, size);
            let rows: Vec<_> = rows.iter().map(|row| row as u32).collect();
            let draw = plan.lottery.draw(&mut random);
            let (found, expected) = (search.best_cut(&rows, &draw), plain_cut(plan, &rows, &draw));
            if found != expected {
                // Cuts that are mirror images tie, and rounding picks the winner.
                let (left, right) = sides(plan.training, &rows, found.unwrap());
                assert_eq!((right, left), sides(plan.training, &rows, expected.unwrap()));
            }
        }
    }
    for_each_plan(|plan| match plan.training.weights {
        Some(_) => check::<true>(plan),
        None => check::<false>(plan),
    });
}

#[test]
fn every_instruction_set_grows_the_same_tree() {
    let mut arches = vec![Arch::new()];
    #[cfg(target_arch = "x86_64")]
    arches.extend(pulp::x86::V3::try_new().map(Arch::V3));
    arches.dedup_by_key(|arch| std::mem::discriminant(arch));
    for_each_plan(|plan| {
        let context = Context::seeded(3);
        let expected = plan.grow(Arch::Scalar, &context);
        for &arch in &arches {
            assert!(plan.grow(arch, &context) == expected, "{arch:?}");
        }
    });
}

#[test]
fn draws_are_uniform() {
    const DRAWS: usize = 50_000;
    let mut random = Context::seeded(4).random();
    let lottery = Lottery::new(10, 0.3, &mut random);
    let (mut firsts, mut threshold_pairs) = ([0; 10], [0; 9]);
    for _ in 0..DRAWS {
        let draw = lottery.draw(&mut random);
        firsts[draw.column(0)] += 1;
        let third = |column| draw.threshold(column, 0.0, 3.0) as usize;
        threshold_pairs[3 * third(0) + third(1)] += 1;
    }
    for counts in [&firsts[..], &threshold_pairs[..]] {
        // 6 % is over four standard deviations.
        let even = |&count: &usize| (count * counts.len()).abs_diff(DRAWS) < DRAWS * 6 / 100;
        assert!(counts.iter().all(even), "{counts:?}");
    }
}
