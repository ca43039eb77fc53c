//! Brings into a module what it uses of other modules, such as NVIDIA's libdevice.
//!
//! Linking comes before the pipeline, and the proofs take the linked module as the meaning of the program.
//!
//! ```
//! use veriptx::{ir::text::parse, link};
//!
//! let mut module = parse("declare i32 @one()\ndefine i32 @f() {\n %x = call i32 @one()\n ret i32 %x\n}")?;
//! let library = parse("define i32 @one() {\n ret i32 1\n}\ndefine i32 @two() {\n ret i32 2\n}")?;
//! link::link(&mut module, &[library])?;
//! assert!(module.functions["one"].has_body() && !module.functions.contains_key("two"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod builtins;
mod conflicts;
mod contraction;
mod directives;
mod import;
mod internalize;
mod libdevice;
mod modes;
mod numba;
mod reflect;
mod uses;

use veriptx_ir::{Module, Symbol};

pub use self::builtins::define_builtin_variables;
pub use self::contraction::allow_contraction;
pub use self::internalize::internalize;
pub use self::libdevice::{find_libdevice, libdevice_calls};
pub use self::modes::inherit_float_modes;
pub use self::numba::define_numba_helpers;
pub use self::reflect::Reflection;

/// `library` is a position in the list of libraries.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct Error {
    pub library: usize,
    pub message: String,
}

/// Defines each symbol that `module` uses and only declares, from the first of `libraries` that exports it.
///
/// The functions that come in are made internal, and lose their debug information. On an error nothing changes.
pub fn link(module: &mut Module, libraries: &[Module]) -> Result<(), Error> {
    join(module, libraries, 0)
}

/// [`link`], where the first `parts` of `libraries` are parts of the program: their kernels and exported
/// variables come in too.
pub fn join(module: &mut Module, libraries: &[Module], parts: usize) -> Result<(), Error> {
    for (library, part) in libraries.iter().enumerate().take(parts) {
        conflicts::of_part(module, &libraries[..library], part)
            .map_err(|message| Error { library, message })?;
    }
    let mut linked = module.clone();
    let chosen = uses::choose(module, libraries, parts)?;
    let all_names = || [&*module].into_iter().chain(libraries).flat_map(uses::names);
    let mut taken: rustc_hash::FxHashSet<Symbol> = all_names().cloned().collect();
    for (library, (from, names)) in libraries.iter().zip(&chosen).enumerate() {
        if names.is_empty() && library >= parts {
            continue;
        }
        let is_elsewhere = |name: &Symbol| {
            let others = chosen.iter().enumerate().filter(|it| it.0 != library).any(|it| it.1.contains(name));
            others || uses::linkage(module, name).is_some()
        };
        import::import(&mut linked, from, names, is_elsewhere, &mut taken)
            .map_err(|message| Error { library, message })?;
    }
    *module = linked;
    Ok(())
}
