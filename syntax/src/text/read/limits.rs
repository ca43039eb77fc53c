//! Bounds on the input, which keep the stack shallow and the work linear here and in all that follows.

/// Levels of types, constants and metadata, counting through named types.
pub const DEPTH: u32 = 100;
/// Parts of one type once its named types are written out. The methods of `Type` visit them all.
pub const TYPE_PARTS: u32 = 1 << 16;
pub const INT_WIDTH: u32 = 1 << 16;
/// Splats and shuffle masks are spelled out.
pub const VECTOR_LEN: u64 = 1 << 12;
/// Characters in a number: enough for the widest integer.
pub const NUMBER_LEN: usize = 20_000;
/// Attributes in one position, or attachments on one instruction.
pub const ANNOTATIONS: usize = 256;
