//! The manual against the program.

use std::fmt::Write;

use clap::CommandFactory;

use crate::repository;

/// `UPDATE_DOCS=1 cargo test` writes the page again.
#[test]
fn the_page_of_options_is_current() {
    let mut page = String::from(
        "# Options\n\nGenerated from the program. Each option is also a key in a `--config` file, where paths count from\n\
         the file's folder. Options marked … can be repeated, or given as a list in the file.\n",
    );
    for command in catlens_cli::Command::command().get_subcommands() {
        let about = command.get_about().unwrap();
        write!(
            page,
            "\n## `catlens {}`\n\n{about}.\n\n| Option | Meaning |\n| --- | --- |\n",
            command.get_name()
        )
        .unwrap();
        for argument in command.get_arguments().filter(|argument| !argument.is_hide_set()) {
            let flag = argument.get_long().map(|long| format!("--{long}"));
            let value = argument
                .get_value_names()
                .filter(|_| argument.get_action().takes_values())
                .map(|names| names[0].to_string());
            let usage = flag.into_iter().chain(value).collect::<Vec<_>>().join(" ");
            let more =
                if matches!(argument.get_action(), clap::ArgAction::Append) { " …" } else { "" };
            writeln!(
                page,
                "| `{usage}`{more} | {} |",
                argument.get_help().unwrap().to_string().replace('*', "\\*")
            )
            .unwrap();
        }
    }
    let path = repository().join("docs/options.md");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(&path, &page).unwrap();
    }
    assert!(
        std::fs::read_to_string(path).unwrap() == page,
        "docs/options.md is stale; run `UPDATE_DOCS=1 cargo test`"
    );
}
