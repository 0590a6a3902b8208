//! Encodings, separators, quotes and paths.

use catlens_io::{MAX_FILE_BYTES, TableFile, csv_bytes, read_table};
use catlens_table::Cell;
use catlens_table::sheet::ReadOptions;

use crate::{check_messages, check_tables, read, show};

#[test]
fn encodings() {
    let text = "ligand,T (°C)\nMüller,25\n";
    let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let windows_1252 = text.chars().map(|c| c as u8).collect();
    for bytes in [Vec::from(text), format!("\u{feff}{text}").into(), utf16, windows_1252] {
        assert_eq!(show(&read("t.TXT", bytes).unwrap()), "ligand: 'Müller' | T (°C): 25");
    }
}

#[test]
fn separators_and_line_ends() {
    let cases = [
        "id,y\r\nA,1.5\r\nB,2\r\n",
        "id,y\rA,1.5\rB,2",
        "id;y\nA;1,5\nB;2\n",
        "id\ty\nA\t1,5\nB\t2\n",
        "sep=;\r\nid;y\nA;1.5\nB;2",
        "id, y\n\"A\", \"1.5\"\nB, 2\n",
        "id,y\nA,1.5,\nB,2,\n",
        "| id | y |\n|---|---|\n| A | 1.5 |\n| B | 2 |\n",
    ];
    check_tables(&cases.map(|text| (text, "id: 'A' 'B' | y: 1.5 2")));
    check_tables(&[
        ("smiles\nC#N\nC#C", "smiles: 'C#N' 'C#C'"),
        (
            "id,y\n\"a, \"\"b\"\"\",1\n\"wet\" THF,2\n5\" tube,3",
            "id: 'a, \"b\"' '\"wet\" THF' '5\" tube' | y: 1 2 3",
        ),
    ]);
}

#[test]
fn spaces_separate_only_in_txt_files() {
    let text = "imine  y\n  A   1.5\n";
    assert_eq!(show(&read("t.txt", text).unwrap()), "imine: 'A' | y: 1.5");
    check_tables(&[
        ("imine name\nIminium 1", "imine name: 'Iminium 1'"),
        ("T, K;ee, %\n1,5;2,5", "T, K: 1.5 | ee, %: 2.5"),
    ]);
}

#[test]
fn data_is_never_swallowed_or_shifted_silently() {
    check_messages(&[
        ("id,y\nA,\"90\nB,80\n", "t.csv, cell B2: the double quote"),
        ("id,y\n\"A,1\n\"B\",2\n", "t.csv, cell A2: the double quote"),
        (
            "id,y\nA,90\n2,6-lutidine,80\n",
            "row 3 of t.csv has 3 fields, but the header in row 1 has 2",
        ),
        ("id,y,note\nA,1,\n2,6-lutidine,5,\n", "row 3 of t.csv has 4 fields"),
    ]);
    for (text, note) in [
        ("id,base,y\nA,\",1\nB,\",2\nC,KOH,3", "The quotes of cell B2 enclose several lines"),
        ("id,x,y\nA,1,2\nB,3", "Row 3 has fewer fields than the header"),
    ] {
        assert!(read("t.csv", text).unwrap().notes[0].starts_with(note), "{text}");
    }
}

#[test]
fn what_is_not_a_table_file_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, bytes: &[u8]| std::fs::write(folder.path().join(name), bytes).unwrap();
    write("image.csv", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01");
    write("page.xls", b"<html></html>");
    write("t.csv", b"a,b\n1,2");
    let huge = std::fs::File::create(folder.path().join("huge.csv")).unwrap();
    huge.set_len(MAX_FILE_BYTES + 1).unwrap();

    for (name, message) in [
        ("", "is a folder"),
        ("absent.csv", "there is no file"),
        ("image.csv", "image.csv is neither text nor a workbook"),
        ("page.xls", "page.xls is not a workbook"),
        ("t.csv#Data", "t.csv is plain text and has no sheets; leave out `#Data`"),
        ("huge.csv", "is larger than 1 GB"),
    ] {
        let file = TableFile::parse(folder.path().join(name).to_str().unwrap());
        let error = read_table(&file, &ReadOptions::default()).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn a_hash_may_belong_to_the_file_or_to_the_sheet() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.xlsx#2.csv"), "").unwrap();
    for (text, name, sheet) in [
        ("book.xlsx", "book.xlsx", None),
        ("book.XLSX#Run #2", "book.XLSX", Some("Run #2")),
        ("run #2.xlsx#Data", "run #2.xlsx", Some("Data")),
        ("run #2.csv", "run #2.csv", None),
        ("a.xlsx#2.csv", "a.xlsx#2.csv", None),
    ] {
        let text = folder.path().join(text).display().to_string();
        let file = TableFile::parse(&text);
        assert_eq!(
            file,
            TableFile { path: folder.path().join(name), sheet: sheet.map(Into::into) }
        );
        assert_eq!(file.to_string(), text);
    }
}

#[test]
fn written_text_is_not_a_formula() {
    let row =
        vec![Cell::from("=A1"), (-1.5).into(), 1e-9.into(), 2e20.into(), Cell::Empty, "a,b".into()];
    let header = ["-OMe", "b", "c", "d", "e", "f"].map(String::from);
    assert_eq!(csv_bytes(&header, [row]), b"'-OMe,b,c,d,e,f\n'=A1,-1.5,1e-9,2e+20,,\"a,b\"\n");
}
