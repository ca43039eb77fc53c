//! Replacing output. `-` is standard input or output.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use super::{Diagnostic, signals};

pub fn is_stdio(path: &Path) -> bool {
    path.as_os_str() == "-"
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case(extension))
}

/// Replaces a file in one step, so that a run that fails or is killed leaves the old one.
pub fn write(path: &Path, contents: &str) -> Result<(), Diagnostic> {
    let written = if is_stdio(path) { write_stdout(contents) } else { replace(path, contents) };
    written.map_err(|error| Diagnostic::error(format!("cannot write {}: {error}", path.display())))
}

/// Writes the page if the name ends in `.html`, and else the JSON.
pub fn write_report(
    path: Option<&Path>,
    report: &impl serde::Serialize,
    page: impl FnOnce() -> String,
) -> Result<(), Diagnostic> {
    match path {
        None => Ok(()),
        Some(path) if has_extension(path, "html") || has_extension(path, "htm") => write(path, &page()),
        Some(path) => write(path, &(serde_json::to_string_pretty(report).map_err(Diagnostic::error)? + "\n")),
    }
}

fn write_stdout(contents: &str) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(contents.as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}

fn replace(path: &Path, contents: &str) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        // A device or a pipe must be written to, not replaced.
        return fs::write(path, contents);
    }
    // A link stays a link.
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().unwrap_or(&path);
    signals::put_off(|| {
        // Unlike `NamedTempFile::new_in`, this gives the permissions of any other new file.
        let mut file =
            tempfile::Builder::new().prefix(".veriptx").make_in(folder, |path| fs::File::create_new(path))?;
        file.write_all(contents.as_bytes())?;
        if let Some(old) = old {
            file.as_file().set_permissions(old.permissions())?;
        }
        file.persist(&path).map(drop).map_err(|failure| failure.error)
    })
}
