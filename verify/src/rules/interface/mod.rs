//! The `interface` rule: what a module shows the host and the linker, and what a function shows its callers.

pub(crate) mod attributes;
pub(crate) mod dependencies;
mod edits;
mod functions;
pub(crate) mod inferred;
pub(crate) mod ir;
pub(crate) mod manifest;
pub(crate) mod metadata;
pub(crate) mod permissions;
pub(crate) mod ptx;
mod twins;

pub use self::edits::{ModuleEdit, is_discardable};
pub use self::functions::is_captures;
pub(crate) use self::functions::{compare_headers, compare_objects, drop_initializes, initializes};
pub use self::twins::is_twin;
