//! Which values the validator takes to be possibly `undef`, so that passes propose only what it can prove.

use std::cell::OnceCell;

use cranelift_entity::EntitySet;
use veriptx_ir::{Function, Inst, Module, Value};

/// Worked out at the first question.
pub struct Undefs<'f> {
    module: &'f Module,
    function: &'f Function,
    insts: OnceCell<EntitySet<Inst>>,
}

impl<'f> Undefs<'f> {
    pub fn new(module: &'f Module, function: &'f Function) -> Self {
        Self { module, function, insts: OnceCell::new() }
    }

    fn insts(&self) -> &EntitySet<Inst> {
        self.insts.get_or_init(|| veriptx_verify::may_be_undef(self.module, self.function, &[]))
    }

    /// Of a value that was made since, it is only known that it has no `undef` if no other has.
    pub fn may_be(&self, value: Value) -> bool {
        match value {
            Value::Inst(inst) if self.function.owns(value) => self.insts().contains(inst),
            Value::Inst(_) => self.insts().keys().any(|inst| self.insts().contains(inst)),
            Value::Const(constant) => self.function.owns(value) && self.function[constant].has_undef(),
            Value::Param(_) => false,
        }
    }

    /// Whether an operand of `inst` may share an `undef` with an earlier one. The validator then knows nothing of it.
    pub fn is_resampled(&self, inst: Inst, position: usize) -> bool {
        let operands = self.function[inst].op.operands();
        let is_computed = |value: &&&Value| value.as_inst().is_some();
        operands[..position].iter().filter(is_computed).any(|&&earlier| {
            is_computed(&&operands[position]) && self.may_be(earlier) && self.may_be(*operands[position])
        })
    }
}
