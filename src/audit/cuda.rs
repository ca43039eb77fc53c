//! From CUDA C++ to the IR that clang gives its optimizer.

use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, Stdio};

use super::{Audit, Error};
use crate::{link, llvm};

impl Audit {
    /// The device code of the CUDA file `source`, before any pass has run. The toolkit is the one that has
    /// [libdevice](link::find_libdevice), unless an argument of clang names another.
    pub fn compile_cuda(&self, source: &Path) -> Result<String, Error> {
        let beside =
            || self.find_opt().map_or_else(|_| llvm::find("clang++"), |it| llvm::find_beside(&it, "clang++"));
        let program = self.clang.path.clone().or_else(beside).ok_or(Error::Missing("clang++"))?;
        let mut clang = Command::new(&program);
        clang.args([
            "-x",
            "cuda",
            "--cuda-device-only",
            "-Wno-unknown-cuda-version",
            "-S",
            "-emit-llvm",
            "-o",
            "-",
        ]);
        clang.args(["-Xclang", "-disable-llvm-passes", &format!("-{}", self.level)]);
        clang.arg(format!("--cuda-gpu-arch={}", self.arch.unwrap_or_default()));
        let is_named = self.clang.arguments.iter().any(|it| it.to_string_lossy().starts_with("--cuda-path"));
        let libdevice = link::find_libdevice().filter(|_| !is_named);
        let toolkit = libdevice
            .as_deref()
            .and_then(|it| it.ancestors().skip(1).take(3).find(|it| it.join("include").is_dir()));
        if let Some(toolkit) = toolkit {
            clang.arg(OsString::from_iter(["--cuda-path=".as_ref(), toolkit.as_os_str()]));
            // Where CUDA 13 keeps CUB and libcu++.
            clang.arg("-idirafter").arg(toolkit.join("include/cccl"));
        }
        // Its name may look like an option.
        let source = if source.to_string_lossy().starts_with(['-', '@']) {
            Path::new(".").join(source)
        } else {
            source.into()
        };
        let done = clang.args(&self.clang.arguments).arg(source).stdin(Stdio::null()).output();
        let done = done.map_err(|source| Error::Io { program: program.clone(), source })?;
        if done.status.success() {
            return Ok(String::from_utf8_lossy(&done.stdout).into());
        }
        let said = String::from_utf8_lossy(&done.stderr);
        let message = match super::compile::complaint(said.lines()) {
            Some(line) if line.contains("cannot find CUDA") || line.contains("cannot find libdevice") => {
                "it finds no CUDA toolkit. Install one, and set CUDA_HOME".into()
            }
            line => line.map_or(done.status.to_string(), Into::into),
        };
        Err(Error::Failed { program, message })
    }
}
