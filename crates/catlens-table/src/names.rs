//! Finding columns by the names and patterns that users type.

use crate::{Column, Error, Table};

impl Table {
    /// The position of the column of that name; failing that, of the only one that differs from it
    /// in case, spacing or punctuation between words.
    pub fn position(&self, name: &str) -> Option<usize> {
        position_among(self.columns.iter().map(|column| column.name.as_str()), name)
    }

    /// Like [`position`](Self::position), but a failure suggests the nearest name.
    pub fn find(&self, name: &str) -> Result<usize, Error> {
        let position = self.position(name).ok_or_else(|| self.no_column(name))?;
        let twin = format!("{} (column ", self.columns[position].name);
        if self.columns.iter().any(|column| column.name.starts_with(&twin)) {
            return Err(Error::SeveralColumns {
                table: self.origin.source.clone(),
                name: name.into(),
            });
        }
        Ok(position)
    }

    /// The column that [`find`](Self::find) finds.
    pub fn column(&self, name: &str) -> Result<&Column, Error> {
        Ok(&self.columns[self.find(name)?])
    }

    /// The error for a name that is not here.
    pub fn no_column(&self, name: &str) -> Error {
        let columns: Vec<String> = self.columns.iter().map(|column| column.name.clone()).collect();
        let nearest = nearest(name, &columns).map(str::to_owned);
        Error::NoColumn { table: self.origin.source.clone(), name: name.into(), nearest, columns }
    }

    /// The columns that some names and patterns pick, each with whether it was named in full.
    ///
    /// An entry is a name, or a comma-separated list of names and patterns with `*`. Names win, for
    /// they can hold both characters.
    pub fn select(&self, entries: &[String]) -> Result<Vec<(usize, bool)>, Error> {
        let mut picked = Vec::new();
        for entry in entries {
            match self.matching(entry) {
                Ok(columns) => picked.extend(columns),
                Err(unmatched) => return Err(self.no_column(unmatched)),
            }
        }
        Ok(picked)
    }

    /// What one entry picks, or the part of it that picks nothing.
    pub(crate) fn matching<'a>(&self, entry: &'a str) -> Result<Vec<(usize, bool)>, &'a str> {
        if let Some(position) = self.position(entry) {
            return Ok(vec![(position, true)]);
        }
        if entry.contains(',') {
            let parts = entry.split(',').map(|part| self.matching(part.trim()));
            return Ok(parts.collect::<Result<Vec<_>, _>>()?.concat());
        }
        let fitting = |fold: fn(&str) -> String| -> Vec<_> {
            let fits = |&position: &usize| fits(&fold(entry), &fold(&self.columns[position].name));
            (0..self.columns.len()).filter(fits).map(|position| (position, false)).collect()
        };
        let found =
            [str::to_owned, str::to_lowercase].into_iter().map(fitting).find(|f| !f.is_empty());
        found.ok_or(entry)
    }
}

/// Like [`Table::position`], among any names.
pub fn position_among<'a>(
    names: impl Iterator<Item = &'a str> + Clone,
    name: &str,
) -> Option<usize> {
    names.clone().position(|known| known == name).or_else(|| {
        let wanted = loose(name);
        let mut alike = names.enumerate().filter(|(_, known)| loose(known) == wanted);
        alike.next().filter(|_| alike.next().is_none()).map(|(position, _)| position)
    })
}

/// The most similar of `names`, if any is similar enough to be what was meant.
pub fn nearest<'a>(name: &str, names: &'a [String]) -> Option<&'a str> {
    let wanted = loose(name);
    let likeness = |known: &str| {
        let known = loose(known);
        let contained = !wanted.is_empty() && known.contains(&wanted);
        let spelling = strsim::normalized_damerau_levenshtein(&wanted, &known);
        if contained { 0.5 + spelling / 2.0 } else { spelling }
    };
    let scored = names.iter().map(|known| (likeness(known), known.as_str()));
    scored
        .filter(|&(score, _)| score >= 0.5)
        .min_by(|a, b| b.0.total_cmp(&a.0))
        .map(|(_, known)| known)
}

/// A name in lower case, without spaces and underscores.
fn loose(name: &str) -> String {
    name.chars().filter(|&c| !c.is_whitespace() && c != '_').flat_map(char::to_lowercase).collect()
}

/// Whether `name` fits a pattern in which `*` stands for any text.
fn fits(pattern: &str, name: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else { return false };
    let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
    let inside = name.strip_prefix(start).and_then(|name| name.strip_suffix(end));
    let after = |text: &'_ str, part| text.find(part).map(|at| at + str::len(part));
    inside.is_some_and(|inside| {
        middle
            .split('*')
            .try_fold(0, |from, part| Some(from + after(&inside[from..], part)?))
            .is_some()
    })
}
