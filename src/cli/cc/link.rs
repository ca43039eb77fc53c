//! The job that links device code. It must generate none, which it would for objects that hold it as bitcode.

use std::ffi::OsString;
use std::path::Path;
use std::{env, fs};

use super::device::{ON_LTO, refuse};
use super::job::Job;
use crate::cli::{Diagnostic, files};

/// Starts LLVM's container for device code. At byte 16, that has the offset of an entry, which starts with a kind.
const MAGIC: [u8; 4] = [0x10, 0xFF, 0x10, 0xAD];
const BITCODE: [u8; 2] = 2u16.to_le_bytes();

pub fn is_device_link(job: &Job) -> bool {
    job.program.file_name().is_some_and(|it| it.as_encoded_bytes().starts_with(b"clang-linker-wrapper"))
}

/// The `PATH` that `job` needs. clang looks for nvlink only there, though it knows the toolkit.
pub fn search_path(job: &Job) -> Option<OsString> {
    let toolkit = job.flags().filter_map(|it| it.strip_prefix("--cuda-path=")).next_back();
    let tools = Path::new(toolkit.filter(|_| is_device_link(job))?).join("bin");
    env::join_paths(env::split_paths(&env::var_os("PATH")?).chain([tools])).ok()
}

fn is_bitcode_container(bytes: &[u8]) -> bool {
    let kind = || {
        let entry = u64::from_le_bytes(*bytes.get(16..)?.first_chunk()?);
        bytes.get(usize::try_from(entry).ok()?..)?.first_chunk()
    };
    bytes.starts_with(&MAGIC) && kind() == Some(&BITCODE)
}

/// Looks at the objects and archives that `job` names, by path or with `-l`.
pub fn check(job: &Job) -> Result<(), Diagnostic> {
    if !is_device_link(job) {
        return Ok(());
    }
    let prefixed = |prefix| job.flags().filter_map(move |it| it.strip_prefix(prefix));
    let libraries = prefixed("-l").filter_map(|name| {
        let file = name.strip_prefix(':').map_or_else(|| format!("lib{name}.a"), String::from);
        prefixed("-L").map(|folder| Path::new(folder).join(&file)).find(|it| it.is_file())
    });
    let is_input = |path: &&Path| {
        ["o", "a"].iter().any(|it| files::has_extension(path, it))
            && path.is_file()
            && job.value("-o") != Some(path.as_os_str())
    };
    for path in job.arguments.iter().map(Path::new).filter(is_input).map(Path::to_owned).chain(libraries) {
        // The linker says so if it cannot be read.
        let bytes = fs::read(&path).unwrap_or_default();
        if (0..bytes.len()).any(|at| bytes[at] == MAGIC[0] && is_bitcode_container(&bytes[at..])) {
            return Err(refuse(format!("{} would be compiled by the linker", path.display()), ON_LTO));
        }
    }
    Ok(())
}
