//! Keeps all that one run of `opt` wrote, so that the same run again only copies it.
//!
//! No proof is made here. An entry is a copy of text that was written before, so the key has to hold all that the text
//! can depend on. The store adds the program itself and Z3.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::Instant;

use clap::CommandFactory;
use serde::{Deserialize, Serialize};
use veriptx::verify::Solver;

use super::input::Input;
use super::{bitcode, diagnostic, files, pass_options};

/// The options that change nothing in a [`Build`]. Every other one is in the key, whenever it was added.
const IMMATERIAL: [&str; 4] = ["output", "report", "cache", "jobs"];

/// What a run that succeeds writes, in order.
#[derive(Default, Serialize, Deserialize)]
pub struct Build {
    pub warnings: String,
    pub report: Option<String>,
    pub output: String,
    pub explanations: String,
    /// The first line of the summary names the output, so it is made anew.
    pub functions: usize,
    pub summary: String,
}

pub struct Key {
    parts: Vec<Vec<u8>>,
    /// The files that the run reads once more, each as it was before the key read it.
    stamps: Vec<(PathBuf, Option<Stamp>)>,
    started: Instant,
}

/// Changes whenever a file does.
type Stamp = (u64, u64, u64, i64, i64);

fn stamp(path: &Path) -> Option<Stamp> {
    let file = fs::metadata(path).ok().filter(fs::Metadata::is_file)?;
    Some((file.dev(), file.ino(), file.size(), file.ctime(), file.ctime_nsec()))
}

/// The value of each option of `opt`.
fn options() -> Option<String> {
    let mut command = super::Arguments::command();
    let all = command.try_get_matches_from_mut(pass_options::respell(std::env::args_os())).ok()?;
    let (name, given) = all.subcommand()?;
    let ids = command.find_subcommand(name)?.get_arguments().map(|it| it.get_id().as_str());
    let values = |id| given.try_get_raw(id).ok().flatten().map(Iterator::collect::<Vec<&OsStr>>);
    Some(format!(
        "{:?}",
        Vec::from_iter(ids.filter(|id| !IMMATERIAL.contains(id)).map(|id| (id, values(id))))
    ))
}

impl Key {
    /// `formats` says what the names of the outputs decide. `None` if one of `others` is not a plain file, since a
    /// pipe can be read only once.
    pub fn new(input: &Input, others: &[&Path], formats: &str) -> Option<Self> {
        let started = Instant::now();
        let settings = [options()?, formats.into(), diagnostic::has_colour().to_string()];
        let texts = settings.iter().chain([&input.name, &input.text]);
        let mut key =
            Self { parts: texts.map(|it| it.clone().into_bytes()).collect(), stamps: Vec::new(), started };
        for &path in others {
            key.stamps.push((path.into(), Some(stamp(path).filter(|_| !files::is_stdio(path))?)));
            key.parts.push(fs::read(path).ok()?);
        }
        // Another LLVM may give other text for the same bitcode.
        if !others.is_empty() {
            let tools = Vec::from_iter(bitcode::installed_tools().map(|path| (path.clone(), stamp(&path))));
            key.parts.push(format!("{tools:?}").into_bytes());
            key.stamps.extend(tools);
        }
        Some(key)
    }

    pub fn find(&self, solver: &Solver) -> Option<Build> {
        serde_json::from_str(&solver.recall(&self.parts)?).ok()
    }

    /// Keeps nothing if a file has changed meanwhile, or if `--timeout` may have had a say.
    pub fn keep(&self, solver: &Solver, build: &Build) {
        if self.stamps.iter().all(|(path, old)| stamp(path) == *old)
            && solver.options().timeout.is_none_or(|timeout| self.started.elapsed() < timeout)
            && let Ok(text) = serde_json::to_string(build)
        {
            solver.remember(&self.parts, &text);
        }
    }
}
