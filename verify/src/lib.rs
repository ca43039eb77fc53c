//! The validator.

mod hints;

pub use hints::Hints;
use veriptx_ir::{Module, wellformed};

/// A well-formed module that is proved to refine the one that it began as.
pub struct Validated<T>(T);

impl Validated<Module> {
    /// Starts from `module`, which refines itself.
    pub fn new(module: Module) -> Result<Self, wellformed::Malformed> {
        wellformed::check_module(&module)?;
        Ok(Self(module))
    }
}

impl<T> std::ops::Deref for Validated<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}
