//! Inline asm, and the templates that it shares with the intrinsic table.

use veriptx_ir::{Call, InlineAsm, Type};

use super::Selector;
use crate::ptx::code::{Class, Operand, Sign};
use crate::ptx::error::{Result, unsupported};
use crate::ptx::lower::Lanes;

/// Fills in `$0`, `${0}`, `${0:x}`, `${:uid}` and `$$`.
pub(super) fn expand(template: &str, operands: &[Operand], unique: u32) -> Result<String> {
    let (mut text, mut rest) = (String::new(), template);
    while let Some((before, after)) = rest.split_once('$') {
        let digits = after.find(|c: char| !c.is_ascii_digit()).unwrap_or(after.len());
        let field;
        (field, rest) = match (
            after.strip_prefix('$'),
            after.strip_prefix('{').and_then(|inner| inner.split_once('}')),
        ) {
            (Some(after), _) => ("$", after),
            (_, Some(braced)) => braced,
            _ => after.split_at(digits),
        };
        let (number, modifier) = field.split_once(':').unwrap_or((field, ""));
        let operand = number.parse().ok().and_then(|number: usize| operands.get(number).copied());
        text += before;
        text += &match (operand, modifier) {
            _ if field == "$" => field.into(),
            _ if field == ":uid" => unique.to_string(),
            _ if field == ":comment" => "//".into(),
            (Some(Operand::Immediate(class, bits)), "n") => {
                Operand::immediate(class, bits.wrapping_neg()).to_string()
            }
            // Other modifiers choose among views of a register, and PTX has only one.
            (Some(operand), _) => operand.to_string(),
            (None, _) => {
                return unsupported(format!("inline asm with `${field}`, which is none of its operands,"));
            }
        };
    }
    Ok(text + rest)
}

fn register_class(constraint: &str) -> Result<Class> {
    let class = |letter| match letter {
        'b' => Some(Class::Pred),
        'c' | 'h' => Some(Class::B16),
        'r' | 'f' => Some(Class::B32),
        'l' | 'N' | 'd' => Some(Class::B64),
        'q' => Some(Class::B128),
        _ => None,
    };
    match constraint.chars().find_map(class).filter(|_| !constraint.contains(['*', '{'])) {
        Some(class) => Ok(class),
        None => unsupported(format!("inline asm with the constraint `{constraint}`")),
    }
}

impl Selector<'_> {
    pub(super) fn inline_asm(&mut self, asm: &InlineAsm, call: &Call) -> Result<Lanes> {
        let constraints =
            asm.constraints.split(',').filter(|text| !text.is_empty() && !text.starts_with('~'));
        let (outputs, inputs): (Vec<_>, Vec<_>) = constraints.partition(|text| text.starts_with('='));
        let classes = outputs.into_iter().map(register_class).collect::<Result<Vec<_>>>()?;
        let results = self.layout.leaves(&call.signature.result);
        let has_aggregate = call.signature.params.iter().any(Type::is_aggregate);
        if classes.len() != results.len() || inputs.len() != call.args.len() || has_aggregate {
            return unsupported("inline asm whose constraints do not match its type");
        }
        let mut operands: Vec<_> = classes.iter().map(|&class| self.code.register(class)).collect();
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
                    let sign = if shape.width == 1 { Sign::Unsigned } else { Sign::Signed };
                    self.code.cast_int(sign, shape.width, 64, constant)
                }
                (None, _) => {
                    let value = self.code.join(shape, &lanes, register_class(constraint)?);
                    self.code.in_register(value)
                }
            });
        }
        self.findings.asm_count += 1;
        let text = expand(&asm.text, &operands, self.findings.asm_count)?;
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
