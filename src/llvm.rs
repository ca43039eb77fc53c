//! Finds and starts the LLVM programs that the user has installed.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// The versions of LLVM whose text is read.
const VERSIONS: std::ops::RangeInclusive<u32> = 14..=22;

/// The names that `tool` is installed under: the newest first, and last the one with no version.
pub fn names(tool: &str) -> impl Iterator<Item = String> {
    VERSIONS.rev().map(move |version| format!("{tool}-{version}")).chain([tool.into()])
}

/// `bytes` as a standard input. The file has no name, so nothing is left behind.
pub fn input(bytes: &[u8]) -> io::Result<File> {
    let mut file = tempfile::tempfile()?;
    file.write_all(bytes)?;
    file.rewind().map(|()| file)
}

/// Such as `22.1.8`.
pub fn version(program: &Path) -> Option<String> {
    let said = Command::new(program).arg("--version").stdin(Stdio::null()).output().ok()?.stdout;
    Some(String::from_utf8_lossy(&said).split_once(" version ")?.1.split_whitespace().next()?.into())
}

/// The newest `tool` in the first folder of `PATH` that has any.
pub fn find(tool: &str) -> Option<PathBuf> {
    std::env::split_paths(&std::env::var_os("PATH")?).filter(|it| it.is_absolute()).find_map(|folder| {
        let (newest, plain) = (names(tool).find(|name| folder.join(name).is_file())?, folder.join(tool));
        let major = |text: &str, mark| text.split(mark).find_map(|part| part.parse::<u32>().ok());
        let is_plain_newer = newest != tool
            && plain.is_file()
            && version(&plain).and_then(|it| major(&it, '.')) > major(&newest, '-');
        Some(if is_plain_newer { plain } else { folder.join(newest) })
    })
}

/// The `tool` that was installed with `opt`, as `llc-22` is with `opt-22`, or else any.
pub fn find_beside(opt: &Path, tool: &str) -> Option<PathBuf> {
    let name = opt.file_name().and_then(OsStr::to_str).and_then(|name| name.strip_prefix("opt"));
    let sibling = name.map(|suffix| opt.with_file_name(format!("{tool}{suffix}")));
    let is_bare = |path: &Path| path.parent() == Some(Path::new(""));
    let is_there = |path: &PathBuf| if is_bare(path) { version(path).is_some() } else { path.is_file() };
    sibling.filter(is_there).or_else(|| find(tool))
}
