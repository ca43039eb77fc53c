//! The bridge to z3.
//!
//! A query is a self-contained SMT-LIB text with canonical names. The text is the whole question, so it is
//! also the cache key, what a worker process is sent, and what is written out for other solvers.

mod answer;
mod engine;
mod floats;
mod integers;
mod proof;
mod protocol;
mod smtlib;
mod store;
mod worker;

use std::ffi::OsString;
use std::fmt::Display;
use std::hash::{DefaultHasher, Hasher};
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;

pub use self::answer::{Answer, Limit};
pub use self::engine::{Z3_OLDEST, is_z3_old, z3_version};
pub use self::proof::{Doubt, Premise, Proof, Question, Theory, refute};
pub use self::smtlib::{Query, Shape, walk};
pub(crate) use self::store::Digest;
use self::store::Store;
use self::worker::Worker;
pub use self::worker::serve;
pub use crate::term::Literal;

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SolverOptions {
    /// The budget of one query, in z3's resource units, which count work and not time. That of a function is in
    /// proportion to this, and to its size.
    pub resource_limit: u32,
    /// A backstop for one query, in case z3 does work that it does not count.
    pub time_limit: Duration,
    /// The wall time for one function.
    pub timeout: Option<Duration>,
    /// The memory of each worker process, in MiB.
    pub memory_limit: u32,
    /// A program that calls [`serve`], and its arguments. With none, z3 runs in this process: there is no
    /// memory limit, time limits hold only as far as z3 keeps them, and a crash of z3 is a crash of the caller.
    pub worker: Option<(PathBuf, Vec<OsString>)>,
    /// An existing folder, in which each query is written as a file of SMT-LIB.
    pub dump: Option<PathBuf>,
    /// A folder in which answers and whole proofs are kept from run to run. Whoever can write there is trusted.
    pub cache: Option<PathBuf>,
    /// Whether terms are simplified as they are made. Without that, z3 is asked far more, and less is trusted.
    pub normalise: bool,
}

impl Default for SolverOptions {
    fn default() -> Self {
        Self {
            resource_limit: 20_000_000,
            time_limit: Duration::from_secs(60),
            timeout: None,
            memory_limit: 4096,
            worker: None,
            dump: None,
            cache: None,
            normalise: true,
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct SolverStatistics {
    /// Those that z3 was asked.
    pub queries: u64,
    /// The queries that had been answered before, in this run or in [`SolverOptions::cache`].
    pub cache_hits: u64,
    /// The whole proofs that [`SolverOptions::cache`] held.
    pub reused_proofs: u64,
    /// The work that z3 did, in its resource units.
    pub cost: u64,
    /// The attempts at a rewrite that took [`crate::Rule::Simulate`], which walks the whole function.
    pub simulations: u64,
}

/// z3, with its limits and a cache of its answers. Threads may share it.
#[derive(Default)]
pub struct Z3 {
    options: SolverOptions,
    answers: Mutex<FxHashMap<Query, Answer>>,
    store: Option<Store>,
    idle_workers: Mutex<Vec<Worker>>,
    queries: AtomicU64,
    cache_hits: AtomicU64,
    reused_proofs: AtomicU64,
    cost: AtomicU64,
    /// Whether time, memory or a crash has decided an answer.
    had_mishap: AtomicBool,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// No proof or query has such a digest, so a caller cannot pass its text off as one.
fn note(key: &[Vec<u8>]) -> Digest {
    Digest::of(&[&"note", &Digest::of_bytes(key)])
}

fn until(deadline: Option<Instant>) -> Option<Duration> {
    deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()))
}

impl Z3 {
    pub fn new(options: SolverOptions) -> Self {
        Self { store: Store::open(&options), options, ..Self::default() }
    }

    /// Starts a [worker](SolverOptions::worker) now, so that it is ready by the first query.
    pub fn warm_up(&self) {
        let started =
            self.options.worker.as_ref().map(|(program, arguments)| Worker::start(program, arguments));
        // If that fails, the first query tries again and says so.
        lock(&self.idle_workers).extend(started.and_then(|it| it.ok()?.warm_up(&self.options).ok()));
    }

    pub fn options(&self) -> &SolverOptions {
        &self.options
    }

    pub fn statistics(&self) -> SolverStatistics {
        SolverStatistics {
            queries: self.queries.load(Ordering::Relaxed),
            cache_hits: self.cache_hits.load(Ordering::Relaxed),
            reused_proofs: self.reused_proofs.load(Ordering::Relaxed),
            cost: self.cost.load(Ordering::Relaxed),
            simulations: 0,
        }
    }

    /// `time_left` is what the function has.
    pub fn solve(&self, query: Query, time_left: Option<Duration>) -> Answer {
        let find = |query: &Query| self.ask_z3(query, time_left);
        if let Some(answer) = lock(&self.answers).get(&query) {
            self.cache_hits.fetch_add(1, Ordering::Relaxed);
            return answer.clone();
        }
        let answer = match &self.store {
            Some(store) => self.remembering_on_disk(store, &query, find),
            None => find(&query),
        };
        if answer.is_repeatable() {
            lock(&self.answers).insert(query, answer.clone());
        } else {
            self.had_mishap.store(true, Ordering::Relaxed);
        }
        answer
    }

    /// The text that [`Self::remember`] was given with `key`, by this program. It proves nothing.
    pub fn recall(&self, key: &[Vec<u8>]) -> Option<String> {
        self.store.as_ref()?.read(note(key))
    }

    /// Keeps `text` in [`SolverOptions::cache`], unless z3 might have answered otherwise on another run.
    pub fn remember(&self, key: &[Vec<u8>], text: &str) {
        let store = self.store.as_ref().filter(|_| !self.had_mishap.load(Ordering::Relaxed));
        store.inspect(|store| store.write(note(key), text));
    }

    fn remembering_on_disk(
        &self,
        store: &Store,
        query: &Query,
        find: impl FnOnce(&Query) -> Answer,
    ) -> Answer {
        let question = Digest::of(&[&"query", &protocol::write_request(0, &self.options, query)]);
        if let Some((answer, _)) =
            store.read(question).and_then(|it| protocol::read_reply(0, query, it.as_bytes()))
        {
            self.cache_hits.fetch_add(1, Ordering::Relaxed);
            return answer;
        }
        let answer = find(query);
        if answer.is_repeatable() {
            store.write(question, &protocol::write_reply(0, &(answer.clone(), 0)));
        }
        answer
    }

    /// What `prove` finds, unless an earlier run has proved the same `obligation`, which must stand for all that the
    /// proof depends on. A failure is not kept.
    pub(crate) fn reusing<T: Display + FromStr, E>(
        &self,
        obligation: impl FnOnce() -> Digest,
        prove: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, E> {
        let Some(store) = &self.store else { return prove() };
        let question = obligation();
        if let Some(found) = store.read(question).and_then(|text| text.parse().ok()) {
            self.reused_proofs.fetch_add(1, Ordering::Relaxed);
            return Ok(found);
        }
        prove().inspect(|found| store.write(question, &found.to_string()))
    }

    fn ask_z3(&self, query: &Query, time_left: Option<Duration>) -> Answer {
        self.queries.fetch_add(1, Ordering::Relaxed);
        let answer = self.ask(query, time_left);
        // The lock keeps two threads from writing one file.
        let _answers = lock(&self.answers);
        if self.options.dump.as_ref().is_some_and(|folder| dump(folder, query, &answer).is_err()) {
            return Answer::Undecided(Limit::NotWritten);
        }
        answer
    }

    fn ask(&self, query: &Query, time_left: Option<Duration>) -> Answer {
        let time_limit = self.options.time_limit;
        let (time, limit) = match time_left {
            Some(left) if left <= time_limit => (left, Limit::Timeout),
            _ => (time_limit, Limit::QueryTime),
        };
        let deadline = Instant::now().checked_add(time);
        let (answer, cost) = match &self.options.worker {
            Some(command) => self.ask_worker(command, query, deadline),
            None => engine::decide(query, query.budget(&self.options), deadline),
        };
        self.cost.fetch_add(cost, Ordering::Relaxed);
        if answer == Answer::Undecided(Limit::QueryTime) { Answer::Undecided(limit) } else { answer }
    }

    fn ask_worker(
        &self,
        (program, arguments): &(PathBuf, Vec<OsString>),
        query: &Query,
        deadline: Option<Instant>,
    ) -> (Answer, u64) {
        let idle = lock(&self.idle_workers).pop();
        let Some(mut worker) = idle.or_else(|| Worker::start(program, arguments).ok()) else {
            return (Answer::Undecided(Limit::NoWorker), 0);
        };
        let (answer, cost) = worker.ask(query, &self.options, deadline);
        // Any other worker may be stuck or damaged, and is killed as it is dropped.
        if answer.is_repeatable() {
            lock(&self.idle_workers).push(worker);
        }
        (answer, cost)
    }
}

/// Names the file by its query, which does not depend on which thread met it first.
fn dump(folder: &Path, query: &Query, answer: &Answer) -> std::io::Result<()> {
    let mut hasher = DefaultHasher::new();
    hasher.write(query.text().as_bytes());
    std::fs::write(folder.join(format!("{:016x}.smt2", hasher.finish())), query.script(answer.status()))
}
