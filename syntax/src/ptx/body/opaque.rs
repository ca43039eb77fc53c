//! Instructions that the reader does not know, for a proof that matches them by their text.
//!
//! Each is an event that is given all its operands. By PTX's convention it writes only the first.

use veriptx_ir::ssa::Register;
use veriptx_ir::{Type, Value};

use super::{Binding, Body};
use crate::ptx::Result;
use crate::ptx::syntax::{Literal, Operand};
use crate::ptx::types::Scalar;

/// The instructions that are known not to read their first operand, and those known not to write it.
const OVERWRITING: &[&str] = &[
    "ld",
    "ldmatrix",
    "mma",
    "cvt",
    "createpolicy",
    "atom",
    "mbarrier",
    "tex",
    "tld4",
    "txq",
    "suld",
    "suq",
    "tcgen05.ld",
    "clusterlaunchcontrol",
    "multimem.ld_reduce",
];
const ONLY_READING: &[&str] = &["tcgen05.dealloc"];

#[derive(Default)]
struct Operands {
    /// The text, with the widths of the registers in place of their names.
    shape: String,
    values: Vec<Value>,
    written: Vec<Register>,
    /// Whether what those held before is of no account, as it is to a load.
    overwrites: bool,
}

impl Body<'_> {
    pub(super) fn opaque(&mut self, mnemonic: &str, operands: &[Operand]) -> Result<()> {
        let opcode = mnemonic.split('.').next().unwrap_or(mnemonic);
        ensure!(
            !["bra", "brx", "call", "ret", "exit", "trap"].contains(&opcode),
            "this changes the flow of control"
        );
        ensure!(
            !["addc", "subc", "madc"].contains(&opcode) && !mnemonic.split('.').any(|it| it == "cc"),
            "this uses the carry flag"
        );
        let is_among = |stems: &[&str]| {
            stems.iter().any(|it| mnemonic.strip_prefix(it).is_some_and(|it| it.starts_with('.')))
        };
        let mut all = Operands { overwrites: is_among(OVERWRITING), ..Operands::default() };
        // `tcgen05.ld.red` also gives the reduction of what it loads.
        let results = if is_among(ONLY_READING) { 0 } else { 1 + usize::from(is_among(&["tcgen05.ld.red"])) };
        for (position, operand) in operands.iter().enumerate() {
            all.shape.push(' ');
            self.gather(operand, position < results, &mut all)?;
        }
        let types: Vec<_> = all.written.iter().map(|&it| Type::Int(self.registers.width(it))).collect();
        let result = if types.is_empty() { Type::Void } else { Type::tuple(types.clone()) };
        let reply = self.call_primitive(&format!("opaque.{mnemonic}{}", all.shape), result, &all.values)?;
        for ((register, ty), index) in all.written.into_iter().zip(types).zip(0..) {
            self.set(register, self.code.member(reply, index, ty));
        }
        Ok(())
    }

    fn gather(&mut self, operand: &Operand, is_written: bool, all: &mut Operands) -> Result<()> {
        let mut group = |[open, close]: [&str; 2], parts: &[Operand], is_written| {
            all.shape += open;
            parts
                .iter()
                .try_for_each(|part| self.gather(part, is_written, all).map(|()| all.shape.push(',')))?;
            all.shape += close;
            Ok(())
        };
        match *operand {
            Operand::Vector(ref parts) => return group(["{", "}"], parts, is_written),
            Operand::Pair(ref parts) => return group(["(", ")"], &parts[..], is_written),
            Operand::Coordinates(ref parts) => return group(["[", "]"], parts, false),
            Operand::Address(name, offset) => {
                return group(["[", &format!("{offset}]")], name.map(Operand::Name).as_slice(), false);
            }
            Operand::Negated(name) => return group(["!", ""], &[Operand::Name(name)], false),
            // NaNs all print alike.
            Operand::Literal(Literal::Double(number)) => all.shape += &format!("0d{:X}", number.to_bits()),
            Operand::Literal(literal) => all.shape += &format!("{literal:?}"),
            Operand::Sink => all.shape.push('_'),
            _ => {
                let Some(Binding::Register(register)) = self.binding_of(operand) else {
                    all.shape.push('@');
                    return self.read(operand, Scalar::bits(64)).map(|address| all.values.push(address));
                };
                let is_output = self.asm_operands[..self.asm_outputs].contains(&register);
                ensure!(
                    is_written || !is_output || all.written.contains(&register),
                    "this may write more than its first operand"
                );
                all.written.extend(is_written.then_some(register));
                if !(is_written && all.overwrites) {
                    all.values.push(self.get(register));
                }
                all.shape += &format!("r{}", self.registers.width(register));
            }
        }
        Ok(())
    }
}
