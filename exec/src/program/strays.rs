//! Says where a pointer would point, had `inbounds` not made it poison, so that a fault can name the object.

use veriptx_ir::{BinaryOp, CastOp, GepStep};

use super::{Code, IntegerKind, Operation};
use crate::cell::Cell;
use crate::register::Register;

/// How many operations an address is followed back through.
const MAX_DEPTH: u32 = 8;

impl Code {
    /// The bits that `register` would have in `lane`, if operation `at` were reached with no flags on the way.
    pub fn stray_address<const N: usize>(
        &self,
        at: usize,
        registers: &[Register<N>],
        lane: usize,
        register: u32,
    ) -> Option<u64> {
        self.without_flags(at, &|it| registers[it as usize].get(lane), register, MAX_DEPTH)
    }

    fn without_flags(&self, at: usize, get: &dyn Fn(u32) -> Cell, register: u32, depth: u32) -> Option<u64> {
        if get(register).is_defined() {
            return Some(get(register).bits);
        }
        let (at, op) =
            self.operations[..at].iter().enumerate().rev().find_map(|(at, operation)| match operation {
                Operation::Integer(op) if op.to.first == register && op.to.width == 64 => Some((at, op)),
                _ => None,
            })?;
        let base = self.without_flags(at, get, op.args[0].first, depth.checked_sub(1)?)?;
        let last = op.args[op.args.len() - 1];
        let step = |size: u64| {
            let (index, spare) =
                (Some(get(last.first)).filter(|it| it.is_defined())?.bits, 64u32.checked_sub(last.width)?);
            Some(base.wrapping_add((((index << spare) as i64 >> spare) as u64).wrapping_mul(size)))
        };
        match &op.kind {
            IntegerKind::Cast(CastOp::ZExt | CastOp::Trunc) => Some(base),
            IntegerKind::Binary(BinaryOp::Add) if op.flags.is_empty() => step(1),
            IntegerKind::Gep(steps, _) => match steps[..] {
                [GepStep::Scaled(size)] => step(size),
                _ => None,
            },
            _ => None,
        }
    }
}
