//! Bitcode, which LLVM's own tools turn into text.

use std::ffi::OsStr;
use std::io::{self, ErrorKind, Seek};
use std::path::{Path, PathBuf};
use std::process::Command;

use veriptx::internal::llvm;
use veriptx::ir::Symbol;
use veriptx_ir::print::GlobalName;

pub fn disassemble(bitcode: &[u8]) -> io::Result<Vec<u8>> {
    run("llvm-dis", &["-o", "-"].map(OsStr::new), bitcode)
}

/// The text of just the functions `names` of `library`, and of what they use. That is far quicker than all of it.
pub fn extract(library: &Path, names: &[&Symbol]) -> io::Result<Vec<u8>> {
    // LLVM takes only what is used.
    let uses = names.iter().zip(0..).map(|(name, index)| {
        let name = GlobalName(name);
        format!("declare void {name}()\n@{index} = global ptr {name}\n")
    });
    let arguments =
        ["-S".as_ref(), "--only-needed".as_ref(), "-".as_ref(), "--".as_ref(), library.as_os_str()];
    run("llvm-link", &arguments, uses.collect::<String>().as_bytes())
}

/// Every program that may be run here.
pub fn installed_tools() -> impl Iterator<Item = PathBuf> {
    let folders = Vec::from_iter(std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()));
    let names = ["llvm-dis", "llvm-link"].into_iter().flat_map(llvm::names);
    names.filter_map(move |name| folders.iter().map(|folder| folder.join(&name)).find(|path| path.is_file()))
}

fn run(tool: &str, arguments: &[&OsStr], input: &[u8]) -> io::Result<Vec<u8>> {
    let (mut file, mut complaint) = (llvm::input(input)?, None);
    // An older LLVM refuses newer bitcode, so each is given its turn, the newest first.
    for program in llvm::names(tool) {
        file.rewind()?;
        let why = match Command::new(&program).args(arguments).stdin(file.try_clone()?).output() {
            Ok(done) if done.status.success() => return Ok(done.stdout),
            Ok(done) => {
                String::from_utf8_lossy(&done.stderr).lines().next().unwrap_or("it failed").to_owned()
            }
            Err(error) if error.kind() == ErrorKind::NotFound => continue,
            Err(error) => format!("{program}: {error}"),
        };
        complaint.get_or_insert(why);
    }
    Err(io::Error::other(
        complaint.unwrap_or_else(|| format!("{tool} is not on PATH. Install LLVM, or give the file as .ll")),
    ))
}
