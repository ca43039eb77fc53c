//! A fault of ptxas 12 and 13.0: a register that it takes for a float is converted to an integer where it is an address or
//! the count of a 64-bit shift, or where only its low bits are stored.

use rustc_hash::FxHashSet;
use veriptx_ir::ssa::Register;

use super::{Binding, Body};
use crate::ptx::syntax::Operand;
use crate::ptx::types::Scalar;

#[derive(Default)]
pub(super) struct Floats {
    /// Whether the instruction in hand gives a float.
    pub is_writing: bool,
    /// Those that one has written, or that are declared so.
    pub registers: FxHashSet<Register>,
    pub ranges: FxHashSet<usize>,
    pub used_as_bits: FxHashSet<Register>,
}

impl Floats {
    pub fn start_instruction(&mut self, mnemonic: &str) {
        let is_type = |word: &&str| {
            word.starts_with(['b', 'f', 's', 't', 'u'])
                && word.trim_start_matches(['b', 'f', 's', 't', 'u']).starts_with(['1', '3', '6', '8'])
        };
        // The result's type comes first.
        let result = mnemonic.split('.').skip(1).find(is_type);
        self.is_writing = result.is_some_and(|it| it.contains('f'));
    }

    pub fn note_write(&mut self, register: Register) {
        self.registers.extend(self.is_writing.then_some(register));
    }

    pub fn may_one_be_converted(&self) -> bool {
        !self.registers.is_disjoint(&self.used_as_bits)
    }
}

impl Body<'_> {
    /// Notes the registers that an instruction takes for addresses or counts, and those of which it stores a part.
    pub(super) fn note_bits(&mut self, mnemonic: &str, operands: &[Operand]) {
        let is_wide_shift =
            matches!(mnemonic.split_once('.'), Some(("shl" | "shr", ty)) if ty.ends_with("64"));
        for (position, operand) in operands.iter().enumerate() {
            let base = match operand {
                Operand::Name(name) | Operand::Displaced(name, _) if is_wide_shift && position == 2 => {
                    self.binding(name)
                }
                Operand::Address(Some(name), _) => self.binding(name),
                Operand::Coordinates(parts) => parts.first().and_then(|it| self.binding_of(it)),
                _ => None,
            };
            if let Some(Binding::Register(register)) = base {
                self.floats.used_as_bits.insert(register);
            }
        }
        let data = match mnemonic.split('.').next() {
            Some("st") => operands.get(1),
            Some("sust") => operands.last(),
            _ => None,
        };
        if let Some((data, ty)) = data.and_then(|it| Some((it, mnemonic.split('.').find_map(Scalar::named)?)))
        {
            self.note_stored(data, ty);
        }
    }
}
