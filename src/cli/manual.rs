//! `veriptx completions` and `veriptx man`, both made from the definition of the command line.

use std::path::Path;

use clap::CommandFactory;
use clap_complete::Shell;

use super::{Arguments, Diagnostic, Status, files};

pub fn completions(shell: Shell) -> Result<Status, Diagnostic> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), env!("CARGO_BIN_NAME"), &mut script);
    files::write(Path::new("-"), &String::from_utf8_lossy(&script)).map(|()| Status::Done)
}

pub fn man_pages(folder: &Path) -> Result<Status, Diagnostic> {
    std::fs::create_dir_all(folder)
        .and_then(|()| clap_mangen::generate_to(Arguments::command(), folder))
        .map_err(|error| Diagnostic::error(format!("cannot write to {}: {error}", folder.display())))?;
    Ok(Status::Done)
}
