//! Bitcode, which LLVM's own tool turns into text.

use std::io::{self, ErrorKind, Seek, Write};
use std::process::Command;

/// The versions of LLVM whose text is read.
const LLVM_VERSIONS: std::ops::RangeInclusive<u32> = 14..=22;

pub fn disassemble(bitcode: &[u8]) -> io::Result<Vec<u8>> {
    let (mut file, mut complaint) = (tempfile::tempfile()?, None);
    file.write_all(bitcode)?;
    // An older LLVM refuses newer bitcode, so each is given its turn, the newest first.
    for program in LLVM_VERSIONS.rev().map(|version| format!("llvm-dis-{version}")).chain(["llvm-dis".into()])
    {
        file.rewind()?;
        let why = match Command::new(&program).args(["-o", "-"]).stdin(file.try_clone()?).output() {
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
        complaint.unwrap_or_else(|| "llvm-dis is not on PATH. Install LLVM, or give the file as .ll".into()),
    ))
}
