//! Where the header and the data are.

use catlens_table::sheet::{ReadOptions, Sheet};

use crate::{check_messages, check_tables, read, read_with, show};

const PLAIN: &str = "ligand: 'A' 'B' | yield: 5 7 | ee: 90 80";

#[test]
fn rows_above_the_names_are_skipped() {
    for above in [
        "Ligand screen,,\n,,\n",
        "# exported today\n# by A, B and C\n",
        "Operator,Jane\nTemperature,25\n\n",
        "ligand,x1,x2\n",
        "0,1,2\n\n",
        "Conditions,Results,\n",
        "Conditions,Results,Results\n",
        "sep=,\n",
        "```csv\n",
    ] {
        check_tables(&[(&format!("{above}ligand,yield,ee\nA,5,90\nB,7,80\n"), PLAIN)]);
    }
    check_tables(&[
        ("Details,Results\nligand,ee\nA,5\nB,6", "ligand: 'A' 'B' | ee: 5 6"),
        ("Operator,Jane\nProject,X\n\nligand,B5\nA,5\nB,6", "ligand: 'A' 'B' | B5: 5 6"),
        ("id,x1,x2,\nid,L,B1,time\nA,1,2,3", "id: 'A' | L: 1 | B1: 2 | time: 3"),
        ("entry,Result,\n,L,B1\n1,2,3\n2,4,5", "entry: 1 2 | L: 2 4 | B1: 3 5"),
    ]);
}

#[test]
fn rows_among_and_below_the_data_are_skipped() {
    for between in
        ["\n", ",,\n", "ligand,yield,ee\n", "---,---,---\n", "# day 2\n", "Subtotal,5,90\n"]
    {
        check_tables(&[(&format!("ligand,yield,ee\nA,5,90\n{between}B,7,80\n"), PLAIN)]);
    }
    for below in [
        "Total,12,170",
        "Mean (n = 2),6,85\nS.D.,1.4,7.1",
        "Average yield:,6,",
        "[a] By HPLC,,",
        "* GC yield, uncorrected,",
        "\nyields by GC",
        "all runs were made under argon,,",
    ] {
        check_tables(&[(&format!("ligand,yield,ee\nA,5,90\nB,7,80\n{below}"), PLAIN)]);
    }
    check_tables(&[("id,y\nA,1\nB,3\nC,5\n,9", "id: 'A' 'B' 'C' | y: 1 3 5")]);
}

#[test]
fn data_that_resembles_other_rows_is_kept() {
    check_tables(&[
        (
            "R1,R2,y\nMe,Ph,oil\nEt,Ph,5\nMe,Me,7",
            "R1: 'Me' 'Et' 'Me' | R2: 'Ph' 'Ph' 'Me' | y: 'oil' 5 7",
        ),
        ("id,x1,x2\nA,n.d.,trace\nB,1,2", "id: 'A' 'B' | x1: 'n.d.' 1 | x2: 'trace' 2"),
        ("id,y,\nA,oil,dark\nB,5,\nC,6,", "id: 'A' 'B' 'C' | y: 'oil' 5 6 | column C: 'dark' _ _"),
        ("id,y\nA,5\ntri tert butylphosphine,", "id: 'A' 'tri tert butylphosphine' | y: 5 _"),
        ("conformer,y\nmin,1\nmax,2", "conformer: 'min' 'max' | y: 1 2"),
        ("smiles,y\nCC,1\n*CC,", "smiles: 'CC' '*CC' | y: 1 _"),
        ("name,smiles\nMeCN,CC#N", "name: 'MeCN' | smiles: 'CC#N'"),
        ("id,0,1,2\nA,1,0,0", "id: 'A' | 0: 1 | 1: 0 | 2: 0"),
        ("#,y\n1,5", "#: 1 | y: 5"),
    ]);
}

#[test]
fn every_column_has_a_name_of_its_own() {
    check_tables(&[
        (",y\nA,1", "column A: 'A' | y: 1"),
        ("a,,b,c,\n1,,2,,", "a: 1 | b: 2 | c: _"),
        ("a,b,a\n1,2,3", "a: 1 | b: 2 | a (column C): 3"),
        ("\" yield\n(%)\",T\u{a0}（K）\n1,2", "yield (%): 1 | T (K): 2"),
        (
            "id,T,E,er\n,[°C],kcal/mol,R:S\nA,25,1,9:1",
            "id: 'A' | T (°C): 25 | E (kcal/mol): 1 | er: '9:1'",
        ),
        ("id,y\nMu\u{308}ller ,1", "id: 'Müller' | y: 1"),
    ]);
}

#[test]
fn what_was_skipped_is_noted_and_rows_keep_their_numbers() {
    let table = read("t.csv", "Screen\r\n\r\nid,y\r\n,%\r\nA,1\r\n\r\nB,2\r\nTotal,3\r\n").unwrap();
    assert_eq!((table.header_line, table.origin.lines.as_slice()), (3, &[5, 7][..]));
    assert_eq!(table.columns[1].place(1).to_string(), "t.csv, cell B7");
    assert_eq!(
        table.notes,
        [
            "Row 1 was skipped as standing above the column names, which are in row 3.",
            "Row 4 was read as the units of the columns.",
            "Row 8 was skipped as a total or other summary.",
        ]
    );
}

#[test]
fn a_sheet_without_a_table_is_refused() {
    check_messages(&[
        ("", "t.csv is empty"),
        (",,\n\n", "t.csv is empty"),
        ("ligand,ee\n", "column names in row 1 but no data"),
        ("A,1.5\nB,2.5", "row 1 looks like data; add a row of names, or give --header-row 1"),
        ("1,2\n3,4", "row 1 looks like data"),
    ]);
}

#[test]
fn the_header_row_can_be_given() {
    let read = |line| {
        let options = ReadOptions { header_line: Some(line), decimal: None };
        read_with("t.csv", "\nligand,25,40\nA,1,2", &options)
    };
    assert_eq!(show(&read(2).unwrap()), "ligand: 'A' | 25: 1 | 40: 2");
    for line in [0, 1, 9] {
        assert!(
            read(line)
                .unwrap_err()
                .to_string()
                .starts_with(&format!("row {line} of t.csv is empty"))
        );
    }
}

#[test]
fn cells_may_come_in_any_order() {
    let mut sheet = Sheet::new("t");
    for (line, position, text) in [(3, 1, "2"), (1, 1, "y"), (2, 0, "A"), (1, 0, "id"), (3, 0, "B")]
    {
        sheet.set_text(line, position, text).unwrap();
    }
    assert_eq!(show(&sheet.into_table(&ReadOptions::default()).unwrap()), "id: 'A' 'B' | y: _ 2");
}

#[test]
fn a_sheet_beyond_the_limits_is_refused() {
    let top_and_side = (0..10_000).flat_map(|index| [(1, index), (index as u32 + 1, 0)]);
    for (addresses, message) in [
        (vec![(1_048_577, 0)], "more than 1048576 rows"),
        (vec![(1, 16_384)], "more than 16384 columns"),
        (top_and_side.collect(), "more than 50 million cells"),
    ] {
        let mut sheet = Sheet::new("t");
        let set = |(line, position)| sheet.set_number(line, position, 1.0);
        let error = addresses.into_iter().try_for_each(set).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}
