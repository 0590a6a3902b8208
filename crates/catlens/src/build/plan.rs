//! The cores, the sites and their parts: all that is settled before any combination is made.

use std::collections::HashSet;
use std::path::PathBuf;

use catlens_chem::building::{Cut, Misfit, Part, site_name};
use catlens_learn::Context;
use rayon::prelude::*;

use super::lists::{Listed, Reader, Source};
use crate::report::words::{list, thousands};
use crate::structures::free;
use crate::{BuildSettings, Error, Failure};

/// The most combinations in one library.
const MOST_COMBINATIONS: f64 = 1e6;

pub(crate) struct Plan {
    pub cores: Vec<Entry>,
    pub axes: Vec<Axis>,
    /// The members of lists that cannot be used.
    pub failures: Vec<Failure>,
    pub paths: Vec<PathBuf>,
}

/// Linked sites, and the parts that they take in turn.
pub(crate) struct Axis {
    pub sites: Vec<String>,
    /// Whether it comes from `--ligand`, and so needs no marked site.
    pub is_ligand: bool,
    pub entries: Vec<Entry>,
}

pub(crate) struct Entry {
    /// Unique in its list, in any letter case.
    pub name: String,
    pub smiles: Option<String>,
    pub part: Part,
}

impl Plan {
    pub fn read(settings: &BuildSettings, context: &Context) -> Result<Self, Error> {
        if settings.core.is_empty() {
            return Err(Error::Usage("name the core, or the SMILES to make 3D".into()));
        }
        let (mut axes, lists): (Vec<Axis>, Vec<&str>) = axes(settings)?.into_iter().unzip();
        let cuts =
            settings.at.iter().map(|text| cuts(text)).collect::<Result<Vec<_>, _>>()?.concat();
        let mut reader = Reader { given: &settings.files, paths: Vec::new() };
        let cores = settings.core.iter().map(|list| reader.read(list));
        let cores = cores.collect::<Result<Vec<_>, _>>()?.concat();
        let mut lists =
            lists.iter().map(|list| reader.read(list)).collect::<Result<Vec<_>, _>>()?;
        for (axis, list) in axes.iter().zip(&mut lists) {
            list.iter_mut().for_each(|member| member.spell_out(axis.is_ligand));
        }
        let mut plan =
            Self { cores: Vec::new(), axes: Vec::new(), failures: Vec::new(), paths: reader.paths };
        check_size(cores.len(), &lists)?;
        if !cuts.is_empty() && cores.iter().any(|core| matches!(core.source, Ok(Source::Smiles(_))))
        {
            return Err(Error::Usage(
                "--at is for a 3D core; in a SMILES, write each site as [*:1] or [*:A]".into(),
            ));
        }

        context
            .monitor
            .begin("Shaping the parts", cores.len() + lists.iter().map(Vec::len).sum::<usize>());
        let sites = Vec::from_iter(axes.iter().flat_map(|axis| axis.sites.clone()));
        // Atoms that bear a site's name as their fragment label make way, unless --at says which do.
        let labelled = Vec::from_iter(
            sites.iter().filter(|site| cuts.iter().all(|cut| cut.site != **site)).cloned(),
        );
        plan.cores = plan.prepare(cores, None, context, |source| {
            part(source, &cuts, &labelled)?.into_core(context.seed)
        })?;
        for (axis, members) in axes.iter_mut().zip(lists) {
            let others =
                Vec::from_iter(sites.iter().filter(|site| !axis.sites.contains(site)).cloned());
            axis.entries =
                plan.prepare(members, Some(&axis.sites.join(",")), context, |source| {
                    let ready =
                        if axis.is_ligand { Part::into_ligand } else { Part::into_substituent };
                    ready(part(source, &[], &[])?, &others, context.seed)
                })?;
        }
        let is_plain =
            |axis: &Axis| !axis.is_ligand && axis.entries.iter().all(|it| it.part.is_plain());
        if !axes.is_empty() && axes.iter().all(is_plain) {
            plan.cores.par_iter_mut().for_each(|Entry { part, .. }| {
                if let Some(shaped) = part.shaped_around_metal(settings.geometry, context.seed) {
                    *part = shaped;
                }
            });
        }
        plan.axes = axes;
        plan.check_sites(&sites)?;
        Ok(plan)
    }

    pub fn combinations(&self) -> usize {
        self.cores.len() * self.axes.iter().map(|axis| axis.entries.len()).product::<usize>()
    }

    /// The core, and the entry of each axis, of one combination. The last axis changes fastest.
    pub fn choose(&self, mut combination: usize) -> (&Entry, Vec<&Entry>) {
        let mut entries = Vec::with_capacity(self.axes.len());
        for axis in self.axes.iter().rev() {
            entries.push(&axis.entries[combination % axis.entries.len()]);
            combination /= axis.entries.len();
        }
        entries.reverse();
        (&self.cores[combination], entries)
    }

    /// Whether the core's name is part of each structure's.
    pub fn names_core(&self) -> bool {
        self.cores.len() > 1 || self.axes.is_empty()
    }

    /// Every entry, with its sites or `core`.
    pub fn entries(&self) -> impl Iterator<Item = (String, &Entry)> {
        let parts = (self.axes.iter())
            .flat_map(|axis| axis.entries.iter().map(|entry| (axis.sites.join(","), entry)));
        self.cores.iter().map(|core| ("core".into(), core)).chain(parts)
    }

    /// Makes a list's members ready. Those that fail are named, and stop it only if they are all.
    fn prepare(
        &mut self,
        members: Vec<Listed>,
        site: Option<&str>,
        context: &Context,
        ready: impl Fn(&Source) -> Result<Part, Misfit> + Sync,
    ) -> Result<Vec<Entry>, Error> {
        let prepare = |member: &Listed| {
            context.check()?;
            let source = member.source.as_ref().map_err(String::clone);
            let part = source.and_then(|source| ready(source).map_err(|misfit| misfit.to_string()));
            context.monitor.advance();
            Ok::<_, Error>(part.and_then(|part| member.apply_state(part)))
        };
        let parts = members.par_iter().map(prepare).collect::<Result<Vec<_>, _>>()?;
        let (mut entries, mut failures, mut taken) = (Vec::new(), Vec::new(), HashSet::new());
        for ((Listed { name, source, .. }, part), number) in members.into_iter().zip(parts).zip(1..)
        {
            let smiles = if let Ok(Source::Smiles(text)) = source { Some(text) } else { None };
            match part {
                Ok(part) => {
                    let name = name.unwrap_or_else(|| part.formula().to_string());
                    let name = free(&name, |name| !taken.insert(name.to_lowercase()));
                    entries.push(Entry { name, smiles, part });
                }
                Err(cause) => {
                    let name = name.or(smiles).unwrap_or(format!("entry {number}"));
                    let name = site.map_or(name.clone(), |site| format!("{name} for {site}"));
                    failures.push(Failure { name, cause });
                }
            }
        }
        if entries.is_empty() {
            return Err(super::nothing_built(&failures));
        }
        self.failures.append(&mut failures);
        Ok(entries)
    }

    /// Refuses a site of a core that has no list, and a list for a site that nothing has.
    fn check_sites(&self, listed: &[String]) -> Result<(), Error> {
        let mut on_cores = self.cores.iter().flat_map(|core| core.part.sites());
        let marked = indexmap::IndexSet::<_>::from_iter(
            self.entries().flat_map(|(_, entry)| entry.part.sites()),
        );
        let mut wanted =
            self.axes.iter().filter(|axis| !axis.is_ligand).flat_map(|axis| &axis.sites);
        if let Some(site) = wanted.find(|site| !marked.contains(site.as_str())) {
            let others = Vec::from_iter(marked.into_iter().map(String::from));
            let only = if others.is_empty() {
                String::new()
            } else {
                format!(", only {}", list(&others, "and"))
            };
            return Err(Error::Usage(format!(
                "nothing has a site {site}{only}; mark it with --at {site}=ATOM, a dummy atom, or [*:{site}] in a SMILES"
            )));
        }
        if let Some(site) = on_cores.find(|site| listed.iter().all(|known| known != site)) {
            return Err(Error::Usage(format!(
                "the core has a site {site}; say what goes there, as in --site {site}=H,Me,Ph"
            )));
        }
        Ok(())
    }
}

fn part(source: &Source, cuts: &[Cut], labelled: &[String]) -> Result<Part, Misfit> {
    match source {
        Source::Smiles(text) => Part::from_smiles(text),
        Source::Geometry(structure) => Part::from_structure(structure, cuts, labelled),
    }
}

/// The sites of each `--ligand` and `--site`, with its list.
fn axes(settings: &BuildSettings) -> Result<Vec<(Axis, &str)>, Error> {
    let axis = |sites, is_ligand| Axis { sites, is_ligand, entries: Vec::new() };
    let mut axes = Vec::new();
    for (list, number) in settings.ligand.iter().zip(1..) {
        let site = if settings.ligand.len() == 1 { "L".into() } else { format!("L{number}") };
        axes.push((axis(vec![site], true), list.as_str()));
    }
    for text in &settings.site {
        let form = "SITE=LIST, such as R1=Me,Et or R1,R2=groups.smi";
        let (sites, list) = split(text, "--site", form)?;
        axes.push((axis(sites, false), list));
    }
    let mut seen = HashSet::new();
    match axes.iter().flat_map(|(axis, _)| &axis.sites).find(|site| !seen.insert(*site)) {
        Some(site) => {
            Err(Error::Usage(format!("site {site} has two lists; join them with a comma")))
        }
        None => Ok(axes),
    }
}

/// Reads `R=12` or `R=5-12,8-14`.
fn cuts(text: &str) -> Result<Vec<Cut>, Error> {
    let form = "SITE=ATOMS, such as R1=12, R1=5-12 or R1=12,15, with atoms counted from 1";
    let (sites, atoms) = split(text, "--at", form)?;
    let index = |number: &str| number.trim().parse::<usize>().ok()?.checked_sub(1);
    let cut = |atoms: &str| {
        let (kept, replaced) = match atoms.split_once('-') {
            Some((kept, replaced)) => (Some(index(kept)?), replaced),
            None => (None, atoms),
        };
        Some(Cut { site: sites[0].clone(), kept, replaced: index(replaced)? })
    };
    let cuts = atoms.split(',').map(cut).collect::<Option<_>>().filter(|_| sites.len() == 1);
    cuts.ok_or_else(|| {
        catlens_table::Error::Syntax { flag: "--at", text: text.into(), form }.into()
    })
}

/// The names of sites before `=`, and what follows it.
fn split<'a>(
    text: &'a str,
    flag: &'static str,
    form: &'static str,
) -> Result<(Vec<String>, &'a str), Error> {
    let is_name =
        |site: &str| !site.is_empty() && site != "core" && site.chars().all(char::is_alphanumeric);
    (text.split_once('='))
        .filter(|(sites, rest)| {
            sites.split(',').map(str::trim).all(is_name) && !rest.trim().is_empty()
        })
        .map(|(sites, rest)| (sites.split(',').map(str::trim).map(site_name).collect(), rest))
        .ok_or_else(|| catlens_table::Error::Syntax { flag, text: text.into(), form }.into())
}

fn check_size(cores: usize, lists: &[Vec<Listed>]) -> Result<(), Error> {
    match lists.iter().fold(cores as f64, |product, list| product * list.len() as f64) {
        total if total > MOST_COMBINATIONS => Err(Error::Usage(format!(
            "the lists give {} combinations, and the limit is {}; shorten them, or link sites as in --site R1,R2=LIST",
            thousands(total),
            thousands(MOST_COMBINATIONS)
        ))),
        _ => Ok(()),
    }
}
