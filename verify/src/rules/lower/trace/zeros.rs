//! How many low bits of an address are plainly zero, however long the chain of offsets that gives it.

use std::cell::RefCell;

use rustc_hash::FxHashMap;
use veriptx_ir::semantics::Domain;
use veriptx_ir::{BinaryOp, CastOp, Inst, Op, Value};

use super::Tracer;
use crate::term::{Operator, Term, Terms};

/// A parameter, and the zeros that its `align` promises.
pub(in crate::rules::lower) type Promise = Option<(Term, u32)>;

#[derive(Default)]
pub(in crate::rules::lower) struct Zeros {
    known: RefCell<FxHashMap<(Term, Promise), u32>>,
    /// Each of these pointers is poison unless the parameter that it is computed from keeps its promise.
    promises: FxHashMap<Inst, Promise>,
    /// The pointer that each unknown is a cast of. A cast keeps alignment.
    pub casts: FxHashMap<Term, Term>,
}

impl Zeros {
    pub fn of(&self, t: &Terms, term: Term, promise: Promise) -> u32 {
        let known = self.known.borrow().get(&(term, promise)).copied();
        known.unwrap_or_else(|| {
            let zeros = stacker::maybe_grow(64 << 10, 1 << 20, || self.count(t, term, promise));
            self.known.borrow_mut().insert((term, promise), zeros);
            zeros
        })
    }

    fn count(&self, t: &Terms, term: Term, promise: Promise) -> u32 {
        let node = t.node(term);
        let of = |index: usize| self.of(t, node.operands()[index], promise);
        let zeros = match (node.operator, promise) {
            (_, Some((param, zeros))) if param == term => zeros,
            (Operator::Const(_), _) => t.value(term).map_or(0, |it| it.trailing_zeros()),
            (Operator::Binary(BinaryOp::Add | BinaryOp::Sub | BinaryOp::Or | BinaryOp::Xor), _) => {
                of(0).min(of(1))
            }
            (Operator::Binary(BinaryOp::And), _) => of(0).max(of(1)),
            (Operator::Binary(BinaryOp::Mul), _) => of(0) + of(1),
            (Operator::SignExtend, _) => of(0),
            (Operator::Extract(low), _) => of(0).saturating_sub(low),
            (Operator::Concat, _) if of(1) == t.width(node.operands()[1]) => of(1) + of(0),
            (Operator::Concat, _) => of(1),
            _ => self.casts.get(&term).map_or(0, |&pointer| self.of(t, pointer, promise)),
        };
        zeros.min(node.width)
    }
}

impl Tracer<'_> {
    fn promise(&self, pointer: Value) -> Promise {
        match (pointer, self.trace.lanes(pointer)) {
            (Value::Param(index), [lane]) => {
                let attributes = self.function.attributes.param(index as usize);
                let align = attributes.int("align").filter(|_| attributes.typed("byval").is_none())?;
                Some((lane.bits, align.trailing_zeros()))
            }
            (Value::Inst(inst), _) => *self.trace.zeros.promises.get(&inst)?,
            _ => None,
        }
    }

    pub(super) fn pass_promise_on(&mut self, inst: Inst) {
        if let Op::Gep { base: from, .. }
        | Op::Cast { op: CastOp::AddrSpaceCast | CastOp::Bitcast, value: from } = self.function[inst].op
            && let promise @ Some(_) = self.promise(from)
        {
            self.trace.zeros.promises.insert(inst, promise);
        }
    }

    /// The zeros of `address`, which the source's `pointer` is, where an access to it is defined.
    pub(super) fn zeros_of(&self, pointer: Value, address: Term) -> u32 {
        if self.is_source() { self.trace.zeros.of(self.t, address, self.promise(pointer)) } else { 0 }
    }
}
