//! What the rewrites of one round have claimed, so that any subset of them can be applied.

use cranelift_entity::{EntitySet, SecondaryMap};
use veriptx_ir::{Function, Inst, Value};

use crate::analysis::uses::operand_insts;

#[derive(Default)]
pub(super) struct Ledger {
    /// A rewrite adds its new uses and takes none away, since it may be dropped.
    uses: SecondaryMap<Inst, usize>,
    relied_on: EntitySet<Inst>,
    withdrawn: EntitySet<Inst>,
}

impl Ledger {
    /// Counts the uses among `insts`, which have operands before users, and returns those that nothing needs.
    pub fn open(
        function: &Function,
        insts: &[Inst],
        is_removable: impl Fn(Inst) -> bool,
    ) -> (Self, Vec<Inst>) {
        let (mut ledger, mut unused) = (Self::default(), Vec::new());
        insts.iter().flat_map(|&inst| operand_insts(function, inst)).for_each(|used| ledger.uses[used] += 1);
        for &inst in insts.iter().rev() {
            if ledger.uses[inst] == 0 && is_removable(inst) {
                operand_insts(function, inst).for_each(|used| ledger.uses[used] -= 1);
                ledger.withdraw(inst);
                unused.push(inst);
            }
        }
        (ledger, unused)
    }

    pub fn uses(&self, inst: Inst) -> usize {
        self.uses[inst]
    }

    /// Notes that a rewrite uses all bits of `value`.
    pub fn rely_on(&mut self, value: Value) {
        if let Value::Inst(inst) = value {
            self.uses[inst] += 1;
            self.relied_on.insert(inst);
        }
    }

    pub fn is_relied_on(&self, inst: Inst) -> bool {
        self.relied_on.contains(inst)
    }

    /// Notes that a rewrite erases `inst`, or changes some of its bits.
    pub fn withdraw(&mut self, inst: Inst) {
        self.withdrawn.insert(inst);
    }

    pub fn is_available(&self, value: Value) -> bool {
        value.as_inst().is_none_or(|inst| !self.withdrawn.contains(inst))
    }
}
