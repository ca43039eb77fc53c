//! The caller's side of the calling convention.

use veriptx_ir::{Call, Callee, Type, Value};

use super::Selector;
use crate::ptx::abi::{Abi, Audience};
use crate::ptx::code::{List, Operand};
use crate::ptx::error::{Result, unsupported};
use crate::ptx::lower::{Lanes, Manner, Transfer};

const RESULT: &str = "$result";

enum Target {
    Named(String),
    Pointer(Operand),
}

impl Selector<'_> {
    pub(super) fn call(&mut self, call: &Call) -> Result<Lanes> {
        let (target, abi) = self.target(call)?;
        let fixed = call.signature.params.len();
        let others = call.signature.variadic.then(|| self.pack_variadic_args(call, fixed)).transpose()?;
        let names: Vec<_> = (0..abi.params.len()).map(|index| format!("$arg{index}")).collect();

        let slots =
            abi.params.iter().zip(names.iter().map(String::as_str)).chain(abi.result.iter().zip([RESULT]));
        let declarations: String = slots.map(|(slot, name)| format!("\n\t{};", slot.declare(name))).collect();
        self.code.effect(format!("{{{declarations}"), &[], &[]);
        for (index, (slot, name)) in abi.params.iter().zip(&names).enumerate() {
            match (others.filter(|_| index == fixed), call.args.get(index)) {
                (Some(others), _) => self.write_scalar(slot, name, others),
                (None, Some(&arg)) => self.write_slot(slot, name, arg, stated_align(call, index))?,
                (None, None) => return unsupported("a call with too few arguments"),
            }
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

    /// Stores the arguments from `first` on as the fields of a struct, and gives its generic address.
    fn pack_variadic_args(&mut self, call: &Call, first: usize) -> Result<Operand> {
        let args: Vec<(usize, Value)> = call.args.iter().copied().enumerate().skip(first).collect();
        let pointee = |index: usize| call.attributes.param(index).typed("byval");
        let (mut offsets, mut size, mut align) = (Vec::new(), 0u64, 1);
        for &(index, arg) in &args {
            let ty = pointee(index).unwrap_or(self.function.type_of(arg));
            let start = size.next_multiple_of(self.layout.align(ty));
            (size, align) =
                (start.saturating_add(self.layout.alloc_size(ty)), align.max(self.layout.align(ty)));
            if u32::try_from(size).is_err() {
                return unsupported("a call with 4 GiB of arguments");
            }
            offsets.push(start);
        }
        let buffer = self.local_array(size, align);
        for ((index, arg), offset) in args.into_iter().zip(offsets) {
            let field = buffer.plus(offset);
            if let Some(ty) = pointee(index) {
                let manner = Manner::aligned(field.align().min(stated_align(call, index)));
                let transfer = Transfer::copy(field, self.address(arg)?, manner);
                transfer.run(&mut self.code, Operand::u64(self.layout.alloc_size(ty)), false);
            } else {
                let arg = self.typed(arg)?;
                self.code.store(self.layout, arg.ty, &field, Manner::aligned(1), &arg.lanes);
            }
        }
        Ok(self.pointer_value(&buffer, &Type::PTR)[0])
    }
}

/// The alignment that a call promises of a pointer argument.
pub(super) fn stated_align(call: &Call, index: usize) -> u64 {
    call.attributes.param(index).int("align").unwrap_or(1)
}
