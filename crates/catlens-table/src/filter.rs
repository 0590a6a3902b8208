//! `--where`: keeping the rows that meet a condition.

use std::cmp::Ordering;

use crate::typed::{Typed, Value};
use crate::{Cell, Error, Table};

const FORM: &str = "COLUMN OP VALUE with OP one of = != < <= > >=, joined by `and` and `or`; \
                    quote a name or value that holds one of these";

/// Longest first, so that `<=` is not read as `<`.
const OPERATORS: &[(&str, &[Ordering])] = &[
    ("<=", &[Ordering::Less, Ordering::Equal]),
    (">=", &[Ordering::Greater, Ordering::Equal]),
    ("!=", &[Ordering::Less, Ordering::Greater]),
    ("==", &[Ordering::Equal]),
    ("=", &[Ordering::Equal]),
    ("<", &[Ordering::Less]),
    (">", &[Ordering::Greater]),
];

impl Table {
    /// Whether each row meets a condition such as `yield >= 10 and metal != Pd`.
    ///
    /// `and` binds tighter than `or`. A cell without a value is unequal to everything, and neither
    /// below nor above anything.
    pub fn meets(&self, condition: &str) -> Result<Vec<bool>, Error> {
        let mut any = vec![false; self.rows()];
        for alternative in split_outside_quotes(condition, " or ") {
            let mut all = vec![true; self.rows()];
            for comparison in split_outside_quotes(alternative, " and ") {
                all.iter_mut().zip(self.compare(comparison)?).for_each(|(all, met)| *all &= met);
            }
            any.iter_mut().zip(all).for_each(|(any, met)| *any |= met);
        }
        Ok(any)
    }

    fn compare(&self, comparison: &str) -> Result<Vec<bool>, Error> {
        let syntax = || Error::Syntax { flag: "--where", text: comparison.into(), form: FORM };
        let split = |&(symbol, accepted): &(&'static str, &'static [Ordering])| {
            let [name, value] = split_outside_quotes(comparison, symbol)[..] else { return None };
            Some((unquote(name), symbol, accepted, unquote(value)))
        };
        let (name, symbol, accepted, value) =
            OPERATORS.iter().find_map(split).ok_or_else(syntax)?;
        let column = self.column(name)?;
        let wanted = Cell::parse(value);
        if symbol.starts_with(['=', '!']) {
            let equal = column.has_level(&wanted);
            if !equal.contains(&true) && wanted.number().is_none() {
                let (table, what) = (self.origin.source.clone(), format!("is `{value}`"));
                return Err(Error::NoMatch {
                    table,
                    column: name.into(),
                    what,
                    example: column.example(),
                });
            }
            return Ok(equal
                .into_iter()
                .map(|equal| equal == accepted.contains(&Ordering::Equal))
                .collect());
        }
        let limit = wanted.number().ok_or_else(syntax)?;
        let meets =
            |row: usize| match Typed::of(&column.cells[row]).map(|typed| typed.value) {
                Some(Value::Number(number)) => {
                    Ok(accepted.contains(&(number + 0.0).total_cmp(&(limit + 0.0))))
                }
                Some(Value::NoProduct) => Ok(accepted.contains(&0f64.total_cmp(&limit))),
                Some(Value::Missing) => Ok(false),
                _ => Err(column
                    .bad_cell(row, "a plain number, so --where cannot compare it; use = or !=")),
            };
        (0..self.rows()).map(meets).collect()
    }
}

/// Splits at a separator, in any case, that is not inside a quotation.
fn split_outside_quotes<'a>(text: &'a str, separator: &str) -> Vec<&'a str> {
    let (mut parts, mut start, mut quote, mut previous) = (Vec::new(), 0, None, ' ');
    for (at, character) in text.char_indices() {
        let here =
            text.get(at..at + separator.len()).is_some_and(|t| t.eq_ignore_ascii_case(separator));
        match quote {
            Some(open) if character == open => quote = None,
            // An apostrophe inside a word, as in 2,2'-bipyridine, opens nothing.
            None if "'\"`".contains(character) && " =<>".contains(previous) => {
                quote = Some(character)
            }
            None if here && at >= start => {
                parts.push(&text[start..at]);
                start = at + separator.len();
            }
            _ => {}
        }
        previous = character;
    }
    parts.push(&text[start..]);
    parts
}

fn unquote(text: &str) -> &str {
    let text = text.trim();
    ['\'', '"', '`'].iter().find_map(|&q| text.strip_prefix(q)?.strip_suffix(q)).unwrap_or(text)
}
