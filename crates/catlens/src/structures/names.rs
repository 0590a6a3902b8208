//! Calling fragments and slots what the results call them.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

use catlens_learn::statistics::pick;
use catlens_table::{Column, Extract, Table};

use super::cut::Piece;
use super::{Cutter, Library};

/// The share of a column's rows that must have the fragment which their level stands for.
const AGREEMENT: f64 = 0.9;
/// By how much that must exceed the share of all rows with those fragments.
const EXCESS: f64 = 0.05;

/// The positions of a kind of fragment and of the slot that it is in.
type Member = (usize, usize);

/// A level of a column, as the name of a kind that so many of its rows have.
struct Claim {
    kind: usize,
    name: String,
    rows: usize,
}

/// Takes names from the columns whose levels each stand for one fragment, given each row's pieces.
/// Returns those of the columns that a slot's label replaces, each with that label.
pub(super) fn adopt(
    library: &mut Library,
    table: &Table,
    pieces: &[&[Piece]],
) -> Vec<(usize, String)> {
    let members_of = |pieces: &&[Piece]| {
        let kinds = pieces.iter().map(|piece| library.kinds.get_index_of(&piece.fingerprint));
        kinds.zip(library.slots_of(pieces)).filter_map(|(kind, slot)| Some((kind?, slot))).collect()
    };
    let kinds: Vec<HashSet<Member>> = pieces.iter().map(members_of).collect();
    let rows: Vec<usize> = (0..kinds.len()).filter(|&row| !kinds[row].is_empty()).collect();

    let (mut claims, mut columns) = (Vec::new(), vec![Vec::new(); library.slots.len()]);
    for (at, column) in table.columns.iter().enumerate() {
        let of_slot = |slot| Some((slot, claims_of(column, slot, &rows, &kinds)?));
        if let Some((slot, own)) = (0..library.slots.len()).find_map(of_slot) {
            columns[slot].push(at);
            // A name is easier to read than a SMILES.
            claims.extend(own.into_iter().map(|claim| (column.holds_structures(), claim)));
        }
    }
    claims.sort_by_key(|(is_smiles, claim)| (*is_smiles, Reverse(claim.rows)));
    let (mut given, mut used) = (HashMap::new(), HashSet::new());
    for (_, Claim { kind, name, .. }) in claims {
        if !given.contains_key(&kind) && used.insert(name.to_lowercase()) {
            given.insert(kind, name);
        }
    }
    let mut taken = HashSet::new();
    let mut order: Vec<usize> = (0..library.kinds.len()).collect();
    order.sort_by_key(|kind| !given.contains_key(kind));
    for kind in order {
        let name = given.get(&kind).unwrap_or(&library.kinds[kind].name);
        library.kinds[kind].name = free(name, |name| !taken.insert(name.to_lowercase()));
    }

    let (mut superseded, mut labels) = (Vec::new(), HashSet::new());
    let mut is_taken =
        |name: &str| table.position(name).is_some() || !labels.insert(name.to_lowercase());
    for (slot, columns) in library.slots.iter_mut().zip(columns) {
        let mut names: Vec<&str> = columns.iter().map(|&at| &*table.columns[at].name).collect();
        if matches!(library.cutter, Cutter::Patterns(_)) {
            // The user has named these slots.
            names.retain(|name| name.eq_ignore_ascii_case(&slot.name));
        }
        if matches!(library.cutter, Cutter::Labels) {
            // The files' own label says more than `name part 2`.
            names.retain(|name| !Extract::is_automatic(name));
        }
        if let (1, Some(&name)) = (slot.size, names.first()) {
            slot.name = name.into();
            continue;
        }
        let stem = |name: &&str| name.trim_end_matches(|c: char| !c.is_alphabetic()).to_owned();
        let shared = names
            .first()
            .map(stem)
            .filter(|first| !first.is_empty() && names.iter().all(|name| stem(name) == *first));
        slot.name = free(&shared.unwrap_or(slot.name.clone()), &mut is_taken);
        superseded.extend(columns.into_iter().map(|at| (at, slot.name.clone())));
    }
    library.column = free(&library.column, is_taken);
    superseded
}

/// `name`, or else the first of `name (2)`, `name (3)`, … that is not taken.
pub(crate) fn free(name: &str, mut is_taken: impl FnMut(&str) -> bool) -> String {
    let mut names =
        [name.to_owned()].into_iter().chain((2..).map(|number| format!("{name} ({number})")));
    names.find(|name| !is_taken(name)).expect("there is no end of numbers")
}

/// The kind in a slot that each level of a column stands for, if each has one of its own.
///
/// The largest level chooses first: among the kinds that most of its rows have, the rarest elsewhere.
fn claims_of(
    column: &Column,
    slot: usize,
    rows: &[usize],
    kinds: &[HashSet<Member>],
) -> Option<Vec<Claim>> {
    let levels = column.levels(rows);
    if column.is_numeric(rows) || !(2..=rows.len() / 2).contains(&levels.count()) {
        return None;
    }
    let counts = |rows: &[usize]| {
        let mut counts = BTreeMap::<usize, usize>::new();
        let members = rows.iter().flat_map(|&row| &kinds[row]).filter(|member| member.1 == slot);
        members.for_each(|&(kind, _)| *counts.entry(kind).or_default() += 1);
        counts
    };
    let (overall, mut claims) = (counts(rows), Vec::<Claim>::new());
    let mut levels = Vec::from_iter(levels.members().iter().map(|members| pick(rows, members)));
    levels.sort_by_key(|level| Reverse(level.len()));
    let (mut agreeing, mut by_chance) = (0.0, 0.0);
    for level in levels {
        let name = Some(&column.cells[level[0]]).filter(|name| !name.is_missing())?.to_string();
        let free =
            counts(&level).into_iter().filter(|(kind, _)| claims.iter().all(|it| it.kind != *kind));
        let (kind, own) = free.max_by_key(|(kind, own)| (*own, Reverse(overall[kind])))?;
        agreeing += own as f64 / rows.len() as f64;
        by_chance += (level.len() * overall[&kind]) as f64 / rows.len().pow(2) as f64;
        claims.push(Claim { kind, name, rows: own });
    }
    (agreeing >= AGREEMENT.max(by_chance + EXCESS)).then_some(claims)
}
