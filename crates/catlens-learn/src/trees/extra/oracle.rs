//! The search written plainly, and tests that the vector one agrees with it.

use pulp::{Arch, Scalar};
use rand::Rng;

use super::dense::Constants;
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
        let values = rows.iter().map(|&row| plan.training.row(row)[column]);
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
            rows.iter().map(|&row| training.weights[row as usize] * term(row)).sum()
        };
        let mean = sum(&value) / sum(&|_| 1.0);
        sum(&|row| (value(row) - mean).powi(2))
    };
    let (left, right) =
        rows.iter().partition(|&&row| training.row(row)[cut.column] <= cut.threshold);
    side(left) + side(right)
}

const ROWS: usize = 200;

/// Runs `check` on sparse, continuous, constant and few-valued columns, under varied settings.
fn for_each_plan(check: impl Fn(Plan)) {
    let context = Context::seeded(1);
    let mut random = context.random();
    for (columns, kinds) in
        [(1, 1), (50, 1), (3, 4), (16, 4), (37, 4), (60, 4), (100, 2), (150, 4), (300, 4)]
    {
        let data = Matrix::from_fn(ROWS, columns, |row, column| match column % kinds {
            0 => f64::from(random.random_bool(0.05) == (column % 3 == 0)),
            1 => random.random(),
            2 => 7.0,
            _ => ((row >> (column / 64)) % 3) as f64,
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
        let mut ties = 0;
        for size in (2 * plan.min_leaf..24).chain([65, 130, ROWS]) {
            let rows = rand::seq::index::sample(&mut random, ROWS, size);
            let rows: Vec<_> = rows.iter().map(|row| row as u32).collect();
            let draw = plan.lottery.draw(&mut random);
            let (found, expected) = (
                search.best_cut(&rows, &mut Constants::default(), &draw),
                plain_cut(plan, &rows, &draw),
            );
            if found != expected {
                // Only a tie excuses a different cut.
                let [found, expected] =
                    [found, expected].map(|cut| squared_error(plan, &rows, cut.unwrap()));
                assert!((found - expected).abs() < 1e-4 * expected, "{found} is not {expected}");
                ties += 1;
            }
        }
        assert!(ties <= 6, "{ties} ties");
    }
    for_each_plan(
        |plan| if plan.training.weighted { check::<true>(plan) } else { check::<false>(plan) },
    );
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
