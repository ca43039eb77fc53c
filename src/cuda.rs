//! From CUDA C++ to the IR that clang gives its optimizer.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::link;
use crate::pipeline::Level;
use crate::ptx::Arch;

pub const NO_TOOLKIT: &str = "it finds no CUDA toolkit. Install one, and set CUDA_HOME";

/// Whether clang `said` that it misses the toolkit.
pub fn lacks_toolkit(said: &str) -> bool {
    said.contains("cannot find CUDA") || said.contains("cannot find libdevice")
}

/// Whether these `arguments` of clang say which GPU to compile for.
pub fn names_arch(arguments: &[OsString]) -> bool {
    let is_arch = |word: &str| word.starts_with("--offload-arch") || word.starts_with("--cuda-gpu-arch");
    arguments.iter().any(|it| is_arch(&it.to_string_lossy()))
}

/// What goes before the user's `arguments` for clang to use a toolkit: the one that they name, or else the one that has
/// [libdevice](link::find_libdevice).
pub fn toolkit_arguments(arguments: &[OsString]) -> Vec<OsString> {
    let named = arguments.iter().rev().find_map(|it| it.to_str()?.strip_prefix("--cuda-path="));
    let found = || {
        let libdevice = link::find_libdevice()?;
        libdevice.ancestors().skip(1).take(3).find(|it| it.join("include/cuda.h").is_file()).map(Into::into)
    };
    let mut all = vec!["-Wno-unknown-cuda-version".into()];
    if let Some(toolkit) = named.map(PathBuf::from).or_else(found) {
        all.push(OsString::from_iter(["--cuda-path=".as_ref(), toolkit.as_os_str()]));
        // Where CUDA 13 keeps CUB and libcu++.
        all.extend(["-idirafter".into(), toolkit.join("include/cccl").into()]);
    }
    all
}

/// The command that prints the device code of `source`, before any pass has run. `arguments` have the last word.
pub fn front_end(clang: &Path, source: &Path, level: Level, arch: Arch, arguments: &[OsString]) -> Command {
    let mut command = Command::new(clang);
    command.args(["-x", "cuda", "--cuda-device-only", "-S", "-emit-llvm", "-o", "-"]);
    // With no level, each function would be marked `optnone`.
    command.args(["-Xclang", "-disable-llvm-passes", &format!("-{level}")]);
    if !names_arch(arguments) {
        command.arg(format!("--cuda-gpu-arch={arch}"));
    }
    // Its name may look like an option.
    let folder = if source.to_string_lossy().starts_with(['-', '@']) { "." } else { "" };
    command.args(toolkit_arguments(arguments)).args(arguments).arg(Path::new(folder).join(source));
    command.stdin(Stdio::null());
    command
}
