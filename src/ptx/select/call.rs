//! The caller's side of the calling convention.

use veriptx_ir::{Call, Callee, Type};

use super::Selector;
use crate::ptx::abi::{Abi, Audience};
use crate::ptx::code::{List, Operand};
use crate::ptx::error::{Result, unsupported};
use crate::ptx::lower::Lanes;

const RESULT: &str = "$result";

enum Target {
    Named(String),
    Pointer(Operand),
}

impl Selector<'_> {
    pub(super) fn call(&mut self, call: &Call) -> Result<Lanes> {
        let (target, abi) = self.target(call)?;
        let names: Vec<_> = (0..abi.params.len()).map(|index| format!("$arg{index}")).collect();

        let slots =
            abi.params.iter().zip(names.iter().map(String::as_str)).chain(abi.result.iter().zip([RESULT]));
        let declarations: String = slots.map(|(slot, name)| format!("\n\t{};", slot.declare(name))).collect();
        self.code.effect(format!("{{{declarations}"), &[], &[]);
        for (index, ((slot, name), &arg)) in abi.params.iter().zip(&names).zip(&call.args).enumerate() {
            self.write_slot(slot, name, arg, stated_align(call, index))?;
        }
        let result = if abi.result.is_some() { format!("({RESULT}), ") } else { String::new() };
        match target {
            Target::Named(name) => {
                self.code.effect(format!("call.uni {result}{name}, ({});", List(&names)), &[], &[])
            }
            Target::Pointer(pointer) => {
                let (label, prototype) = (self.code.label(), abi.declare("_ ", "_", " ", |_| "_".into()));
                self.code.effect(format!("{label}: .callprototype {prototype};"), &[], &[]);
                self.code.effect(
                    format!("call {result}{pointer}, ({}), {label};", List(&names)),
                    &[],
                    &[pointer],
                );
            }
        }
        let lanes = abi.result.map(|slot| self.read_slot(&slot, RESULT, &call.signature.result));
        self.code.effect("}".into(), &[], &[]);
        Ok(lanes.unwrap_or_default())
    }

    /// A function that is called with another signature than its own is called through its address.
    fn target(&mut self, call: &Call) -> Result<(Target, Abi)> {
        let pointer = match &call.callee {
            Callee::Indirect(pointer) => self.scalar(*pointer)?,
            callee => {
                let Some(place) = callee.name().and_then(|name| self.symbols.resolve(name)) else {
                    return unsupported("a call of something that is not a function");
                };
                match self.symbols.module.functions.get(place.symbol) {
                    Some(callee) if callee.is_kernel() => {
                        return unsupported(format!("a call of the kernel `@{}`", callee.name));
                    }
                    Some(callee) if callee.signature == call.signature => {
                        return Ok((
                            Target::Named(self.symbols.name(&callee.name)?.to_string()),
                            self.symbols.abi(callee)?,
                        ));
                    }
                    _ => {
                        let address = self.place_address(&place, &Type::PTR)?;
                        self.pointer_value(&address, &Type::PTR)[0]
                    }
                }
            }
        };
        let abi = Abi::new(self.layout, &call.signature, &call.attributes, Audience::default())?;
        Ok((Target::Pointer(self.code.in_register(pointer)), abi))
    }
}

/// The alignment that a call promises of a pointer argument.
pub(super) fn stated_align(call: &Call, index: usize) -> u64 {
    call.attributes.param(index).int("align").unwrap_or(1)
}
