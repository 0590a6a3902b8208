//! Progress on a terminal, and Ctrl-C.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use catlens::Monitor;
use indicatif::{ProgressBar, ProgressStyle};

/// How often the bar is drawn. Work that ends sooner shows none.
const TICK: Duration = Duration::from_millis(100);

static MONITOR: Monitor = Monitor::new();

/// Runs `work`, drawing its progress if standard error is a terminal.
///
/// Ctrl-C asks it to stop, so that it can clean up; a second one ends the program at once.
pub fn watch<T>(quiet: bool, work: impl FnOnce(&Monitor) -> T) -> T {
    let interrupt = || {
        if MONITOR.is_cancelled() {
            std::process::exit(crate::INTERRUPTED.into());
        }
        MONITOR.cancel();
    };
    // Without a handler Ctrl-C still ends the program, and results are never half-written.
    ctrlc::set_handler(interrupt).ok();
    let (running, finished) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        if !quiet {
            scope.spawn(move || {
                draw(|| finished.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout))
            });
        }
        let _running = running;
        work(&MONITOR)
    })
}

fn draw(is_running: impl Fn() -> bool) {
    let bar = ProgressBar::no_length();
    let mut shown = ("", 0);
    while is_running() {
        let (stage, done, steps) = MONITOR.progress();
        if shown != (stage, steps) {
            shown = (stage, steps);
            let template = if steps > 0 {
                "{msg} {wide_bar} {pos}/{len}, {eta} left"
            } else {
                "{msg} {spinner}"
            };
            bar.set_style(ProgressStyle::with_template(template).expect("the templates are valid"));
            bar.reset();
            bar.set_length(steps as u64);
            bar.set_message(stage);
        }
        bar.set_position(done as u64);
        bar.tick();
    }
    bar.finish_and_clear();
}
