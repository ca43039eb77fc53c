//! What the bodies of a file share. Each is selected on its own, so that all can be at once.

use veriptx_ir::intrinsics::texture::Mode;
use veriptx_ir::{Module, OrderedSet, SourceLocation};

use crate::ptx::code::Location;
use crate::ptx::error::{Result, unsupported};

/// The paths that `.loc` refers to.
pub struct Files(OrderedSet<String>);

fn path(source: SourceLocation<'_>) -> String {
    let is_whole = source.directory.is_empty() || source.file.starts_with('/');
    if is_whole { source.file.into() } else { format!("{}/{}", source.directory, source.file) }
}

impl Files {
    pub fn new(module: &Module) -> Self {
        let all =
            module.definitions().flat_map(|function| function.insts().map(|inst| &function[inst].metadata));
        Self(all.filter_map(|metadata| module.source_location(metadata)).map(path).collect())
    }

    pub fn numbered(&self) -> impl Iterator<Item = (usize, &String)> {
        (1..).zip(&self.0)
    }

    pub fn locate(&self, source: SourceLocation<'_>) -> Option<Location> {
        Some(Location {
            file: self.0.get_index_of(&path(source))? + 1,
            line: source.line,
            column: source.column,
        })
    }
}

/// What bodies tell the rest of the file.
#[derive(Default)]
pub struct Findings {
    /// The number of the latest inline asm, which no other in the file has.
    pub asm_count: u32,
    pub texture_mode: Option<Mode>,
}

pub(super) fn mixed_texture_modes<T>() -> Result<T> {
    unsupported("a module that reads textures both with and without a sampler")
}

impl Findings {
    pub fn absorb(&mut self, later: Self) -> Result<()> {
        self.asm_count = self.asm_count.max(later.asm_count);
        match later.texture_mode {
            Some(mode) if *self.texture_mode.get_or_insert(mode) != mode => mixed_texture_modes(),
            _ => Ok(()),
        }
    }
}
