//! What earlier runs have proved, as a folder of small files.
//!
//! A file is named by the digest of its question, and ends with the digest of that name and its answer. So one that
//! is cut short, damaged, misplaced or written by two runs at once is not believed, and no lock is needed. The folder
//! is trusted against accidents only: whoever can write there can compute a digest too.

use std::fmt::{self, Display};
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::PathBuf;

use super::{SolverOptions, z3_version};

/// Entries of another format would be in a subfolder of their own.
const FORMAT: &str = "v1";
const MAX_ENTRY_BYTES: u64 = 1 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Digest(blake3::Hash);

impl Digest {
    /// Each part is hashed alone first, so that text cannot move from one to the next unnoticed.
    pub fn of(parts: &[&dyn Display]) -> Self {
        let mut hasher = blake3::Hasher::new();
        parts.iter().for_each(|part| _ = hasher.update(blake3::hash(part.to_string().as_bytes()).as_bytes()));
        Self(hasher.finalize())
    }
}

impl Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

pub(super) struct Store {
    folder: PathBuf,
    /// All that an answer depends on besides its question.
    prover: Digest,
}

/// Two builds with one version number can differ in their validators.
fn this_program() -> io::Result<blake3::Hash> {
    // The link still leads to the running program once another has been installed in its place.
    let program = File::open("/proc/self/exe").or_else(|_| File::open(std::env::current_exe()?))?;
    Ok(blake3::Hasher::new().update_reader(program)?.finalize())
}

impl Store {
    pub fn open(options: &SolverOptions) -> Option<Self> {
        let folder = options.cache.as_ref()?.join(FORMAT);
        let versions = [env!("CARGO_PKG_VERSION"), z3_version()].join(" ");
        let prover =
            Digest::of(&[&versions, &this_program().ok()?, &options.resource_limit, &options.normalise]);
        Some(Self { folder, prover })
    }

    fn name(&self, question: Digest) -> String {
        Digest::of(&[&self.prover, &question]).to_string()
    }

    pub fn read(&self, question: Digest) -> Option<String> {
        let (name, mut text) = (self.name(question), String::new());
        let path = Some(self.folder.join(&name)).filter(|path| path.is_file())?;
        File::open(path).ok()?.take(MAX_ENTRY_BYTES).read_to_string(&mut text).ok()?;
        let (answer, seal) = text.rsplit_once('\n')?;
        (seal == Digest::of(&[&name, &answer]).to_string()).then(|| answer.into())
    }

    /// A failure only costs the next run time.
    pub fn write(&self, question: Digest, answer: &str) {
        let name = self.name(question);
        let (path, text) = (self.folder.join(&name), format!("{answer}\n{}", Digest::of(&[&name, &answer])));
        // What is there is damaged, and may be a link or a pipe.
        let _ = fs::remove_file(&path);
        let _ = fs::create_dir_all(&self.folder).and_then(|()| fs::write(path, text));
    }
}
