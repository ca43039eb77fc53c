//! `--link`, and the search for libdevice.

use std::path::{Path, PathBuf};

use veriptx::ir::{Module, text};
use veriptx::link::{self, Reflection};
use veriptx::ptx::Arch;

use super::cuda::Reader;
use super::input::Input;
use super::outputs::Outputs;
use super::{Diagnostic, bitcode, files};

const HOW_TO_GET_LIBDEVICE: &str = "install a CUDA toolkit and set CUDA_HOME, or run `pip install nvidia-cuda-nvcc-cu12`, \
                                    or give --link libdevice.10.bc. With --no-libdevice, the calls stay `.extern`";

#[derive(clap::Args)]
pub struct LinkArguments {
    /// LLVM IR or bitcode to take the functions and variables from that the input uses and only declares
    #[arg(long, value_name = "FILE")]
    link: Vec<PathBuf>,
    /// Do not look for libdevice, and leave calls of __nv_* as they are
    #[arg(long)]
    no_libdevice: bool,
}

impl LinkArguments {
    pub fn paths(&self) -> &[PathBuf] {
        &self.link
    }

    /// The copy of libdevice that [`Self::link`] would take, if the input needs one.
    pub fn libdevice(&self, is_for_ptx: bool) -> Option<PathBuf> {
        (is_for_ptx && !self.no_libdevice).then(link::find_libdevice).flatten()
    }

    /// IR that is to be written as IR is left alone, unless there is more to link. The kernels of `others` join it.
    pub fn link(
        &self,
        module: &mut Module,
        others: &[PathBuf],
        arch: Arch,
        is_for_ptx: bool,
        outputs: &Outputs<'_>,
        reader: &Reader<'_>,
    ) -> Result<(), Diagnostic> {
        if self.link.is_empty() && others.is_empty() && !is_for_ptx {
            return Ok(());
        }
        let reflection = Reflection::new(module, arch);
        reflection.resolve(module);
        link_files(module, [others, &self.link], &reflection, reader)?;
        link::define_numba_helpers(module);
        if is_for_ptx {
            link::define_builtin_variables(module);
        }
        let Some(first) = link::libdevice_calls(module).first().map(ToString::to_string) else {
            return Ok(());
        };
        if !is_for_ptx || self.no_libdevice {
            return Ok(());
        }
        let missing = |why: &str| Diagnostic::error(format!("@{first} needs libdevice, which {why}"));
        let path = link::find_libdevice()
            .ok_or_else(|| missing("was not found").with_note(HOW_TO_GET_LIBDEVICE.into()))?;
        outputs.spare([&path])?;
        let part = bitcode::extract(&path, &link::libdevice_calls(module)).ok();
        let part = part.and_then(|text| text::parse(str::from_utf8(&text).ok()?).ok());
        // With no llvm-link, or one that is too old, all of it is read.
        let library = part.map_or_else(|| Input::read(&path)?.parse_ir(), Ok);
        library
            .and_then(|mut library| {
                link::inherit_float_modes(module, &mut library);
                join(module, vec![library], &[path], 0, &reflection)
            })
            .map_err(|error| missing("cannot be linked").with_note(error.message().into()))
    }
}

fn link_files(
    module: &mut Module,
    [parts, libraries]: [&[PathBuf]; 2],
    reflection: &Reflection,
    reader: &Reader<'_>,
) -> Result<(), Diagnostic> {
    let paths = [parts, libraries].concat();
    if paths.is_empty() {
        return Ok(());
    }
    let libraries = paths.iter().map(|path| read(path, reader)).collect::<Result<_, _>>()?;
    join(module, libraries, &paths, parts.len(), reflection)
}

fn join(
    module: &mut Module,
    mut libraries: Vec<Module>,
    paths: &[PathBuf],
    parts: usize,
    reflection: &Reflection,
) -> Result<(), Diagnostic> {
    libraries.iter_mut().for_each(|library| reflection.resolve(library));
    link::join(module, &libraries, parts).map_err(|error| {
        Diagnostic::error(format!("cannot link {}: {error}", paths[error.library].display()))
    })
}

fn read(path: &Path, reader: &Reader<'_>) -> Result<Module, Diagnostic> {
    match files::is_stdio(path) {
        true => Err(Diagnostic::error("only the first input can be standard input")),
        false => reader.read(path)?.parse_ir(),
    }
}
