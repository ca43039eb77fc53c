//! What earlier runs have proved, as a folder of small files.
//!
//! A file is named by the digest of its question, and ends with the digest of that name and its answer. So one that
//! is cut short, damaged, misplaced or written by two runs at once is not believed, and no lock is needed. The folder
//! is trusted against accidents only: whoever can write there can compute a digest too.

use std::fmt::{self, Display};
use std::fs::{self, File};
use std::io::{self, Read};
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;

use super::{SolverOptions, z3_version};

/// Entries of another format would be in a subfolder of their own.
const FORMAT: &str = "v1";
const MAX_ENTRY_BYTES: u64 = 1 << 32;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Digest(blake3::Hash);

impl Digest {
    /// Each part is hashed alone first, so that text cannot move from one to the next unnoticed.
    pub fn of(parts: &[&dyn Display]) -> Self {
        Self::of_bytes(parts.iter().map(|part| part.to_string()))
    }

    pub fn of_bytes(parts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Self {
        let mut hasher = blake3::Hasher::new();
        parts.into_iter().for_each(|part| _ = hasher.update(blake3::hash(part.as_ref()).as_bytes()));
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

impl Store {
    pub fn open(options: &SolverOptions) -> Option<Self> {
        let folder = options.cache.as_ref()?.join(FORMAT);
        let versions = [env!("CARGO_PKG_VERSION"), z3_version()].join(" ");
        let anyones = Self { folder, prover: Digest::of(&[]) };
        let program = anyones.this_program().ok()?;
        let prover = Digest::of(&[&versions, &program, &options.resource_limit, &options.normalise]);
        Some(Self { prover, ..anyones })
    }

    /// A hash of the program, since two builds with one version number can differ in their validators. It takes longer
    /// than a rebuild does, so it is kept for as long as the file's status is: no write leaves that as it was.
    fn this_program(&self) -> io::Result<String> {
        // The link still leads to the running program once another has been installed in its place.
        let program = File::open("/proc/self/exe").or_else(|_| File::open(std::env::current_exe()?))?;
        let it = program.metadata()?;
        // Machines that share a folder may have files of one status.
        let boot = fs::read_to_string("/proc/sys/kernel/random/boot_id").unwrap_or_default();
        let status = Digest::of(&[&boot, &it.dev(), &it.ino(), &it.size(), &it.ctime(), &it.ctime_nsec()]);
        if let Some(known) = self.read(status).filter(|_| !boot.is_empty()) {
            return Ok(known);
        }
        let hash = blake3::Hasher::new().update_reader(program)?.finalize().to_string();
        self.write(status, &hash);
        Ok(hash)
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
