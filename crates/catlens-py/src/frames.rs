//! Tables across the boundary, as lists of named columns.

use catlens::{Cell, Frame};
use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;

/// A column from Python.
#[derive(FromPyObject)]
pub enum Column<'py> {
    Numbers(PyReadonlyArray1<'py, f64>),
    Mixed(Vec<Option<Value>>),
}

#[derive(FromPyObject)]
pub enum Value {
    Text(String),
    Number(f64),
}

/// Named columns from Python, all of one length.
pub type Columns<'py> = Vec<(String, Column<'py>)>;

/// NaN is an empty cell. An infinity stays visible, as it would in a file.
fn cell(number: f64) -> Cell {
    if number.is_infinite() { number.to_string().as_str().into() } else { number.into() }
}

pub fn from_python(columns: Columns) -> Frame {
    let mut frame = Frame::default();
    for (name, column) in columns {
        match column {
            Column::Numbers(numbers) => {
                frame.push(&name, numbers.as_array().iter().copied().map(cell))
            }
            Column::Mixed(values) => {
                let convert = |value| match value {
                    None => Cell::Empty,
                    Some(Value::Text(text)) => text.as_str().into(),
                    Some(Value::Number(number)) => cell(number),
                };
                frame.push(&name, values.into_iter().map(convert));
            }
        }
    }
    frame
}

/// Each column as an array if it holds only numbers, else as a list.
pub fn to_python<'py>(
    py: Python<'py>,
    frame: &Frame,
) -> PyResult<Vec<(String, Bound<'py, PyAny>)>> {
    let column = |(position, name): (usize, &String)| {
        let cells = || frame.rows.iter().map(|row| &row[position]);
        let values = if cells().any(|cell| matches!(cell, Cell::Text(_))) {
            let value = |cell: &Cell| (*cell != Cell::Empty).then(|| cell.to_string());
            cells().map(value).collect::<Vec<_>>().into_pyobject(py)?
        } else {
            PyArray1::from_iter(py, cells().map(|cell| cell.number().unwrap_or(f64::NAN)))
                .into_any()
        };
        Ok((name.clone(), values))
    };
    frame.header.iter().enumerate().map(column).collect()
}
