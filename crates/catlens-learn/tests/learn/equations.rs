//! Coefficients, weights, products and diagnostics against closed forms and refitting.

use catlens_learn::linear::{BestSubset, Equation, EquationAverage, Factors};
use catlens_learn::statistics::pick;
use catlens_learn::validation::{Errors, Folds, cross_validate};
use catlens_learn::{Groups, Learner, Matrix, Model, Target};

use crate::{assert_close, context, noise, planted, random};

fn fixed(columns: &[usize]) -> BestSubset {
    let forced = columns.iter().map(|&column| Factors(column, None)).collect();
    BestSubset { terms: Some(columns.len()), forced, ..BestSubset::default() }
}

/// The slope of each term in the descriptor's own unit.
fn slopes(equation: &Equation) -> Vec<f64> {
    equation.terms.iter().map(|(term, coefficient)| coefficient / term.0.deviation).collect()
}

/// Anscombe's third set (Am. Stat. 1973, 27, 17): a line with one outlier, in row 3.
fn anscombe() -> (Matrix, Target, Vec<usize>) {
    let mut data = Matrix::new(11);
    data.push("x", [10.0, 8.0, 13.0, 9.0, 11.0, 14.0, 6.0, 4.0, 12.0, 7.0, 5.0]);
    let values = vec![7.46, 6.77, 12.74, 7.11, 7.81, 8.84, 6.08, 5.39, 8.15, 6.42, 5.73];
    (data, Target::new(values), (0..11).collect())
}

#[test]
fn anscombes_figures_are_reproduced() {
    let (data, target, rows) = anscombe();
    let best =
        fixed(&[0]).shortlist(&data, &rows, &target, &context()).unwrap().candidates.remove(0);
    assert_close(slopes(&best.equation)[0], 0.5, 5e-4);
    assert_close(best.r2, 0.667, 1e-3);
    let checks = fixed(&[0]).diagnose(&best.equation, &data, &target, 5, &context()).unwrap();
    assert_close(checks.standard_errors[0] / best.equation.terms[0].0.0.deviation, 0.118, 5e-4);
    // 1/n + (x − x̄)² / Σ(x − x̄)².
    assert_close(checks.rows[2].leverage, 1.0 / 11.0 + 16.0 / 110.0, 1e-12);
    let outliers: Vec<usize> =
        rows.into_iter().filter(|&row| checks.rows[row].outlier_p <= 0.05).collect();
    assert_eq!(outliers, [2]);
}

#[test]
fn a_robust_fit_follows_the_other_ten_of_anscombes_points() {
    let (data, target, rows) = anscombe();
    let robust =
        BestSubset { robust: true, ..fixed(&[0]) }.fit(&data, &rows, &target, &context()).unwrap();
    let without =
        fixed(&[0]).fit(&data, &[0, 1, 3, 4, 5, 6, 7, 8, 9, 10], &target, &context()).unwrap();
    assert_close(slopes(&robust)[0], slopes(&without)[0], 1e-4);
}

#[test]
fn q2_is_what_leaving_each_row_out_gives() {
    let (data, target, rows) = planted(20, 6, 1);
    let search = fixed(&[0, 1, 4]);
    let q2 = search.shortlist(&data, &rows, &target, &context()).unwrap().candidates[0].q2;
    let folds = Folds::new(&Groups::by(&rows), None, &context());
    let (predictions, _) =
        cross_validate(&search, &data, &target, &folds, &context(), |_| ()).unwrap();
    assert_close(q2, Errors::of(&target.values, &predictions).r2, 1e-12);
}

#[test]
fn a_weight_of_three_is_the_row_three_times() {
    let (data, target, rows) = planted(20, 8, 2);
    let search = BestSubset { terms: Some(3), ..BestSubset::default() };
    let weights = rows.iter().map(|row| if row % 4 == 0 { 3.0 } else { 1.0 }).collect();
    let weighted = Target { weights: Some(weights), ..target.clone() };
    let repeated: Vec<usize> =
        rows.iter().flat_map(|&row| vec![row; if row % 4 == 0 { 3 } else { 1 }]).collect();
    let a = search.fit(&data, &rows, &weighted, &context()).unwrap().predict(&data, &rows);
    let b = search.fit(&data, &repeated, &target, &context()).unwrap().predict(&data, &rows);
    a.into_iter().zip(b).for_each(|(a, b)| assert_close(a, b, 1e-10));
}

#[test]
fn a_pure_interaction_and_a_square_are_found_among_many() {
    let (data, _, rows) = planted(150, 60, 3);
    let random = &mut random(9);
    let value = |&row: &usize| {
        data.get(row, 7) * data.get(row, 31) + data.get(row, 12).powi(2) + 0.1 * noise(random)
    };
    let target = Target::new(rows.iter().map(value).collect());
    let search = BestSubset {
        terms: Some(2),
        cross_terms: true,
        squared_terms: true,
        ..BestSubset::default()
    };
    let equation = search.fit(&data, &rows, &target, &context()).unwrap();
    let names: Vec<String> =
        equation.terms.iter().map(|(term, _)| term.factors().name(data.names())).collect();
    assert_eq!(names, ["x8*x32", "x13^2"]);
}

#[test]
fn the_average_holds_its_inputs_to_the_training_range() {
    let (data, target, rows) = planted(30, 10, 4);
    let average = EquationAverage::default().fit(&data, &rows, &target, &context()).unwrap();
    let far = Matrix::from_fn(2, 10, |row, _| [10.0, 1e6][row]);
    let predictions = average.predict(&far, &[0, 1]);
    assert_eq!(predictions[0], predictions[1]);
}

#[test]
fn scrambling_tells_a_planted_target_from_a_shuffled_one() {
    let (data, target, rows) = planted(30, 40, 5);
    let p = |target: &Target| {
        BestSubset::default()
            .scramble(&data, target, &[&Groups::by(&rows)], 2, 199, &context())
            .unwrap()
            .p
    };
    assert_eq!(p(&target), 0.005);
    let reversed: Vec<usize> = rows.iter().rev().copied().collect();
    assert!(p(&Target::new(pick(&target.values, &reversed))) > 0.05);
}
