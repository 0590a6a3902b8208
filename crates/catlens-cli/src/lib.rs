//! The command line: arguments in, one call to [`catlens`], output out.

mod arguments;
mod commands;
mod progress;
mod show;

use std::ffi::OsString;
use std::io::Write;

use catlens::Error;
use clap::CommandFactory;

pub use arguments::{Command, Invocation};

const DONE: u8 = 0;
const FAILED: u8 = 1;
const WRONG_USAGE: u8 = 2;
const PARTLY_DONE: u8 = 3;
/// What a shell reports for a program that Ctrl-C ended.
const INTERRUPTED: u8 = 130;

/// Runs one command line, program name included, and returns the exit status.
///
/// `itself` is the command that starts this program again, as the tasks of a Slurm array must.
pub fn run(
    arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>,
    itself: Vec<OsString>,
) -> u8 {
    let matches = match Command::command().try_get_matches_from(arguments) {
        Ok(matches) => matches,
        Err(error) => {
            // If the message cannot be printed, there is nobody to tell.
            error.print().ok();
            return if error.use_stderr() { WRONG_USAGE } else { DONE };
        }
    };
    hush_the_workbook_reader();
    let outcome = match matches.subcommand() {
        Some(("inspect", matches)) => Invocation::read(matches).and_then(commands::inspect),
        Some(("describe", matches)) => Invocation::read(matches).and_then(commands::describe),
        Some(("fit", matches)) => Invocation::read(matches).and_then(commands::fit),
        Some(("predict", matches)) => Invocation::read(matches).and_then(commands::predict),
        Some(("explain", matches)) => Invocation::read(matches).and_then(commands::explain),
        Some(("screen", matches)) => Invocation::read(matches).and_then(commands::screen),
        Some(("design", matches)) => Invocation::read(matches).and_then(commands::design),
        Some(("mechanism", matches)) => Invocation::read(matches).and_then(commands::mechanism),
        Some(("build", matches)) => Invocation::read(matches).and_then(commands::build),
        Some(("compute", matches)) => {
            Invocation::read(matches).and_then(|it| commands::compute(it, itself))
        }
        Some(("sample", matches)) => {
            Invocation::read(matches).and_then(|it| commands::sample(it, itself))
        }
        Some(("completions", matches)) => commands::completions(matches),
        Some(("slurm-task", matches)) => commands::slurm_task(matches),
        _ => unreachable!("clap requires one of the commands"),
    };
    outcome.unwrap_or_else(|error| {
        let (message, status) = match error {
            Error::Paused(_) | Error::Jobs(_) if error.is_cancelled() => {
                (error.to_string(), INTERRUPTED)
            }
            _ if error.is_cancelled() => ("interrupted; nothing was written".into(), INTERRUPTED),
            _ if error.is_usage() => (format!("error: {error}"), WRONG_USAGE),
            _ => (format!("error: {error}"), FAILED),
        };
        tell(&message);
        status
    })
}

/// Writes to standard output. A reader that has seen enough, as `head` does, is no failure.
fn print(bytes: &[u8]) -> Result<(), Error> {
    let mut output = std::io::stdout().lock();
    match output.write_all(bytes).and_then(|()| output.flush()) {
        Err(cause) if cause.kind() != std::io::ErrorKind::BrokenPipe => {
            Err(Error::System { action: "write", path: "standard output".into(), cause })
        }
        _ => Ok(()),
    }
}

/// Writes a line to standard error.
fn tell(message: &str) {
    writeln!(std::io::stderr(), "{}", show::printable(message)).ok();
}

/// calamine panics on some damaged workbooks. That is caught and reported as an error, so the
/// panic's own message would only be noise.
fn hush_the_workbook_reader() {
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !panic.location().is_some_and(|place| place.file().contains("calamine")) {
            report(panic);
        }
    }));
}
