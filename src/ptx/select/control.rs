//! Branches and phis.
//!
//! Each predecessor writes a phi's *inbox* before it branches, whichever way it goes, so no edge is split. That
//! could only do harm where the phi is still live, which is in a block that the phi dominates. The header of a
//! loop therefore copies its inboxes to other registers, and any other block uses them as they are. Most of
//! the copies go again when the code is finished.

use rustc_hash::{FxHashMap, FxHashSet};
use veriptx_ir::analysis::Cycles;
use veriptx_ir::{BinaryOp, Bits, Block, Function, Inst, IntPredicate, Metadata, Op, Value};

use super::Selector;
use crate::analysis::cost;
use crate::ptx::code::{Class, Code, Label, List, Operand, Sign, Style};
use crate::ptx::error::Result;
use crate::ptx::lower::{Address, Lanes};

/// The most cases that are tried one after another.
const MAX_CHAIN: usize = 4;
/// The most entries in a jump table, for each case.
const MAX_SPREAD: u128 = 4;

/// The longest loop that ptxas may unroll. Copies of a longer one save next to nothing, and fill the instruction cache.
const MAX_UNROLLABLE: usize = 200;

/// The cost of each loop, by its first entry.
pub(super) fn loop_sizes(function: &Function, cycles: &Cycles) -> FxHashMap<Block, usize> {
    let mut sizes = FxHashMap::default();
    for &block in function.layout.iter().filter(|&&block| cycles.innermost(block).is_some()) {
        let size = cost::size_of(function, function[block].insts.iter().copied());
        cycles.enclosing(block).for_each(|cycle| *sizes.entry(cycles[cycle].entries[0]).or_default() += size);
    }
    sizes
}

/// A value, extended as its register is, and where it leads.
type Case = (u128, Label);

impl Selector<'_> {
    pub(super) fn enter(&mut self, block: Block) {
        self.code.enter_block(self.positions[block]);
        self.code.claims.label(self.positions[block], block);
        self.is_in_header = self.latches(block).count() > 0;
        let is_long =
            self.is_in_header && self.loop_sizes.get(&block).is_some_and(|&size| size > MAX_UNROLLABLE);
        if is_long || self.latches(block).any(|latch| self.forbids_unrolling(latch)) {
            self.code.effect(".pragma \"nounroll\";".into(), &[], &[]);
        }
    }

    fn label(&self, block: Block) -> Label {
        Code::block_label(self.positions[block])
    }

    fn latches(&self, header: Block) -> impl Iterator<Item = Block> {
        self.cfg
            .predecessors(header)
            .iter()
            .copied()
            .filter(move |&block| self.dominators.dominates(header, block))
    }

    fn forbids_unrolling(&self, latch: Block) -> bool {
        let (module, function) = (self.symbols.module, self.function);
        let hints = function[latch]
            .insts
            .last()
            .and_then(|&branch| module.node(function[branch].metadata.get("llvm.loop")?));
        hints.into_iter().flat_map(|hints| hints.operands()).filter_map(|hint| module.node(hint)).any(
            |hint| {
                let mut operands = hint.operands();
                match operands.next().and_then(Metadata::as_text) {
                    Some("llvm.loop.unroll.disable") => true,
                    Some("llvm.loop.unroll.count") => {
                        operands.next().and_then(Metadata::as_int).is_some_and(Bits::is_one)
                    }
                    _ => false,
                }
            },
        )
    }

    pub(super) fn phi(&mut self, block: Block, inst: Inst) -> Lanes {
        let value = if self.is_in_header { Code::carried } else { Code::joined };
        let inboxes = self.inbox(inst);
        self.claim_phi(block, inst, &inboxes);
        if self.cycles.entered_at(block).is_some() {
            self.code.note_cyclic(&inboxes);
        }
        let lanes: Lanes = inboxes.into_iter().map(|inbox| value(&mut self.code, inbox)).collect();
        match self.common_space(inst.into()) {
            Some(space) => self.define_pointer(inst.into(), Address::new(space, lanes[0], 1)),
            None => lanes,
        }
    }

    fn inbox(&mut self, phi: Inst) -> Lanes {
        let classes: Vec<_> = self.classes(&self.function[phi].ty).collect();
        let fresh = || classes.into_iter().map(|class| self.code.register(class)).collect();
        self.inboxes.entry(phi).or_insert_with(fresh).clone()
    }

    fn fill_inboxes(&mut self, block: Block) -> Result<()> {
        let mut copies = Vec::new();
        for (phi, value) in self.outgoing.remove(&block).unwrap_or_default() {
            let lanes = match self.common_space(phi.into()) {
                Some(space) => [self.pointer_in(value, space)?].into(),
                None => self.lanes(value)?,
            };
            copies.extend(self.inbox(phi).into_iter().zip(lanes));
        }
        self.code.start_exit();
        copies.into_iter().for_each(|(inbox, value)| self.code.assign(inbox, value));
        Ok(())
    }

    /// Lists, for each block, the phis after it and the values that it gives them.
    pub(super) fn note_phis(&mut self) {
        for phi in self.cfg.reverse_postorder().iter().flat_map(|&block| self.function.phis(block)) {
            let Op::Phi { incoming } = &self.function[phi].op else { continue };
            let mut seen = FxHashSet::default();
            for &(block, value) in incoming.iter().filter(|(block, _)| seen.insert(*block)) {
                self.outgoing.entry(block).or_default().push((phi, value));
            }
        }
    }

    pub(super) fn terminator(&mut self, block: Block, op: &Op) -> Result<()> {
        self.fill_inboxes(block)?;
        match *op {
            Op::Return { value } => self.give_result(value)?,
            Op::Jump { target } => self.leave(self.label(target)),
            Op::Branch { condition, then, otherwise } => {
                self.branch(condition, self.label(then), self.label(otherwise))?
            }
            Op::Switch { value, default, ref cases } => self.switch(value, default, cases)?,
            // Running on into the next block would give ptxas an edge that is not there, and with it wrong ideas
            // of where threads meet again.
            _ => self.code.leave("exit;".into(), &[], &[]),
        }
        Ok(())
    }

    /// Ends a block.
    fn leave(&mut self, target: Label) {
        if !self.code.falls_into(target) {
            self.code.jump(target);
        }
    }

    fn branch(&mut self, condition: Value, then: Label, otherwise: Label) -> Result<()> {
        let (condition, when) = match self.function.definition(condition) {
            Some(&Op::Binary { op: BinaryOp::Xor, lhs, rhs })
                if self.function.as_int(rhs).is_some_and(Bits::is_one) =>
            {
                (lhs, false)
            }
            _ => (condition, true),
        };
        let condition = self.scalar(condition)?;
        // A back edge is the likelier one, so it should not take two branches.
        let is_swapped = self.code.falls_into(then) || self.code.is_behind(otherwise);
        let (when, taken, other) =
            if is_swapped { (!when, otherwise, then) } else { (when, then, otherwise) };
        self.code.branch(condition, when, taken);
        self.leave(other);
        Ok(())
    }

    fn switch(&mut self, value: Value, default: Block, cases: &[(Bits, Block)]) -> Result<()> {
        let (width, value) = (self.shape_of(value).width, self.scalar(value)?);
        let is_signed = self.code.is_extended(Sign::Signed, width, value)
            && !self.code.is_extended(Sign::Unsigned, width, value);
        let (sign, bits) =
            (if is_signed { Sign::Signed } else { Sign::Unsigned }, Class::fitting(width.max(32)).bits());
        let value = self.code.cast_int(sign, width, bits, value);
        let extended = |case: &Bits| if is_signed { case.sresize(bits).to_u128() } else { case.to_u128() };
        let mut cases: Vec<Case> =
            cases.iter().map(|(case, block)| (extended(case).unwrap_or(0), self.label(*block))).collect();
        cases.sort_by_key(|case| case.0);
        let default = self.label(default);
        if !self.dispatch(value, &cases, default) {
            self.leave(default);
        }
        Ok(())
    }

    /// Branches to the case that matches, by binary search down to a table or a few comparisons.
    /// Gives `false` if control runs on when none does.
    fn dispatch(&mut self, value: Operand, cases: &[Case], default: Label) -> bool {
        if cases.len() <= MAX_CHAIN {
            for &(case, target) in cases {
                let matches = self.compare_with(IntPredicate::Eq, value, case);
                self.code.branch(matches, true, target);
            }
            return false;
        }
        let (first, last) = (cases[0].0, cases[cases.len() - 1].0);
        if self.code.style == Style::Tuned && last - first < MAX_SPREAD * cases.len() as u128 {
            self.jump_table(value, first, last - first + 1, cases, default);
            return true;
        }
        let (low, high) = cases.split_at(cases.len() / 2);
        let (upper, is_high) = (self.code.label(), self.compare_with(IntPredicate::Uge, value, high[0].0));
        self.code.branch(is_high, true, upper);
        if !self.dispatch(value, low, default) {
            self.code.jump(default);
        }
        self.code.place(upper);
        self.dispatch(value, high, default)
    }

    fn jump_table(&mut self, value: Operand, first: u128, length: u128, cases: &[Case], default: Label) {
        let bias = self.code.constant(value.class(), first.wrapping_neg());
        let index = self.code.add(value, bias);
        let is_outside = self.compare_with(IntPredicate::Uge, index, length);
        self.code.branch(is_outside, true, default);
        let mut targets = vec![default; length as usize];
        cases.iter().for_each(|&(case, target)| targets[(case - first) as usize] = target);
        let index = self.code.resize(index, Class::B32);
        let (index, table) = (self.code.in_register(index), self.code.label());
        let text = format!("{table}: .branchtargets {};\n\tbrx.idx {index}, {table};", List(&targets));
        self.code.leave(text, &targets, &[index]);
    }

    fn compare_with(&mut self, predicate: IntPredicate, value: Operand, constant: u128) -> Operand {
        let constant = self.code.constant(value.class(), constant);
        self.code.compare(predicate, value.bits(), value, constant)
    }
}
