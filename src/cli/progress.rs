//! A progress bar for long work, if standard error is a terminal.

use std::io::{IsTerminal, stderr};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

/// Work that is done sooner shows none.
const DELAY: Duration = Duration::from_millis(500);
const TICK: Duration = Duration::from_millis(100);

pub struct Bar {
    bar: ProgressBar,
    is_wanted: bool,
}

impl Bar {
    pub fn new(is_quiet: bool) -> Self {
        Self { bar: ProgressBar::hidden(), is_wanted: !is_quiet && stderr().is_terminal() }
    }

    /// A function that sets how many steps are done, of how many, and the name of the next.
    pub fn setter(&self) -> impl Fn(usize, usize, &str) + Send + Sync + use<> {
        let bar = self.bar.clone();
        move |done, total, what| {
            bar.set_style(style("{spinner} {elapsed:>3} [{bar:30}] {pos}/{len} {wide_msg}"));
            bar.set_length(total as u64);
            bar.set_position(done as u64);
            bar.set_message(super::terminal::line(what).into_owned());
        }
    }

    /// Shows the bar while `work` runs, which must print nothing. Until a step is set, it only says `what` and the time.
    pub fn during<T>(&self, what: &'static str, work: impl FnOnce() -> T) -> T {
        let Self { bar, is_wanted: true } = self else { return work() };
        bar.reset();
        bar.set_style(style("{spinner} {elapsed:>3} {wide_msg}"));
        bar.set_message(what);
        let (is_working, done) = mpsc::channel::<()>();
        std::thread::scope(|scope| {
            scope.spawn(move || {
                if done.recv_timeout(DELAY) == Err(RecvTimeoutError::Timeout) {
                    bar.set_draw_target(ProgressDrawTarget::stderr());
                    while done.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                        bar.tick();
                    }
                    bar.finish_and_clear();
                    bar.set_draw_target(ProgressDrawTarget::hidden());
                }
            });
            let _is_working = is_working;
            work()
        })
    }
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template)
        .unwrap_or_else(|_| ProgressStyle::default_bar())
        .progress_chars("=> ")
}
