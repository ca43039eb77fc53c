//! Inline asm, and the templates that it shares with the intrinsic table.

use veriptx_ir::intrinsics::{self, Intrinsic, Kind, template};
use veriptx_ir::{Call, Callee, Function, InlineAsm, Type};

use super::Selector;
use crate::ptx::code::{Class, Operand, Sign, Style};
use crate::ptx::error::{Result, unsupported};
use crate::ptx::lower::Lanes;

pub(super) fn expand(text: &str, operands: &[Operand], unique: u32) -> Result<String> {
    let spell = |number: usize, modifier: &str| {
        Some(match (*operands.get(number)?, modifier) {
            (Operand::Immediate(class, bits), "n") => {
                Operand::immediate(class, bits.wrapping_neg()).to_string()
            }
            // Other modifiers choose among views of a register, and PTX has only one.
            (operand, _) => operand.to_string(),
        })
    };
    template::fill(text, unique, spell)
        .or_else(|field| unsupported(format!("inline asm with `${field}`, which is none of its operands,")))
}

/// The intrinsic that `call` spells out as inline asm, if that reads a special register which does not change.
pub(super) fn register_read(call: &Call) -> Option<&'static Intrinsic> {
    let Callee::Asm(asm) = &call.callee else { return None };
    let is_plain = call.args.is_empty() && call.signature.result == Type::I32 && *asm.constraints == *"=r";
    let text = Some(asm.text.trim()).filter(|text| is_plain && text.starts_with("mov.u32 $0, %"))?;
    intrinsics::registers().find(|row| matches!(row.kind, Kind::Register(_)) && row.ptx == Some(text))
}

/// Whether some asm in `function` reads the carry flag, which other asm may have set.
pub(super) fn passes_carry(function: &Function) -> bool {
    let mut calls = function.insts().filter_map(|inst| function[inst].op.as_call());
    calls.any(|call| matches!(&call.callee, Callee::Asm(asm) if ["addc", "subc", "madc"].iter().any(|it| asm.text.contains(it))))
}

/// `template` with another name for each register, label or variable of its own that could be one of ours.
fn rename_own(template: &str) -> String {
    const OURS: [&str; 9] = ["%p", "%rs", "%r", "%rd", "%rq", "$$L", "$$local", "$$arg", "$$result"];
    let is_in_name = |c: char| c.is_ascii_alphabetic() || c == '_';
    let (mut renamed, mut rest) = (String::new(), template);
    while let Some(first) = rest.chars().next() {
        let follows_name = renamed.ends_with(|c: char| is_in_name(c) || c.is_ascii_digit());
        let is_here = |stem: &&&str| {
            let after = rest.strip_prefix(**stem).filter(|_| first == '%' || !follows_name);
            after.is_some_and(|it| {
                !it.trim_start_matches(|c: char| c.is_ascii_digit()).starts_with(is_in_name)
            })
        };
        let stem = OURS.iter().find(is_here);
        let len = stem.map_or(if rest.starts_with("$$") { 2 } else { first.len_utf8() }, |it| it.len());
        renamed += &rest[..len];
        renamed += if stem.is_some() { "_asm" } else { "" };
        rest = &rest[len..];
    }
    renamed
}

/// Whether the first statement to name an output may be skipped. ptxas miscompiles a register that is set on some paths only.
fn may_stay_unset(template: &str, output: usize) -> bool {
    let names = |statement: &&str| {
        let number =
            |it: &str| it.trim_start_matches('{').split(|c: char| !c.is_ascii_digit()).next()?.parse().ok();
        statement.split('$').skip(1).any(|it| number(it) == Some(output))
    };
    template.contains("bra") || template.split(';').find(names).is_some_and(|it| it.contains('@'))
}

fn register_class(constraint: &str) -> Result<Class> {
    match template::register_width(constraint) {
        Some(width) => Ok(Class::fitting(width)),
        None => unsupported(format!("inline asm with the constraint `{constraint}`")),
    }
}

impl Selector<'_> {
    pub(super) fn inline_asm(&mut self, asm: &InlineAsm, call: &Call) -> Result<Lanes> {
        let (outputs, inputs) = template::constraints(&asm.constraints);
        let classes = outputs.into_iter().map(register_class).collect::<Result<Vec<_>>>()?;
        let results = self.layout.leaves(&call.signature.result);
        let has_aggregate = call.signature.params.iter().any(Type::is_aggregate);
        if classes.len() != results.len() || inputs.len() != call.args.len() || has_aggregate {
            return unsupported("inline asm whose constraints do not match its type");
        }
        let mut operands: Vec<_> = classes.iter().map(|&class| self.code.register(class)).collect();
        let is_plain = self.code.style == Style::Plain;
        for (_, &output) in
            operands.iter().enumerate().filter(|it| is_plain || may_stay_unset(&asm.text, it.0))
        {
            if output.class() != Class::B128 {
                self.code.assign(output, Operand::immediate(output.class(), 0));
            }
        }
        for (constraint, &arg) in inputs.into_iter().zip(&call.args) {
            let (shape, lanes) = (self.shape_of(arg), self.lanes(arg)?);
            let tied = constraint.parse().ok().filter(|&output: &usize| output < classes.len());
            operands.push(match (tied, &lanes[..]) {
                (Some(output), _) => {
                    let value = self.code.join(shape, &lanes, classes[output]);
                    self.code.assign(operands[output], value);
                    operands[output]
                }
                (None, &[constant @ Operand::Immediate(..)]) if constraint.contains(['n', 'i']) => {
                    self.code.cast_int(Sign::Signed, shape.width, 64, constant)
                }
                (None, _) => {
                    let value = self.code.join(shape, &lanes, register_class(constraint)?);
                    self.code.in_register(value)
                }
            });
        }
        self.findings.asm_count += 1;
        let text = expand(&rename_own(&asm.text), &operands, self.findings.asm_count)?;
        if !text.trim().is_empty() {
            self.code.effect(text.trim().into(), &operands[..classes.len()], &operands);
        }
        let results = results
            .iter()
            .zip(operands)
            .flat_map(|((_, ty), output)| self.code.split(self.shape(ty), output));
        Ok(results.collect())
    }
}
