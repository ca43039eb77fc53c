//! veriptx.

mod analysis;
pub mod passes;
pub mod ptx;
pub mod rewrite;

pub use veriptx_ir as ir;
pub use veriptx_verify as verify;
