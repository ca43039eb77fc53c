//! `--fp-contract=fast`.

use veriptx_ir::{Flags, FloatOp, Module, Op};

/// Gives every `fmul`, `fadd` and `fsub` the `contract` flag. That changes what the program means, as linking does.
pub fn allow_contraction(module: &mut Module) {
    for function in module.functions.values_mut() {
        for inst in function.insts().collect::<Vec<_>>() {
            let data = &mut function[inst];
            if matches!(data.op, Op::FloatBinary { op: FloatOp::Add | FloatOp::Sub | FloatOp::Mul, .. }) {
                data.flags = data.flags | Flags::CONTRACT;
            }
        }
    }
}
