//! The callee's side of the calling convention, and the moves to and from `.param` that both sides make.

use veriptx_ir::{Type, Value};

use super::Selector;
use super::origins::declared_space;
use crate::ptx::abi::{Form, RESULT_NAME, Slot, param_name};
use crate::ptx::code::Operand;
use crate::ptx::error::Result;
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

    fn write_scalar(&mut self, slot: &Slot, name: &str, scalar: Operand) {
        let ty = Type::Int(scalar.bits());
        self.code.store(self.layout, &ty, &slot_address(slot, name), Manner::aligned(slot.align), &[scalar]);
    }

    pub(super) fn receive_params(&mut self) -> Result<()> {
        let (function, abi) = (self.function, self.abi);
        let function_name = self.symbols.name(&function.name)?;
        for (index, slot) in abi.params.iter().enumerate() {
            let (name, param) = (param_name(&function_name, index), Value::Param(index as u32));
            let ty = &function.signature.params[index];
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
}
