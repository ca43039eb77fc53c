//! A fault of ptxas 12: a store of the low bits of a register that it takes for a float converts the number.

use rustc_hash::FxHashSet;
use veriptx_ir::ssa::Register;

#[derive(Default)]
pub(super) struct Floats {
    /// Whether the instruction in hand gives a float.
    is_writing: bool,
    /// Those that one has written, or that are declared so.
    pub registers: FxHashSet<Register>,
    pub ranges: FxHashSet<usize>,
    pub stored_in_part: FxHashSet<Register>,
}

impl Floats {
    pub fn start_instruction(&mut self, mnemonic: &str) {
        let is_type = |word: &&str| {
            word.trim_start_matches(['b', 'f', 's', 't', 'u']).starts_with(['1', '3', '6', '8'])
        };
        // The result's type comes first.
        let result = mnemonic.split('.').skip(1).find(is_type);
        self.is_writing = result.is_some_and(|it| it.contains('f'));
    }

    pub fn note_write(&mut self, register: Register) {
        self.registers.extend(self.is_writing.then_some(register));
    }

    pub fn is_one_stored_in_part(&self) -> bool {
        !self.registers.is_disjoint(&self.stored_in_part)
    }
}
