//! Saying what was guessed, so that nothing is reinterpreted in silence.

use catlens_learn::Groups;
use unicode_normalization::UnicodeNormalization;

use crate::request::Resolved;
use crate::{
    Cell, Column, Label, Modelled, Reason, Request, Response, Role, Schema, Table, Temperature,
};

/// Says what was guessed about the target, the temperature and the split.
pub(crate) fn guesses(
    schema: &Schema,
    request: &Request,
    asked: &Resolved,
    table: &Table,
) -> Vec<String> {
    let mut notes = vec![target(&schema.response, request)];
    if let Some(Temperature::Column { name, unit }) = &schema.temperature {
        let unit = unit.symbol();
        notes.push(format!(
            "`{name}` is the temperature, in {unit} unless a cell says otherwise; `rt` is 25 °C."
        ));
    }
    if let Some(at) = asked.split.filter(|_| request.split == crate::SplitColumn::Guess) {
        notes.push(format!(
            "`{}` divides the rows into training and test; --split none trains on all.",
            table.columns[at].name
        ));
    }
    if let Some(at) = asked.split.filter(|_| asked.trains_on_validation) {
        notes.push(format!(
            "The validation rows of `{}` train too, since every fit makes its choices on inner folds; only its test rows test.",
            table.columns[at].name
        ));
    }
    notes
}

/// Says how a target is read.
pub(crate) fn target(response: &Response, request: &Request) -> String {
    let Response { column, kind, modelled, classes, .. } = response;
    if let Some(classes) = classes {
        return format!(
            "`{column}` is read as two classes, and predictions are the probability that {}{}.",
            classes.condition(column),
            if request.active.is_none() { "; --active changes that" } else { "" },
        );
    }
    format!(
        "`{column}` is read as {}{}{}.",
        kind.describe(),
        match modelled {
            Modelled::AsMeasured => "",
            Modelled::BarrierGap => ", and modelled as ΔΔG‡ at each row's temperature",
            Modelled::LogRatio => ", and modelled as its logarithm",
        },
        if request.target_kind.is_none() { "; --target-kind changes that" } else { "" },
    )
}

/// Names the columns of numbers that could be mistaken for descriptors and are not.
pub(crate) fn numbers_set_aside(table: &Table, roles: &[Role], rows: &[usize]) -> Vec<String> {
    let reasons = [Reason::Response, Reason::CopyOfTarget, Reason::Bookkeeping, Reason::OwnNumbers];
    let sentence = |role: Role| {
        let is_one = |&at: &usize| roles[at] == role && table.columns[at].is_numeric(rows);
        let names = names_in_words(table, &Vec::from_iter((0..roles.len()).filter(is_one)))?;
        Some(format!("Not used as descriptors unless --use names them: {names} ({role})."))
    };
    reasons.into_iter().map(Role::SetAside).filter_map(sentence).collect()
}

/// The first few of some columns, and how many more there are. `None` if there are none.
pub(crate) fn names_in_words(table: &Table, columns: &[usize]) -> Option<String> {
    const NAMED: usize = 4;
    let named = columns.iter().take(NAMED).map(|&at| format!("`{}`", table.columns[at].name));
    let named = Vec::from_iter(named).join(", ");
    match columns.len() {
        0 => None,
        1..=NAMED => Some(named),
        count => Some(format!("{named} and {} more", count - NAMED)),
    }
}

/// Points out two levels of a label that differ only in a closing stop or in the form of a letter.
pub(crate) fn lookalikes(column: &Column, label: &Label) -> Option<String> {
    let keep_case = column.holds_structures();
    let plain = |level: &Cell| {
        String::from_iter(level.key(keep_case).trim_end_matches(['.', ',', ';']).nfkc())
    };
    let alike = Groups::by(label.levels.iter().map(plain));
    let &[a, b, ..] = &alike.members().iter().find(|members| members.len() > 1)?[..] else {
        return None;
    };
    let [a, b] = [a, b].map(|at| &label.levels[at]);
    Some(format!(
        "In `{}`, `{a}` and `{b}` are read as two things; if they are one, spell them alike.",
        column.name
    ))
}
