//! What instructions cost on a GPU, roughly, and which are safe to run where they did not.

use veriptx_ir::intrinsics::Kind;
use veriptx_ir::{BinaryOp, CastOp, FloatOp, Function, Inst, Op};

/// In machine instructions.
pub fn of(function: &Function, inst: Inst) -> usize {
    let op = &function[inst].op;
    match (op, op.intrinsic()) {
        (Op::Phi { .. } | Op::Jump { .. } | Op::Alloca { .. } | Op::Freeze { .. } | Op::Return { .. }, _)
        | (Op::ExtractValue { .. } | Op::InsertValue { .. } | Op::Unreachable, _)
        | (Op::Cast { op: CastOp::Bitcast | CastOp::Trunc | CastOp::PtrToInt | CastOp::IntToPtr, .. }, _)
        | (
            _,
            Some(Kind::LifetimeStart | Kind::LifetimeEnd | Kind::Assume | Kind::Annotation | Kind::Expect),
        ) => 0,
        (Op::Gep { indices, .. }, _) => {
            indices.iter().filter(|&&index| function.as_int(index).is_none()).count()
        }
        (Op::Binary { op, rhs, .. }, _) if op.is_division() => function.as_int(*rhs).map_or(16, |_| 3),
        (Op::FloatBinary { op: FloatOp::Div | FloatOp::Rem, .. }, _) => 8,
        (Op::Call(call), Some(Kind::Pure))
            if call.callee.name().is_some_and(|it| it.contains("sqrt") || it.contains("div")) =>
        {
            8
        }
        _ => 1,
    }
}

pub fn size_of(function: &Function, insts: impl IntoIterator<Item = Inst>) -> usize {
    insts.into_iter().map(|inst| of(function, inst)).sum()
}

/// Whether `inst` is a function of its operands. It may still have undefined behaviour.
pub fn is_pure(function: &Function, inst: Inst) -> bool {
    let op = &function[inst].op;
    match op {
        Op::Call(_) => matches!(op.intrinsic(), Some(Kind::Integer(_) | Kind::Pure | Kind::Register(_))),
        Op::Phi { .. } | Op::Alloca { .. } | Op::Fence(_) | Op::VaArg { .. } | Op::Freeze { .. } => false,
        _ => op.access().is_none() && !op.is_terminator(),
    }
}

/// Whether `inst` has no effect and no undefined behaviour, whatever its operands are.
pub fn is_speculatable(function: &Function, inst: Inst) -> bool {
    let data = &function[inst];
    let is_safe = match &data.op {
        Op::Binary { op, rhs, .. } if op.is_division() => {
            let is_signed = matches!(op, BinaryOp::SDiv | BinaryOp::SRem);
            function
                .as_int(*rhs)
                .is_some_and(|divisor| !(divisor.is_zero() || (is_signed && divisor.is_ones())))
        }
        // A special register is never poison.
        Op::Call(call) => {
            let mut sets = call.attributes.params.iter().chain([&call.attributes.result]);
            call.args.is_empty() || !sets.any(|set| set.has("noundef"))
        }
        _ => true,
    };
    let is_plain =
        data.metadata.0.iter().all(|(kind, _)| ["dbg", "fpmath", "range", "prof"].contains(&kind.as_str()));
    is_safe && is_plain && (is_pure(function, inst) || matches!(data.op, Op::Freeze { .. }))
}
