//! The callee's side of the calling convention, and the moves to and from `.param` that both sides make.

use veriptx_ir::{Type, Value};

use super::Selector;
use super::origins::declared_space;
use crate::ptx::abi::{Form, RESULT_NAME, Slot, param_name};
use crate::ptx::code::{Class, Operand};
use crate::ptx::error::{Result, unsupported};
use crate::ptx::lower::{Address, Lanes, Manner, Space, Transfer};

fn slot_address(slot: &Slot, name: &str) -> Address {
    Address::symbol(Space::Param, name.into(), slot.align)
}

impl Selector<'_> {
    pub(super) fn read_slot(&mut self, slot: &Slot, name: &str, ty: &Type) -> Lanes {
        let (address, manner) = (slot_address(slot, name), Manner::aligned(slot.align));
        let Form::Scalar(bits, _) = slot.form else {
            return self.code.load(self.layout, ty, &address, manner);
        };
        let whole = self.code.load(self.layout, &Type::Int(bits), &address, manner);
        self.code.split(self.shape(ty), whole[0])
    }

    /// `align` is that of a `byval` pointer.
    pub(super) fn write_slot(&mut self, slot: &Slot, name: &str, value: Value, align: u64) -> Result<()> {
        let (address, manner) = (slot_address(slot, name), Manner::aligned(slot.align));
        match slot.form {
            Form::Scalar(bits, sign) => {
                let (width, scalar) = (self.shape_of(value).width, self.scalar(value)?);
                let extended = self.code.cast_int(sign, width, bits, scalar);
                self.write_scalar(slot, name, extended);
            }
            Form::Bytes => {
                let value = self.typed(value)?;
                self.code.store(self.layout, value.ty, &address, manner, &value.lanes);
            }
            Form::Pointee => {
                let source = self.address(value)?;
                let manner = Manner::aligned(slot.align.min(align.max(source.align())));
                Transfer::copy(address, source, manner).unrolled(&mut self.code, slot.size);
            }
        }
        Ok(())
    }

    pub(super) fn write_scalar(&mut self, slot: &Slot, name: &str, scalar: Operand) {
        let ty = Type::Int(scalar.bits());
        self.code.store(self.layout, &ty, &slot_address(slot, name), Manner::aligned(slot.align), &[scalar]);
    }

    pub(super) fn receive_params(&mut self) -> Result<()> {
        let (function, abi) = (self.function, self.abi);
        let function_name = self.symbols.name(&function.name)?;
        for (index, slot) in abi.params.iter().enumerate() {
            let (name, param) = (param_name(&function_name, index), Value::Param(index as u32));
            let Some(ty) = function.signature.params.get(index) else {
                self.variadic_args = Some(self.read_slot(slot, &name, &Type::PTR)[0]);
                break;
            };
            let lanes = match (slot.form, self.common_space(param)) {
                (Form::Pointee, Some(Space::Param)) => self.define_pointer(param, slot_address(slot, &name)),
                (Form::Pointee, _) => {
                    let stated = function.attributes.param(index).int("align").unwrap_or(1);
                    let copy = self.local_array(slot.size, slot.align.max(stated));
                    let transfer =
                        Transfer::copy(copy.clone(), slot_address(slot, &name), Manner::aligned(slot.align));
                    transfer.unrolled(&mut self.code, slot.size);
                    self.define_pointer(param, copy)
                }
                (_, space) => {
                    let lanes = self.read_slot(slot, &name, ty);
                    if let Some((declared, space)) = declared_space(ty).zip(space) {
                        let align = function.attributes.param(index).int("align").unwrap_or(1);
                        let address = self.code.cast_address(
                            &Address::new(declared, lanes[0], align),
                            space,
                            lanes[0].class(),
                        );
                        self.addresses.insert(param, address);
                    }
                    lanes
                }
            };
            self.values.insert(param, lanes);
        }
        Ok(())
    }

    pub(super) fn give_result(&mut self, value: Option<Value>) -> Result<()> {
        if let (Some(slot), Some(value)) = (&self.abi.result, value) {
            self.write_slot(slot, RESULT_NAME, value, 1)?;
        }
        self.code.leave("ret;".into(), &[], &[]);
        Ok(())
    }

    /// `llvm.va_start`, or with a `source` `llvm.va_copy`. A `va_list` is a pointer to the next argument.
    pub(super) fn start_variadic_args(&mut self, list: Value, source: Option<Value>) -> Result<()> {
        let next = match (source, self.variadic_args) {
            (Some(source), _) => self.read_list(source)?,
            (None, Some(first)) => first,
            (None, None) => return unsupported("`llvm.va_start` in a function that is not variadic"),
        };
        self.write_list(list, next)
    }

    pub(super) fn next_variadic_arg(&mut self, list: Value, ty: &Type) -> Result<Lanes> {
        let (align, next) = (self.layout.align(ty), self.read_list(list)?);
        let padded = self.code.add(next, Operand::u64(align - 1));
        let start = self.code.and(padded, Operand::immediate(Class::B64, align.wrapping_neg()));
        let end = self.code.add(start, Operand::u64(self.layout.alloc_size(ty)));
        self.write_list(list, end)?;
        Ok(self.code.load(
            self.layout,
            ty,
            &Address::new(Space::Generic, start, align),
            Manner::aligned(align),
        ))
    }

    fn read_list(&mut self, list: Value) -> Result<Operand> {
        let address = self.address(list)?;
        Ok(self.code.load(self.layout, &Type::PTR, &address, Manner::aligned(8))[0])
    }

    fn write_list(&mut self, list: Value, next: Operand) -> Result<()> {
        let address = self.writable_address(list)?;
        self.code.store(self.layout, &Type::PTR, &address, Manner::aligned(8), &[next]);
        Ok(())
    }
}
