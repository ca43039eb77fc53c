//! What a back end says of its PTX for one function: which parts of the IR its labels, registers and reads stand for,
//! and what it chose where the IR leaves a choice.
//!
//! None of it is trusted. A claim is used once it is proved, so one that is wrong or missing can only cost the proof.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use veriptx_ir::semantics::Sign;
use veriptx_ir::{AddrSpace, Block, Inst, Value};

/// Lines are counted from `first_line`. Registers are named without their `%`.
#[derive(Clone, Debug, Default)]
pub struct Certificate {
    /// The line of the file on which the body starts.
    pub first_line: u32,
    /// The block that each label starts.
    pub labels: FxHashMap<String, Block>,
    /// What registers hold when control comes to the start of a block.
    pub phis: FxHashMap<Block, Vec<(String, Holding)>>,
    /// What the registers that are written on a line then hold.
    pub results: FxHashMap<u32, SmallVec<[(String, Holding); 1]>>,
    /// The instructions whose reads the load on a line makes, from its lowest byte up, and how many bytes of each.
    pub reads: FxHashMap<u32, SmallVec<[(Inst, u64); 1]>>,
    pub operands: FxHashMap<Inst, SmallVec<[Linear; 1]>>,
    pub spellings: FxHashMap<Inst, Spelling>,
    /// How many bytes each copy or fill moves at a time.
    pub steps: FxHashMap<Inst, u64>,
    /// Where each alloca, and each `byval` parameter that is copied, lies in the only `.local` array. If this is empty
    /// they are in order.
    pub frame: Vec<(Value, u64)>,
    /// The allocas that have no place of their own, each with the one whose place it takes.
    pub guests: Vec<(Value, Value)>,
}

/// The low bits of a register, plus `offset`, are one scalar of a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Holding {
    pub value: Value,
    pub lane: u32,
    /// For a generic pointer, the state space in which the register has its address.
    pub space: AddrSpace,
    pub offset: i64,
}

/// Unless it is poison, an operand is `value`, extended by `sign`, times `scale`, plus `offset`. The back end computes
/// that either way. An index of a `getelementptr` is counted in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Linear {
    /// Among the instruction's operands.
    pub position: usize,
    pub value: Value,
    pub sign: Sign,
    pub scale: u64,
    pub offset: u64,
}

/// Which of its forms a float operation has been given.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Spelling {
    /// Of the instructions that compute it, such as `fma.rn.f32`.
    pub opcodes: SmallVec<[String; 1]>,
    /// The operand that is a product, and has been fused into it.
    pub fused: Option<usize>,
}
