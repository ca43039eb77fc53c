//! Who uses each instruction, and which instructions exist only for their users.

use cranelift_entity::SecondaryMap;
use smallvec::SmallVec;
use veriptx_ir::analysis::{Cfg, ModuleEffects, Region};
use veriptx_ir::intrinsics::Kind;
use veriptx_ir::{Function, Inst, Module, Op};

/// The instructions that can run, each after its operands, phis aside.
pub fn reachable_insts(function: &Function, cfg: &Cfg) -> impl DoubleEndedIterator<Item = Inst> {
    cfg.reverse_postorder().iter().flat_map(|&block| function[block].insts.iter().copied())
}

/// The operands of `inst` that are instructions, once for each use.
pub fn operand_insts(function: &Function, inst: Inst) -> impl Iterator<Item = Inst> {
    function[inst].op.operands().into_iter().filter_map(|operand| operand.as_inst())
}

/// Whether `inst` does nothing but give a value. Undefined behaviour may be removed, so it does not count.
pub fn is_removable(module: &Module, effects: &ModuleEffects, function: &Function, inst: Inst) -> bool {
    let op = &function[inst].op;
    match (op, op.intrinsic()) {
        (Op::Store { .. }, _) | (_, Some(Kind::Memcpy | Kind::Memmove | Kind::Memset)) => false,
        (_, Some(Kind::LifetimeStart | Kind::LifetimeEnd | Kind::Assume | Kind::Annotation)) => false,
        _ if op.is_terminator() => false,
        _ => {
            let effects = effects.of(module, function, inst);
            !effects.is_event && effects.changes == Region::Nothing
        }
    }
}

/// The users that can run, listed once for each use.
pub struct Users(SecondaryMap<Inst, SmallVec<[Inst; 4]>>);

impl Users {
    pub fn new(function: &Function, cfg: &Cfg) -> Self {
        let mut users = Self(SecondaryMap::new());
        for user in reachable_insts(function, cfg) {
            operand_insts(function, user).for_each(|operand| users.0[operand].push(user));
        }
        users
    }

    pub fn of(&self, inst: Inst) -> &[Inst] {
        &self.0[inst]
    }
}
