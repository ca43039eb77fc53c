//! LLVM IR for NVIDIA GPUs: its data structures, how they print, and their meaning.
//!
//! Use it through the `veriptx` crate: what that does not show may change in any release.
//!
//! This crate is trusted: a proof is only as good as what it says an instruction
//! does. It knows nothing of passes or solvers.
//!
//! [`Type`]s and [`Constant`]s are plain values that compare by structure, and globals are named by
//! [`Symbol`], so they mean the same in every module. A [`Function`] owns its instructions and blocks.

mod keyword;

pub mod analysis;
mod arena;
mod assumptions;
mod attributes;
mod bits;
mod constant;
mod function;
mod instruction;
pub mod intrinsics;
mod layout;
mod metadata;
mod module;
pub mod print;
pub mod semantics;
pub mod ssa;
mod symbol;
mod types;
pub mod wellformed;

pub use assumptions::{Assumption, AssumptionError};
pub use attributes::{Attribute, AttributeList, Attributes, MemoryAttribute, ModRef};
pub use bits::Bits;
pub use constant::{Constant, ConstantExpr, ConstantKind};
pub use function::{Block, BlockData, Const, Function, Inst, Value, Verbatim};
pub use instruction::{
    Access, AtomicOp, Atomicity, BinaryOp, Call, Callee, CastOp, Flags, FloatOp, FloatPredicate, InlineAsm,
    InstData, IntPredicate, Op, Ordering, Scope,
};
pub use layout::{DataLayout, GepStep};
pub use metadata::{
    Attachments, DebugOperand, DebugRecord, Metadata, MetadataId, MetadataNode, SourceLocation,
};
pub use module::{Alias, Convention, Global, Linkage, Module, Placement};
pub use symbol::Symbol;
pub use types::{AddrSpace, FloatKind, Sequence, Signature, StructType, Type};

/// A hash map that keeps insertion order, so that output never depends on hashes.
pub type OrderedMap<K, V> = indexmap::IndexMap<K, V, rustc_hash::FxBuildHasher>;
/// The set that goes with [`OrderedMap`].
pub type OrderedSet<K> = indexmap::IndexSet<K, rustc_hash::FxBuildHasher>;
