//! Instructions.

mod access;
mod call;
mod flags;
mod intrinsic_calls;
mod operators;

use smallvec::{SmallVec, smallvec};

pub use self::access::{Access, AtomicOp, Atomicity, Ordering, Scope};
pub use self::call::{Call, Callee, InlineAsm};
pub use self::flags::Flags;
pub use self::operators::{BinaryOp, CastOp, FloatOp, FloatPredicate, IntPredicate};
use crate::{Attachments, Bits, Block, DebugRecord, Symbol, Type, Value, intrinsics};

#[derive(Clone, Debug, PartialEq)]
pub struct InstData {
    pub op: Op,
    /// The type of the result.
    pub ty: Type,
    pub flags: Flags,
    /// `None` for a numbered value.
    pub name: Option<Symbol>,
    pub metadata: Attachments,
    /// The debug records that stand before this instruction.
    pub records: Vec<DebugRecord>,
    /// The line of the input that this came from, or 0.
    pub line: u32,
}

impl InstData {
    pub fn new(op: Op, ty: Type) -> Self {
        let (metadata, records) = Default::default();
        Self { op, ty, flags: Flags::NONE, name: None, metadata, records, line: 0 }
    }
}

/// An operation on operands of type `V`: values in a function, or constants in a constant expression.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Op<V = Value> {
    Binary {
        op: BinaryOp,
        lhs: V,
        rhs: V,
    },
    FloatBinary {
        op: FloatOp,
        lhs: V,
        rhs: V,
    },
    FloatNeg {
        value: V,
    },
    IntCompare {
        predicate: IntPredicate,
        lhs: V,
        rhs: V,
    },
    FloatCompare {
        predicate: FloatPredicate,
        lhs: V,
        rhs: V,
    },
    Cast {
        op: CastOp,
        value: V,
    },
    Select {
        condition: V,
        then: V,
        otherwise: V,
    },
    Freeze {
        value: V,
    },
    /// `getelementptr`.
    Gep {
        element: Type,
        base: V,
        indices: Vec<V>,
    },
    ExtractElement {
        vector: V,
        index: V,
    },
    InsertElement {
        vector: V,
        element: V,
        index: V,
    },
    /// `None` in the mask gives a poison lane.
    Shuffle {
        lhs: V,
        rhs: V,
        mask: Vec<Option<u32>>,
    },
    ExtractValue {
        aggregate: V,
        path: Vec<u32>,
    },
    InsertValue {
        aggregate: V,
        member: V,
        path: Vec<u32>,
    },
    /// One entry for each edge, so a block that branches here twice is listed twice.
    Phi {
        incoming: Vec<(Block, V)>,
    },

    /// `count` is `i32 1` where the text has none.
    Alloca {
        element: Type,
        count: V,
        align: u64,
    },
    Load {
        pointer: V,
        access: Access,
    },
    Store {
        value: V,
        pointer: V,
        access: Access,
    },
    AtomicRmw {
        op: AtomicOp,
        pointer: V,
        value: V,
        access: Access,
    },
    /// `access` holds the ordering on success.
    CmpXchg {
        pointer: V,
        expected: V,
        new: V,
        access: Access,
        failure: Ordering,
        weak: bool,
    },
    Fence(Atomicity),
    Call(Box<Call<V>>),
    VaArg {
        list: V,
    },

    Return {
        value: Option<V>,
    },
    Jump {
        target: Block,
    },
    Branch {
        condition: V,
        then: Block,
        otherwise: Block,
    },
    Switch {
        value: V,
        default: Block,
        cases: Vec<(Bits, Block)>,
    },
    Unreachable,
}

/// Lists the operands by shared or by unique reference, so that the two orders cannot drift apart.
macro_rules! list_operands {
    ($op:expr, $iter:ident, $($borrow:tt)+) => {
        match $op {
            Op::Binary { lhs, rhs, .. }
            | Op::FloatBinary { lhs, rhs, .. }
            | Op::IntCompare { lhs, rhs, .. }
            | Op::FloatCompare { lhs, rhs, .. }
            | Op::Shuffle { lhs, rhs, .. } => smallvec![lhs, rhs],
            Op::FloatNeg { value } | Op::Cast { value, .. } | Op::Freeze { value } | Op::Switch { value, .. } => {
                smallvec![value]
            }
            Op::Select { condition, then, otherwise } => smallvec![condition, then, otherwise],
            Op::Gep { base, indices, .. } => std::iter::once(base).chain(indices).collect(),
            Op::ExtractElement { vector, index } => smallvec![vector, index],
            Op::InsertElement { vector, element, index } => smallvec![vector, element, index],
            Op::ExtractValue { aggregate, .. } => smallvec![aggregate],
            Op::InsertValue { aggregate, member, .. } => smallvec![aggregate, member],
            Op::Phi { incoming } => incoming.$iter().map(|(_, value)| value).collect(),
            Op::Alloca { count, .. } => smallvec![count],
            Op::Load { pointer, .. } => smallvec![pointer],
            Op::Store { value, pointer, .. } => smallvec![value, pointer],
            Op::AtomicRmw { pointer, value, .. } => smallvec![pointer, value],
            Op::CmpXchg { pointer, expected, new, .. } => smallvec![pointer, expected, new],
            Op::Call(call) => {
                let Call { args, callee, .. } = $($borrow)+ **call;
                let target = if let Callee::Indirect(pointer) = callee { Some(pointer) } else { None };
                args.$iter().chain(target).collect()
            }
            Op::VaArg { list } => smallvec![list],
            Op::Return { value } => value.$iter().collect(),
            Op::Branch { condition, .. } => smallvec![condition],
            Op::Fence(_) | Op::Jump { .. } | Op::Unreachable => smallvec![],
        }
    };
}

impl<V> Op<V> {
    /// The operands, in the order of the text. An indirect call's target comes after its arguments.
    pub fn operands(&self) -> SmallVec<[&V; 4]> {
        list_operands!(self, iter, &)
    }

    pub fn operands_mut(&mut self) -> SmallVec<[&mut V; 4]> {
        list_operands!(self, iter_mut, &mut)
    }

    pub fn is_terminator(&self) -> bool {
        matches!(
            self,
            Self::Return { .. }
                | Self::Jump { .. }
                | Self::Branch { .. }
                | Self::Switch { .. }
                | Self::Unreachable
        )
    }

    /// One block for each edge, a switch's default first.
    pub fn successors(&self) -> SmallVec<[Block; 2]> {
        match self {
            Self::Jump { target } => smallvec![*target],
            Self::Branch { then, otherwise, .. } => smallvec![*then, *otherwise],
            Self::Switch { default, cases, .. } => {
                std::iter::once(*default).chain(cases.iter().map(|case| case.1)).collect()
            }
            _ => smallvec![],
        }
    }

    /// Every block that this names: a terminator's successors, or a phi's predecessors.
    pub fn blocks_mut(&mut self) -> SmallVec<[&mut Block; 2]> {
        match self {
            Self::Jump { target } => smallvec![target],
            Self::Branch { then, otherwise, .. } => smallvec![then, otherwise],
            Self::Switch { default, cases, .. } => {
                std::iter::once(default).chain(cases.iter_mut().map(|case| &mut case.1)).collect()
            }
            Self::Phi { incoming } => incoming.iter_mut().map(|edge| &mut edge.0).collect(),
            _ => smallvec![],
        }
    }

    pub fn as_call(&self) -> Option<&Call<V>> {
        match self {
            Self::Call(call) => Some(call),
            _ => None,
        }
    }

    /// What the called intrinsic does, if this calls one that is in the table.
    pub fn intrinsic(&self) -> Option<intrinsics::Kind> {
        Some(self.as_call()?.callee.intrinsic()?.kind)
    }

    /// The pointer and the manner of a load, store or atomic operation.
    pub fn access(&self) -> Option<(&V, &Access)> {
        match self {
            Self::Load { pointer, access }
            | Self::Store { pointer, access, .. }
            | Self::AtomicRmw { pointer, access, .. }
            | Self::CmpXchg { pointer, access, .. } => Some((pointer, access)),
            _ => None,
        }
    }

    /// LLVM's name for the instruction.
    pub fn opcode(&self) -> &'static str {
        match self {
            Self::Binary { op, .. } => op.keyword(),
            Self::FloatBinary { op, .. } => op.keyword(),
            Self::FloatNeg { .. } => "fneg",
            Self::IntCompare { .. } => "icmp",
            Self::FloatCompare { .. } => "fcmp",
            Self::Cast { op, .. } => op.keyword(),
            Self::Select { .. } => "select",
            Self::Freeze { .. } => "freeze",
            Self::Gep { .. } => "getelementptr",
            Self::ExtractElement { .. } => "extractelement",
            Self::InsertElement { .. } => "insertelement",
            Self::Shuffle { .. } => "shufflevector",
            Self::ExtractValue { .. } => "extractvalue",
            Self::InsertValue { .. } => "insertvalue",
            Self::Phi { .. } => "phi",
            Self::Alloca { .. } => "alloca",
            Self::Load { .. } => "load",
            Self::Store { .. } => "store",
            Self::AtomicRmw { .. } => "atomicrmw",
            Self::CmpXchg { .. } => "cmpxchg",
            Self::Fence(_) => "fence",
            Self::Call(_) => "call",
            Self::VaArg { .. } => "va_arg",
            Self::Return { .. } => "ret",
            Self::Jump { .. } | Self::Branch { .. } => "br",
            Self::Switch { .. } => "switch",
            Self::Unreachable => "unreachable",
        }
    }
}
