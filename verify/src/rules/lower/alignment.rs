//! The alignment that an access has because another one near it does.
//!
//! An access that is less aligned than it says is undefined. With no event between two, each runs if the other does, so
//! what one says of a pointer holds of the other's, at a constant distance from it.

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};
use veriptx_ir::intrinsics::Kind;
use veriptx_ir::{CastOp, DataLayout, Function, GepStep, Inst, Op, Type, Value};

/// No access needs more, and a cast between state spaces keeps this much.
const MAX_ALIGN: u64 = 16;
const MAX_STEPS: usize = 8;

/// Each pointer that an instruction accesses, and the alignment that it is sure to have if that runs.
type Accesses = SmallVec<[(Value, u64); 2]>;

/// For the plain accesses of one function, and its copies and fills.
#[derive(Default)]
pub struct Alignments(FxHashMap<(Inst, Value), u64>);

impl Alignments {
    pub fn new(layout: &DataLayout, function: &Function) -> Self {
        let mut this = Self::default();
        for &block in &function.layout {
            let mut run = Vec::new();
            // The terminator ends the last run.
            for &inst in &function[block].insts {
                match accesses(layout, function, inst) {
                    Some(accesses) => run.extend(accesses.into_iter().map(|(pointer, align)| {
                        (inst, pointer, align.min(MAX_ALIGN), base_and_offset(layout, function, pointer))
                    })),
                    None => this.share(&std::mem::take(&mut run)),
                }
            }
        }
        this
    }

    /// A power of two that divides `pointer` where `inst` accesses it, given that `stated` does.
    pub fn of(&self, inst: Inst, pointer: Value, stated: u64) -> u64 {
        self.0.get(&(inst, pointer)).map_or(stated, |&align| align.max(stated))
    }

    fn share(&mut self, run: &[(Inst, Value, u64, (Value, u64))]) {
        let mut best = FxHashMap::<Value, (u64, u64)>::default();
        for &(_, _, align, (base, offset)) in run {
            best.entry(base).and_modify(|it| *it = (align, offset).max(*it)).or_insert((align, offset));
        }
        for &(inst, pointer, own, (base, offset)) in run {
            let (align, anchor) = best[&base];
            let align = 1 << (align | offset.wrapping_sub(anchor)).trailing_zeros();
            self.0.extend((align > own).then_some(((inst, pointer), align)));
        }
    }
}

/// `None` if control might not get past `inst`.
fn accesses(layout: &DataLayout, function: &Function, inst: Inst) -> Option<Accesses> {
    let (op, ty) = (&function[inst].op, &function[inst].ty);
    let promise = |align, is_empty| if is_empty { 1 } else { align };
    Some(match (op, op.intrinsic()) {
        (&Op::Load { pointer, access }, _) if access.is_plain() => {
            smallvec![(pointer, promise(access.align, layout.store_size(ty) == 0))]
        }
        (&Op::Store { value, pointer, access }, _) if access.is_plain() => {
            smallvec![(pointer, promise(access.align, layout.store_size(function.type_of(value)) == 0))]
        }
        (Op::Call(call), Some(kind @ (Kind::Memset | Kind::Memcpy | Kind::Memmove))) => {
            let &[_, _, size, volatile] = &call.args[..] else { return None };
            function.as_int(volatile).filter(|it| it.is_zero())?;
            let may_be_empty = function.as_int(size).is_none_or(|it| it.is_zero());
            let access = |index: usize| {
                (
                    call.args[index],
                    promise(call.attributes.param(index).int("align").unwrap_or(1), may_be_empty),
                )
            };
            (0..if kind == Kind::Memset { 1 } else { 2 }).map(access).collect()
        }
        (_, Some(Kind::Integer(_) | Kind::Pure | Kind::Register(_) | Kind::Annotation)) => Accesses::new(),
        (Op::Call(_) | Op::Fence(_) | Op::VaArg { .. }, _) => return None,
        _ if op.is_terminator() || op.access().is_some() => return None,
        _ => Accesses::new(),
    })
}

/// `pointer` as another and a number of bytes, of which only the low bits count.
fn base_and_offset(layout: &DataLayout, function: &Function, pointer: Value) -> (Value, u64) {
    let step = |&(pointer, offset): &(Value, u64)| match *function.definition(pointer)? {
        Op::Cast { op: CastOp::AddrSpaceCast, value } => Some((value, offset)),
        Op::Gep { ref element, base, ref indices } if matches!(function.type_of(base), Type::Ptr(_)) => {
            let counts = indices.iter().map(|&it| function.as_int(it)?.sresize(64).to_u64());
            let counts: Vec<u64> = counts.collect::<Option<_>>()?;
            let steps = layout.gep_steps(element, counts.iter().copied().map(Some))?;
            let bytes = steps.into_iter().zip(counts).map(|(step, count)| match step {
                GepStep::Field(bytes) => bytes,
                GepStep::Scaled(stride) => stride.wrapping_mul(count),
            });
            Some((base, bytes.fold(offset, u64::wrapping_add)))
        }
        _ => None,
    };
    std::iter::successors(Some((pointer, 0)), step).take(MAX_STEPS).last().unwrap_or((pointer, 0))
}
