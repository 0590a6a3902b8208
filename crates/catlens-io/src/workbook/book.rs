//! An open workbook, and the cells of its sheets.

use std::collections::BTreeSet;
use std::io::Cursor;

use calamine::{
    Data, Dimensions, Ods, OdsError, Range, Reader, SheetType, SheetVisible, Sheets, Xls, XlsError,
    XlsOptions, Xlsx, XlsxError,
};
use catlens_table::Place;
use catlens_table::sheet::Sheet;

use super::archive::{self, Survey};
use super::{MAX_SPANNED_CELLS, ZIP, damaged, value};
use crate::Error;

type Bytes<'a> = Cursor<&'a [u8]>;

pub struct Book<'a> {
    file: &'a str,
    sheets: Sheets<Bytes<'a>>,
    survey: Survey,
}

impl<'a> Book<'a> {
    pub fn open(bytes: &'a [u8], file: &'a str) -> Result<Self, Error> {
        let is_zip = bytes.starts_with(ZIP);
        let survey = if is_zip { archive::survey(bytes, file)? } else { Survey::default() };
        let reader = || Cursor::new(bytes);
        let sheets = if survey.is_ods {
            Sheets::Ods(Ods::new(reader()).map_err(|cause| explain(file, cause))?)
        } else {
            match Xlsx::new(reader()) {
                Ok(xlsx) => Sheets::Xlsx(xlsx),
                // With a password, an xlsx file is packed as an xls file is.
                Err(cause) if is_zip || matches!(cause, XlsxError::Password) => {
                    return Err(explain(file, cause));
                }
                Err(_) => Sheets::Xls(open_xls(bytes).map_err(|cause| explain(file, cause))?),
            }
        };
        Ok(Self { file, sheets, survey })
    }

    /// The sheets that hold cells rather than a chart or a macro.
    pub fn sheet_names(&self) -> Vec<String> {
        self.worksheets().map(|sheet| sheet.name.clone()).collect()
    }

    pub fn visible_sheet_names(&self) -> Vec<String> {
        let visible = self.worksheets().filter(|sheet| sheet.visible == SheetVisible::Visible);
        visible.map(|sheet| sheet.name.clone()).collect()
    }

    /// The cells of the sheet that has exactly this name.
    pub fn sheet(&mut self, name: &str) -> Result<Sheet, Error> {
        let file = self.file;
        let mut sheet = Sheet::new(format!("{file}#{name}"));
        if let Sheets::Xlsx(xlsx) = &mut self.sheets {
            stream_cells(xlsx, file, name, &mut sheet)?;
        } else {
            let range = self.sheets.worksheet_range(name).map_err(|cause| explain(file, cause))?;
            copy_cells(&range, &mut sheet)?;
        }
        fill_merged(&self.merged_cells(name).map_err(|cause| explain(file, cause))?, &mut sheet)?;
        if self.survey.has_ods_percentages {
            sheet.note(
                "Cells shown as percentages are read from ods as fractions, 0.95 for 95%; \
                 save as xlsx to get 95.",
            );
        }
        Ok(sheet)
    }

    fn worksheets(&self) -> impl Iterator<Item = &calamine::Sheet> {
        self.sheets.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet)
    }

    fn merged_cells(&mut self, name: &str) -> Result<Vec<Dimensions>, calamine::Error> {
        Ok(match &mut self.sheets {
            Sheets::Xlsx(xlsx) if self.survey.has_merged_cells => {
                xlsx.merge_cells_by_sheet_name(name)?
            }
            Sheets::Xls(xls) => xls.merge_cells_by_sheet_name(name)?,
            _ => Vec::new(),
        })
    }
}

fn open_xls(bytes: &[u8]) -> Result<Xls<Bytes<'_>>, XlsError> {
    let mut options = XlsOptions::default();
    options.max_cells = MAX_SPANNED_CELLS;
    Xls::new_with_options(Cursor::new(bytes), options)
}

/// Takes the cells one by one, so that a stray one far from the data costs nothing.
fn stream_cells(
    xlsx: &mut Xlsx<Bytes>,
    file: &str,
    name: &str,
    sheet: &mut Sheet,
) -> Result<(), Error> {
    let mut cells = xlsx.worksheet_cells_reader(name).map_err(|cause| explain(file, cause))?;
    let is_percent: Vec<_> = cells.styles().iter().map(value::is_percent_style).collect();
    let mut percent_columns = BTreeSet::new();
    while let Some((cell, style)) =
        cells.next_cell_with_style_id().map_err(|cause| explain(file, cause))?
    {
        let (row, column) = cell.get_position();
        let (line, position) = (row.saturating_add(1), column as usize);
        match Data::from(cell.get_value().clone()) {
            Data::Float(fraction) if is_percent.get(style) == Some(&true) => {
                sheet.set_number(line, position, value::percent(fraction))?;
                percent_columns.insert(position);
            }
            data => value::set(sheet, line, position, &data)?,
        }
    }
    if let Some(columns) = name_columns(percent_columns) {
        sheet.note(format!("Percentages in {columns} were read as they are shown: 95% is 95."));
    }
    Ok(())
}

fn copy_cells(range: &Range<Data>, sheet: &mut Sheet) -> Result<(), Error> {
    let (top, left) = range.start().unwrap_or_default();
    for (row, column, data) in range.used_cells() {
        value::set(sheet, top + row as u32 + 1, left as usize + column, data)?;
    }
    Ok(())
}

/// Repeats a cell that is merged down a column in each of its rows.
fn fill_merged(regions: &[Dimensions], sheet: &mut Sheet) -> Result<(), Error> {
    let mut columns = BTreeSet::new();
    for region in regions.iter().filter(|region| region.start.1 == region.end.1) {
        let lines = region.start.0.saturating_add(1)..=region.end.0.saturating_add(1);
        let position = region.start.1 as usize;
        if sheet.fill_down(lines, position)? {
            columns.insert(position);
        }
    }
    if let Some(columns) = name_columns(columns) {
        sheet.note(format!("Merged cells in {columns} were repeated in each row that they span."));
    }
    Ok(())
}

/// `column B`, `columns B, D` or `12 columns`.
fn name_columns(positions: BTreeSet<usize>) -> Option<String> {
    let letters: Vec<_> = positions.into_iter().map(Place::letters).collect();
    match letters.len() {
        0 => None,
        1 => Some(format!("column {}", letters[0])),
        2..=8 => Some(format!("columns {}", letters.join(", "))),
        count => Some(format!("{count} columns")),
    }
}

fn explain(file: &str, cause: impl Into<calamine::Error>) -> Error {
    use calamine::Error::{Ods, Xls, Xlsx};
    match cause.into() {
        Xlsx(XlsxError::Password) | Xls(XlsError::Password) | Ods(OdsError::Password) => {
            Error::Password { file: file.into() }
        }
        Xls(XlsError::CellLimitExceeded { .. }) | Ods(OdsError::CellLimitExceeded { .. }) => {
            Error::Sprawls { file: file.into() }
        }
        cause => damaged(file, cause),
    }
}
