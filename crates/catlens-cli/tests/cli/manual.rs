//! The manual's links, contents and flags.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use clap::CommandFactory;

use crate::repository;

/// Flags of other programs that the manual mentions.
const FOREIGN: &str = "box clusters couplings covers dev git gfnff hess ixyz length-units locked md mquick namespace \
    nocapture ohess oniom open opt partition path plumed release replays sanitizer show-output tables test \
    vea vip vipea vomega workspace";

/// Each page, and the README.
fn pages() -> Vec<(PathBuf, String)> {
    let folders = ["docs", "docs/tutorials"]
        .map(|folder| std::fs::read_dir(repository().join(folder)).unwrap());
    let files = folders.into_iter().flatten().map(|entry| entry.unwrap().path());
    let files = files.filter(|path| path.is_file()).chain([repository().join("README.md")]);
    files
        .map(|path| (path.canonicalize().unwrap(), std::fs::read_to_string(path).unwrap()))
        .collect()
}

/// The targets of a page's links, but for what only looks like one in code.
fn links(text: &str) -> Vec<String> {
    let prose = String::from_iter(text.split('`').step_by(2));
    prose.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0.to_owned())).collect()
}

fn anchors(page: &Path) -> Vec<String> {
    let text = std::fs::read_to_string(page).unwrap().to_lowercase();
    let headings = text.lines().filter_map(|line| line.strip_prefix('#'));
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().replace(' ', "-");
        words.replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), "")
    };
    headings.map(anchor).collect()
}

#[test]
fn every_link_leads_somewhere_in_the_book() {
    let (mut broken, book) = (Vec::new(), repository().join("docs").canonicalize().unwrap());
    for (page, text) in pages() {
        for link in links(&text).into_iter().filter(|link| !link.starts_with("https://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((&link, ""));
            let target = if file.is_empty() {
                Ok(page.clone())
            } else {
                page.with_file_name(file).canonicalize()
            };
            let is_sound = target.is_ok_and(|target| {
                (target.starts_with(&book) || !page.starts_with(&book))
                    && (anchor.is_empty() || anchors(&target).iter().any(|known| known == anchor))
            });
            broken.extend((!is_sound).then(|| format!("{}: {link}", page.display())));
        }
    }
    assert_eq!(broken, [""; 0]);
}

#[test]
fn the_contents_list_every_page() {
    let contents = repository().join("docs/SUMMARY.md").canonicalize().unwrap();
    let listed = links(&std::fs::read_to_string(&contents).unwrap());
    let listed = BTreeSet::from_iter(listed.iter().map(|link| contents.with_file_name(link)));
    let pages = pages().into_iter().map(|(page, _)| page);
    assert_eq!(
        listed,
        pages.filter(|page| *page != contents && !page.ends_with("README.md")).collect()
    );
}

#[test]
fn every_flag_that_is_mentioned_exists() {
    let program = catlens_cli::Command::command();
    let flags = program.get_subcommands().flat_map(|command| command.get_arguments());
    let known = BTreeSet::from_iter(
        flags.filter_map(|flag| flag.get_long()).chain(FOREIGN.split(' ')).chain(["help"]),
    );
    let mut unknown = Vec::new();
    for (page, text) in pages() {
        let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '-');
        let mentioned = words
            .filter_map(|word| word.strip_prefix("--"))
            .filter(|flag| flag.starts_with(char::is_lowercase));
        unknown.extend(
            mentioned
                .filter(|flag| !known.contains(flag))
                .map(|flag| format!("{}: --{flag}", page.display())),
        );
    }
    assert_eq!(unknown, [""; 0]);
}
