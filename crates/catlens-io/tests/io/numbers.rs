//! What becomes a number.

use catlens_table::sheet::ReadOptions;

use crate::{check_messages, check_tables, read_with, show};

/// Checks columns, written as their cells with `|` between, against how they should read.
#[track_caller]
fn check_columns(cases: &[(&str, &str)]) {
    for (cells, expected) in cases {
        let text = format!("sep=;\nx\n{}", cells.replace('|', "\n"));
        check_tables(&[(&text, &format!("x: {expected}"))]);
    }
}

#[test]
fn plain_numbers_are_numbers() {
    check_columns(&[
        ("00000001|+2|.5|1e3|2.5E-2", "1 2 0.5 1000 0.025"),
        ("−20|–1.5|９５|1.5e−1", "-20 -1.5 95 0.15"),
        ("95%|95 %|9.5\u{a0}%", "95 95 9.5"),
        ("TRUE|false", "1 0"),
        ("1,234.5|1,234|1 000|1'000.5", "1234.5 1234 1000 1000.5"),
        ("1.234|2.345", "1.234 2.345"),
    ]);
}

#[test]
fn everything_else_stays_as_typed() {
    check_columns(&[
        (">99|97:3|rac|rt|n.d.|#DIV/0!", "'>99' '97:3' 'rac' 'rt' 'n.d.' '#DIV/0!'"),
        ("inf|-inf|NaN|1e999", "'inf' '-inf' 'NaN' '1e999'"),
        ("9007199254740993|9007199254740991", "'9007199254740993' 9007199254740991"),
        ("1e5|2E1|3a", "'1e5' '2E1' '3a'"),
        ("H|Me|Ph|2,6", "'H' 'Me' 'Ph' '2,6'"),
        ("1.5|2.5|2,6|1,2,3|12 34", "1.5 2.5 '2,6' '1,2,3' '12 34'"),
    ]);
}

#[test]
fn decimal_commas_are_decided_from_evidence() {
    check_columns(&[
        ("1,234|12,5", "1.234 12.5"),
        ("1,234|0,567", "1.234 0.567"),
        ("1.234,5|2.000|1\u{a0}234,5", "1234.5 2000 1234.5"),
        ("1,5|2,5|3.5", "1.5 2.5 3.5"),
        ("97,5:2,5|>99,5|25,5 °C|1,4-dioxane", "'97.5:2.5' '>99.5' '25.5 °C' '1,4-dioxane'"),
    ]);
}

#[test]
fn an_ambiguous_mark_is_refused_until_it_is_given() {
    check_messages(&[
        ("id;x\nA;1,234\nB;2,345", "t.csv, cell B2: the mark in `1,234`"),
        ("id;x;y\nA;2,6;1.234\nB;3,5;2.345", "cell C2: the mark in `1.234`"),
        ("id;x;y\nA;1,234;1.234", "--decimal point or --decimal comma"),
    ]);
    for (mark, expected) in [('.', "id: 'A' | x: 1234"), (',', "id: 'A' | x: 1.234")] {
        let options = ReadOptions { header_line: None, decimal: Some(mark) };
        assert_eq!(show(&read_with("t.csv", "id;x\nA;1,234", &options).unwrap()), expected);
    }
}

#[test]
fn a_unit_that_a_column_shares_is_taken_off() {
    check_columns(&[
        ("1.2 Å|1.3Å|n.d.", "1.2 1.3 'n.d.'"),
        ("5 mol%|10 mol%", "5 10"),
        ("2 h|30 min", "'2 h' '30 min'"),
        ("1e-6|2e-6", "0.000001 0.000002"),
        ("3h|4h", "'3h' '4h'"),
        ("25 °C|0 °C", "'25 °C' '0 °C'"),
        ("298 K|273 K", "'298 K' '273 K'"),
    ]);
}
