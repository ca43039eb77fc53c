//! Where a `.param` behaves as a variable does.
//!
//! ptxas gathers the stores to an argument when it meets the call. So they have to be in the call's block, serve no other
//! call, and write no byte twice. Of a result, only stores to the same bytes take one another's place. Stores
//! to parts of one word are joined only in straight code. What a call gives is there only in the straight code after it.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use veriptx_ir::ssa::Register;
use veriptx_ir::{AddrSpace, Block, Value};

use super::{Binding, Body, Object};
use crate::ptx::syntax::Operand;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Slot {
    Scalar(Register),
    Array(Value),
}

#[derive(Default)]
pub(super) struct Stores {
    /// The end of each, by its start.
    bytes: BTreeMap<u64, u64>,
    blocks: Vec<Block>,
    is_spent: bool,
}

#[derive(Default)]
pub(super) struct Passing {
    stores: FxHashMap<Slot, Stores>,
    /// Those with a store to a part of a word, which no call or `ret` has taken yet.
    unjoined: FxHashSet<Slot>,
    /// The arguments that are written, and that no call has taken yet.
    unpassed: FxHashSet<Slot>,
    /// The result of the latest call, while it can be read.
    fresh: Option<Slot>,
}

/// Instructions that ptxas never expands into a branch or a call.
pub(super) const STRAIGHT: &[&str] = &[
    "add", "and", "bfe", "bfi", "cvt", "cvta", "fma", "ld", "mov", "mul", "neg", "not", "or", "prmt", "selp",
    "setp", "shf", "shl", "shr", "st", "sub", "xor",
];

fn slot_of(binding: Option<&Binding>) -> Option<Slot> {
    match *binding? {
        Binding::Param { register, input: None } => Some(Slot::Scalar(register)),
        Binding::Memory(Object { pointer: pointer @ Value::Inst(_), space: AddrSpace::PARAM, .. }) => {
            Some(Slot::Array(pointer))
        }
        _ => None,
    }
}

impl Body<'_> {
    fn slot_at(&mut self, address: &Operand) -> Option<(Slot, u64)> {
        let (name, offset) = match *address {
            Operand::Address(Some(name), offset) => (name, offset),
            Operand::Indexed(name, index) => (name, self.element_offset(name, index).unwrap_or(0)),
            _ => return None,
        };
        Some((slot_of(self.binding(name).as_ref())?, offset))
    }

    pub fn note_param_load(&mut self, address: &Operand) {
        if self.slot_at(address).is_some_and(|it| Some(it.0) != self.passing.fresh) {
            self.doubt("a read of a `.param` that is not the result of the call just before it");
        }
    }

    /// Notes an `st.param` of `len` bytes.
    pub fn note_param_store(&mut self, address: &Operand, len: u64) {
        let Some((slot, offset)) = self.slot_at(address) else { return };
        let (start, end, block) = (offset, offset.saturating_add(len), self.code.block());
        let (is_result, stores) =
            (slot_of(self.result.as_ref()) == Some(slot), self.passing.stores.entry(slot).or_default());
        let before = stores.bytes.range(..end).next_back().filter(|(_, its_end)| **its_end > start);
        let is_plain = !stores.is_spent && before.is_none_or(|it| is_result && it == (&start, &end));
        stores.bytes.insert(start, end);
        stores.blocks.push(block);
        self.passing.unjoined.extend((len < 4).then_some(slot));
        self.passing.unpassed.extend((!is_result).then_some(slot));
        if !is_plain {
            self.doubt("a `.param` that is written twice");
        }
    }

    /// Notes a label, or an instruction that is guarded or is not [`STRAIGHT`].
    pub(super) fn note_break(&mut self, returns: bool) {
        self.passing.fresh = None;
        let result = slot_of(self.result.as_ref()).filter(|_| returns);
        if self.passing.unjoined.drain().any(|slot| Some(slot) != result) {
            self.doubt(
                "a store to a part of a `.param`'s word that does not lead straight to its call or `ret`",
            );
        }
    }

    /// Notes the end of a call with these `operands`.
    pub(super) fn note_call(&mut self, operands: &[Operand], is_guarded: bool) {
        if let ([Operand::List(results), ..], false) = (operands, is_guarded) {
            self.passing.fresh = results.first().and_then(|it| slot_of(self.binding_of(it).as_ref()));
        }
        if self.passing.unpassed.drain().next().is_some() {
            self.doubt("an argument that is written before another call");
        }
    }

    /// Notes that a call takes `operand`, as an argument or for its result.
    pub(super) fn note_passed(&mut self, operand: &Operand) {
        let Some(slot) = slot_of(self.binding_of(operand).as_ref()) else { return };
        self.passing.unjoined.remove(&slot);
        self.passing.unpassed.remove(&slot);
        let (block, stores) = (self.code.block(), self.passing.stores.entry(slot).or_default());
        if std::mem::replace(&mut stores.is_spent, true) || stores.blocks.iter().any(|&it| it != block) {
            self.doubt("a `.param` that serves two calls, or is written in another block than its call");
        }
    }
}
