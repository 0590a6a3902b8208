//! What holds for any input.

use catlens_io::csv_bytes;
use catlens_table::Cell;
use catlens_table::sheet::ReadOptions;
use proptest::collection::vec;
use proptest::num::f64::{NEGATIVE, NORMAL, POSITIVE, SUBNORMAL, ZERO};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::workbooks::{ODS, XLS, XLSX};
use crate::{read, read_with};

/// Fragments that the reader gives a meaning to, with `|` between.
const FRAGMENTS: &str =
    ",|,|,|;|\t|\n|\n|\n|\r|\"|'| |1|0|234|.|e|-|−|%|°C|Å|x1|x2|ee|Total|# |sep=|:|９|(|)";

fn cell() -> impl Strategy<Value = Cell> {
    prop_oneof![
        Just(Cell::Empty),
        (POSITIVE | NEGATIVE | NORMAL | SUBNORMAL | ZERO).prop_map(Cell::Number),
        (-1e3..1e3).prop_map(Cell::Number),
        "['=+@\"-]{0,2}[p-zΔ][p-z ,;\"\n]{0,8}".prop_map(|text| Cell::from(text.as_str())),
    ]
}

/// Digits in groups of three.
fn grouped(whole: u32, separator: &str) -> String {
    match whole / 1000 {
        0 => whole.to_string(),
        thousands => format!("{}{separator}{:03}", grouped(thousands, separator), whole % 1000),
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn numbers_read_alike_in_every_convention(
        whole in 0..2_000_000_000u32,
        hundredths in 0..100u32,
        minus in select(&["-", "−"][..]),
        (separator, mark) in select(&[("", '.'), (",", '.'), ("'", '.'), ("", ','), (".", ','), ("\u{a0}", ',')][..]),
    ) {
        let text = format!("id;x\nA;{minus}{}{mark}{hundredths:02}", grouped(whole, separator));
        let expected = format!("-{whole}.{hundredths:02}").parse().ok();
        prop_assert_eq!(read("t.csv", text)?.columns[1].cells[0].number(), expected);
    }

    #[test]
    fn written_cells_read_back(rows in vec(vec(cell(), 3), 1..6)) {
        let header = ["entry", "a", "=b", "c, d"].map(String::from);
        let numbered = rows.iter().zip(1..).map(|(row, entry)| [&[Cell::Number(entry.into())], &row[..]].concat());
        let table = read("t.csv", csv_bytes(&header, numbered))?;
        prop_assert!(table.columns.iter().map(|column| &column.name).eq(&header));
        for (position, column) in table.columns[1..].iter().enumerate() {
            prop_assert!(column.cells.iter().eq(rows.iter().map(|row| &row[position])));
        }
    }

    #[test]
    fn any_text_gives_a_sound_table_or_a_message(
        fragments in vec(select(FRAGMENTS.split('|').collect::<Vec<_>>()), 0..60),
        header_line in proptest::option::weighted(0.2, 0..5u32),
    ) {
        if let Ok(table) = read_with("t.csv", fragments.concat(), &ReadOptions { header_line, decimal: None }) {
            prop_assert!(table.rows() > 0);
            prop_assert!(table.columns.iter().all(|column| column.cells.len() == table.rows()));
        }
    }

    #[test]
    fn any_bytes_give_a_table_or_a_message(bytes in vec(any::<u8>(), 0..40)) {
        _ = read("t.csv", bytes);
    }

    #[test]
    fn a_corrupt_workbook_gives_a_table_or_a_message(
        workbook in select(&[XLSX, XLS, ODS][..]),
        changes in vec(any::<(Index, u8)>(), 1..12),
    ) {
        let mut bytes = workbook.to_vec();
        for (index, byte) in changes {
            *index.get_mut(&mut bytes) = byte;
        }
        _ = read("t.xlsx", bytes);
    }
}
