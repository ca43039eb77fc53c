//! Keeps a location in a register across a loop: one load before it, and one store at each exit.
//!
//! A store that every iteration makes, with no event round it, gives the thread the location for the whole loop.
//! So the stores at the exits invent nothing.

use veriptx_ir::ssa::Registers;
use veriptx_ir::{Function, Inst, Op, Type, Value};

use super::licm::Motion;
use crate::passes::builder::Builder;
use crate::passes::graph::{self, last_of};
use crate::rewrite::{self, Edit, Proposal};

impl Motion<'_> {
    /// The loads and stores of the loop that are to just the bytes of `store`, as the same type.
    pub fn twins_of(&self, store: Inst) -> Vec<Inst> {
        let function = self.clobbers.function;
        let place = |inst: Inst| match function[inst].op {
            Op::Store { value, pointer, access } => {
                access.is_plain().then(|| (pointer, function.type_of(value)))
            }
            Op::Load { pointer, access } => access.is_plain().then(|| (pointer, &function[inst].ty)),
            _ => None,
        };
        self.accesses.iter().copied().filter(|&inst| place(inst) == place(store)).collect()
    }

    /// The other instructions of the loop that may touch the bytes of `store`.
    pub fn rivals_of(&self, store: Inst) -> Vec<Inst> {
        let twins = self.twins_of(store);
        let readers = self
            .accesses
            .iter()
            .copied()
            .filter(|&it| self.clobbers.may_read(it, store) && !self.is_tested(it, store));
        self.clobbers_of(store).chain(readers).filter(|inst| !twins.contains(inst)).collect()
    }

    /// Whether all but aliasing allows the place of `store` to be kept in a register.
    pub fn is_promotable(&self, store: Inst) -> bool {
        let function = self.clobbers.function;
        let Op::Store { value, pointer, .. } = function[store].op else { return false };
        let is_scalar = match function.type_of(value) {
            Type::Int(width) => width.is_multiple_of(8) && *width <= 64,
            ty => matches!(ty, Type::Float(_) | Type::Ptr(_)),
        };
        if !(is_scalar && self.is_fixed(pointer) && self.sure.contains(store)) {
            return false;
        }
        let twins = self.twins_of(store);
        let mut loads = twins.iter().filter(|&&it| matches!(function[it].op, Op::Load { .. })).peekable();
        let moved =
            |&it: &Inst| if let Op::Store { value, .. } = function[it].op { value } else { it.into() };
        (loads.peek().is_none() || loads.any(|&load| self.sure.contains(load)))
            && !twins.iter().map(moved).any(|value| self.clobbers.undefs.may_be(value))
            && !self.accesses.iter().any(|&inst| self.clobbers.aliasing.footprint(inst).is_event)
            && self.it.exits().into_iter().all(|exit| self.it.owns_exit(exit))
    }
}

pub(super) fn promote(motion: &Motion<'_>, function: &mut Function, proposal: &mut Proposal) {
    let context = motion.context;
    let mut done = Vec::new();
    for &store in motion.accesses.iter().filter(|&&inst| motion.is_promotable(inst)) {
        if done.contains(&store) {
            continue;
        }
        if let Some(&rival) = motion.rivals_of(store).first() {
            let place = || context.place_of(function, rival);
            proposal.keep(context, store, || format!("in its loop: {} may touch what it writes", place()));
        } else if proposal.may(context, "promoted", store) {
            let twins = motion.twins_of(store);
            if keep_in_register(motion, function, store, &twins).is_none() {
                return proposal.made.clear();
            }
            proposal.hints.needs_invariants(motion.it.header);
            done.extend(twins);
        }
    }
    if !done.is_empty() {
        graph::remove_unused(context, function);
    }
}

fn keep_in_register(motion: &Motion<'_>, function: &mut Function, store: Inst, twins: &[Inst]) -> Option<()> {
    let Op::Store { value, pointer, access } = function[store].op else { return None };
    let (ty, mut registers) = (function.type_of(value).clone(), Registers::default());
    let register = registers.declare_typed(ty.clone(), None);
    let mut builder = Builder::new(function, last_of(function, motion.preheader));
    let first = builder.insert(Op::Load { pointer, access }, ty);
    registers.write(builder.function, motion.preheader, register, first.into());
    let mut loaded: Vec<(Value, Value)> = Vec::new();
    for &inst in twins {
        let block = motion.parents[inst]?;
        if let Op::Store { value, .. } = builder.function[inst].op {
            let value = loaded.iter().find(|it| it.0 == value).map_or(value, |it| it.1);
            registers.write(builder.function, block, register, value);
            builder.edits.push(Edit::Erase(inst));
        } else {
            let with = registers.read(builder.function, block, register);
            loaded.push((inst.into(), with));
            builder.edits.push(Edit::Replace { inst, with });
        }
    }
    for exit in motion.it.exits() {
        builder.before = builder.function[exit].insts[builder.function.phis(exit).count()];
        let value = registers.read(builder.function, exit, register);
        builder.insert(Op::Store { value, pointer, access }, Type::Void);
    }
    let edits = builder.edits;
    rewrite::edit(function, &edits);
    registers.resolve(function).map(drop)
}
