//! The first module of an audit of CUDA C++.

use std::path::Path;

use super::{Audit, Error};
use crate::{cuda, llvm};

impl Audit {
    /// The device code of the CUDA file `source`, before any pass has run. The toolkit is the one that has
    /// [libdevice](crate::link::find_libdevice), unless an argument of clang names another.
    pub fn compile_cuda(&self, source: &Path) -> Result<String, Error> {
        let beside =
            || self.find_opt().map_or_else(|_| llvm::find("clang++"), |it| llvm::find_beside(&it, "clang++"));
        let program = self.clang.path.clone().or_else(beside).ok_or(Error::Missing("clang++"))?;
        let arch = self.arch.unwrap_or_default();
        let done = cuda::front_end(&program, source, self.level, arch, &self.clang.arguments).output();
        let done = done.map_err(|source| Error::Io { program: program.clone(), source })?;
        if done.status.success() {
            return Ok(String::from_utf8_lossy(&done.stdout).into());
        }
        let said = String::from_utf8_lossy(&done.stderr);
        let message = match super::compile::complaint(said.lines()) {
            Some(line) if cuda::lacks_toolkit(line) => cuda::NO_TOOLKIT.into(),
            line => line.map_or(done.status.to_string(), Into::into),
        };
        Err(Error::Failed { program, message })
    }
}
