//! Shows long work as it goes on: a bar if standard error is a terminal, and lines for `--time-passes` and the log.

use std::io::{IsTerminal, stderr};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use veriptx::pipeline::{Event, Progress};

use super::diagnostic::tell;
use super::terminal;

/// Work that is done sooner shows none.
const DELAY: Duration = Duration::from_millis(500);
const TICK: Duration = Duration::from_millis(100);

/// A pass on a function.
struct Job {
    name: String,
    started: Instant,
    /// How long it has to run before a line names it. That doubles each time.
    patience: Duration,
}

#[derive(Clone)]
pub struct Bar {
    bar: ProgressBar,
    is_wanted: bool,
    tells_times: bool,
    /// The oldest first.
    jobs: Arc<Mutex<Vec<Job>>>,
}

impl Bar {
    pub fn new(is_quiet: bool) -> Self {
        let is_wanted = !is_quiet && stderr().is_terminal();
        Self { bar: ProgressBar::hidden(), is_wanted, tells_times: false, jobs: Arc::default() }
    }

    /// Has it print a line for each pass that ends, and for each that stays long on one function.
    pub fn telling_times(self, tells_times: bool) -> Self {
        Self { tells_times, ..self }
    }

    /// A function that sets how many steps are done, of how many, and the name of the next.
    pub fn setter(&self) -> impl Fn(usize, usize, &str) + Send + Sync + use<> {
        let bar = self.bar.clone();
        move |done, total, what| {
            bar.set_style(style("{spinner} {elapsed:>3} [{bar:30}] {pos}/{len} {wide_msg}"));
            bar.set_length(total as u64);
            bar.set_position(done as u64);
            bar.set_message(terminal::line(what).into_owned());
        }
    }

    pub fn follower(&self) -> impl Fn(Progress) + Send + Sync + use<> {
        let (set, is_wanted) = (self.setter(), self.is_wanted);
        move |it| {
            if is_wanted {
                set(it.done, it.total, it.pass);
            }
        }
    }

    pub fn hear(&self, event: Event<'_>) {
        let (is_watched, name) = (self.is_wanted || self.tells_times, |pass, function| {
            terminal::line(&format!("{pass} on @{function}")).into_owned()
        });
        match event {
            Event::Started { pass, function } if is_watched => {
                let job = Job { name: name(pass, function), started: Instant::now(), patience: DELAY };
                self.with_jobs(|jobs| jobs.push(job));
            }
            Event::Finished { pass, function } if is_watched => {
                let name = name(pass, function);
                self.with_jobs(|jobs| jobs.retain(|job| job.name != name));
            }
            Event::Timed(time) if self.tells_times => {
                self.say(&format!("{:>12.1} ms in {}", 1e3 * time.total.as_secs_f64(), time.pass));
            }
            Event::Logged(text) => self.say(text),
            _ => {}
        }
    }

    fn with_jobs(&self, work: impl FnOnce(&mut Vec<Job>)) {
        work(&mut self.jobs.lock().unwrap_or_else(PoisonError::into_inner));
    }

    fn say(&self, text: &str) {
        self.aside(|| tell(text));
    }

    /// Hides the bar while `print` runs.
    pub fn aside<T>(&self, print: impl FnOnce() -> T) -> T {
        self.bar.suspend(print)
    }

    fn tick(&self) {
        self.with_jobs(|jobs| {
            jobs.first().into_iter().for_each(|job| self.bar.set_message(job.name.clone()));
            for job in jobs.iter_mut().filter(|job| self.tells_times && job.started.elapsed() >= job.patience)
            {
                self.say(&format!("{:>12.1} s so far in {}", job.started.elapsed().as_secs_f64(), job.name));
                job.patience *= 2;
            }
        });
        self.bar.tick();
    }

    /// Shows the bar while `work` runs, which must print only through it. Until a step is set, it only says `what` and the time.
    pub fn during<T>(&self, what: &'static str, work: impl FnOnce() -> T) -> T {
        if !self.is_wanted && !self.tells_times {
            return work();
        }
        self.bar.reset();
        self.bar.set_style(style("{spinner} {elapsed:>3} {wide_msg}"));
        self.bar.set_message(what);
        let (is_working, done) = mpsc::channel::<()>();
        std::thread::scope(|scope| {
            scope.spawn(move || {
                if done.recv_timeout(DELAY) == Err(RecvTimeoutError::Timeout) {
                    if self.is_wanted {
                        self.bar.set_draw_target(ProgressDrawTarget::stderr());
                    }
                    while done.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                        self.tick();
                    }
                    self.bar.finish_and_clear();
                    self.bar.set_draw_target(ProgressDrawTarget::hidden());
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
