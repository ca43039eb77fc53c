//! Writing output. `-` is standard input or output.

use std::fs::{self, File, Metadata};
use std::io::{self, IsTerminal, Write};
use std::os::fd::AsFd;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::{Diagnostic, signals, terminal};

/// As many links as Linux follows.
const MAX_LINKS: usize = 40;

pub fn is_stdio(path: &Path) -> bool {
    path.as_os_str() == "-"
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case(extension))
}

/// Replaces a file in one step, so that a run that fails or is killed leaves the old one.
pub fn write(path: &Path, contents: &str) -> Result<(), Diagnostic> {
    let written = Destination::of(path).and_then(|destination| match destination {
        Destination::Stdout => send(io::stdout().lock(), contents),
        Destination::Stderr => send(io::stderr().lock(), contents),
        Destination::Stream => send(File::options().append(true).open(path)?, contents),
        Destination::File(path) => replace(&path, contents),
    });
    written.map_err(|error| cannot_write(path, error))
}

pub fn cannot_write(path: &Path, why: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(format!("cannot write {}: {why}", path.display()))
}

/// Writes the page if the name ends in `.html`, and else the JSON.
pub fn write_report(
    path: Option<&Path>,
    report: &impl serde::Serialize,
    page: impl FnOnce() -> String,
) -> Result<(), Diagnostic> {
    path.map_or(Ok(()), |path| write(path, &report_text(path, report, page)?))
}

pub fn is_page(path: &Path) -> bool {
    has_extension(path, "html") || has_extension(path, "htm")
}

pub fn report_text(
    path: &Path,
    report: &impl serde::Serialize,
    page: impl FnOnce() -> String,
) -> Result<String, Diagnostic> {
    match is_page(path) {
        true => Ok(page()),
        false => Ok(serde_json::to_string_pretty(report).map_err(Diagnostic::error)? + "\n"),
    }
}

/// What a file is, under any of its names.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Inode(u64, u64);

impl Inode {
    pub fn of(metadata: &Metadata) -> Self {
        Self(metadata.dev(), metadata.ino())
    }
}

pub fn metadata_of_stream(stream: impl AsFd) -> io::Result<Metadata> {
    File::from(stream.as_fd().try_clone_to_owned()?).metadata()
}

/// Where the output for a path goes.
pub enum Destination {
    Stdout,
    Stderr,
    /// A device, a pipe or an open descriptor, such as `/dev/fd/3`. It is added to, and never replaced or cut.
    Stream,
    /// A file to replace or to make, with all links followed, so that a link stays a link.
    File(PathBuf),
}

impl Destination {
    pub fn of(path: &Path) -> io::Result<Self> {
        if is_stdio(path) {
            return Ok(Self::Stdout);
        }
        let old = match fs::metadata(path) {
            Ok(old) => old,
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                let names_folder = path.to_string_lossy().ends_with('/');
                return Self::follow(path)?.filter(|_| !names_folder).map(Self::File).ok_or(error);
            }
            Err(error) => return Err(error),
        };
        let is_behind =
            |stream: io::Result<Metadata>| stream.is_ok_and(|it| Inode::of(&it) == Inode::of(&old));
        match () {
            () if old.is_dir() => Err(io::Error::other("it is a folder")),
            () if is_behind(metadata_of_stream(io::stdout())) => Ok(Self::Stdout),
            () if is_behind(metadata_of_stream(io::stderr())) => Ok(Self::Stderr),
            () if !old.is_file() => Ok(Self::Stream),
            () => Ok(Self::follow(path)?.map_or(Self::Stream, Self::File)),
        }
    }

    /// The file that `path` leads to, which need not exist, or `None` if it leads to a descriptor.
    fn follow(path: &Path) -> io::Result<Option<PathBuf>> {
        let mut path = std::path::absolute(path)?;
        for _ in 0..MAX_LINKS {
            let (folder, name) = path.parent().zip(path.file_name()).ok_or(io::ErrorKind::NotFound)?;
            let folder = fs::canonicalize(folder)?;
            if folder.ends_with("fd") && (folder.starts_with("/proc") || folder == Path::new("/dev/fd")) {
                return Ok(None);
            }
            match fs::read_link(folder.join(name)) {
                Ok(next) => path = folder.join(next),
                Err(_) => return Ok(Some(folder.join(name))),
            }
        }
        Err(io::Error::other("it leads through too many links"))
    }
}

fn send(mut stream: impl Write + IsTerminal, contents: &str) -> io::Result<()> {
    // Assembly, and a function that is kept as text, hold whatever the input did.
    let contents = if stream.is_terminal() { terminal::lines(contents) } else { contents.into() };
    match stream.write_all(contents.as_bytes()).and_then(|()| stream.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}

fn file_beside(path: &Path) -> io::Result<NamedTempFile> {
    // Unlike `NamedTempFile::new_in`, this gives the permissions of any other new file.
    tempfile::Builder::new()
        .prefix(".veriptx")
        .make_in(path.parent().unwrap_or(path), |path| File::create_new(path))
}

/// Whether the file could be replaced now. Nothing is changed.
pub fn try_replacing(path: &Path) -> io::Result<()> {
    if path.exists() {
        File::options().write(true).open(path)?;
    }
    signals::put_off(|| file_beside(path).map(drop))
}

fn replace(path: &Path, contents: &str) -> io::Result<()> {
    signals::put_off(|| {
        let mut file = file_beside(path)?;
        file.write_all(contents.as_bytes())?;
        if let Ok(old) = fs::metadata(path) {
            file.as_file().set_permissions(old.permissions())?;
        }
        file.persist(path).map(drop).map_err(|failure| failure.error)
    })
}
