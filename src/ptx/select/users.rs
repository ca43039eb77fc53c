//! The instructions that use each value.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use veriptx_ir::{Function, Inst, Value};

pub struct Users(FxHashMap<Value, SmallVec<[Inst; 2]>>);

impl Users {
    pub fn new(function: &Function, insts: impl Iterator<Item = Inst>) -> Self {
        let mut users: FxHashMap<_, SmallVec<_>> = FxHashMap::default();
        for inst in insts {
            for &operand in function[inst].op.operands() {
                users.entry(operand).or_default().push(inst);
            }
        }
        Self(users)
    }

    /// One for each use.
    pub fn of(&self, value: Value) -> &[Inst] {
        self.0.get(&value).map_or(&[], |users| users)
    }
}
