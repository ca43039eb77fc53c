//! Reading and writing operands. Whatever its type, an operand's value is an integer.

use veriptx_ir::print::quote;
use veriptx_ir::ssa::Register;
use veriptx_ir::{Access, AddrSpace, CastOp, Op, Type, Value};

use super::{Binding, Body, OPERAND_PREFIX, Object};
use crate::ptx::syntax::Operand;
use crate::ptx::types::Scalar;
use crate::ptx::{Result, variables};

pub(super) fn undeclared(name: &str) -> String {
    format!("{} is not declared", quote(name))
}

/// One element of a vector operand.
#[derive(Clone, Copy)]
enum Lane<'o> {
    Written(&'o Operand<'o>),
    OfVector(Register),
}

impl Body<'_> {
    pub(super) fn global(&self, name: &str) -> Option<Object> {
        let address = variables::address_of(self.module, name)?;
        let space = address.ty.address_space()?;
        // The module has forgotten the types of elements.
        Some(Object { pointer: self.code.constant(address), space, size: 0, stride: 0 })
    }

    pub(super) fn binding(&mut self, name: &str) -> Option<Binding> {
        if let Some(number) =
            name.strip_prefix(OPERAND_PREFIX).and_then(|number| number.parse::<usize>().ok())
            && let Some(&register) = self.asm_operands.get(number)
        {
            return Some(Binding::Register(register));
        }
        if let Some((vector, lane)) = name.split_once('.') {
            let Some((Binding::Vector(lanes), _)) = self.scopes.find(vector) else { return None };
            let index = ["x", "y", "z", "w", "r", "g", "b", "a"].iter().position(|&other| other == lane)?;
            return lanes.get(index % 4).copied().map(Binding::Register);
        }
        match self.scopes.find(name) {
            Some((&Binding::Range { id, width, .. }, index)) => {
                let member = self.members.entry((id, index));
                let register = *member.or_insert_with(|| self.registers.declare(width, Some(name)));
                self.floats.registers.extend(self.floats.ranges.contains(&id).then_some(register));
                Some(Binding::Register(register))
            }
            Some((binding, _)) => Some(binding.clone()),
            None => self.global(name).map(Binding::Memory),
        }
    }

    pub(super) fn binding_of(&mut self, operand: &Operand) -> Option<Binding> {
        if let Operand::Name(name) = operand { self.binding(name) } else { None }
    }

    /// `%r1` and `%r01` are one register.
    pub(super) fn names_a_register_twice(&mut self, destination: &Operand) -> bool {
        let (mut pending, mut registers) = (vec![destination], Vec::new());
        while let Some(operand) = pending.pop() {
            match operand {
                Operand::Pair(parts) => pending.extend(&parts[..]),
                Operand::Vector(parts) => pending.extend(&parts[..]),
                _ => match self.binding_of(operand) {
                    Some(Binding::Register(register)) => registers.push(register),
                    Some(Binding::Vector(lanes)) => registers.extend(lanes.iter()),
                    _ => {}
                },
            }
        }
        registers.len() > 1 && rustc_hash::FxHashSet::from_iter(&registers).len() < registers.len()
    }

    /// The width of the register that `operand` names.
    pub fn register_width(&mut self, operand: &Operand) -> Option<u32> {
        let (Operand::Name(name) | Operand::Negated(name)) = operand else { return None };
        match self.binding(name)? {
            Binding::Register(register) => Some(self.registers.width(register)),
            _ => None,
        }
    }

    pub fn get(&mut self, register: Register) -> Value {
        if let Some(value) = self.read_slot(register) {
            return value;
        }
        let block = self.code.block();
        self.registers.read(&mut self.code.function_mut(), block, register)
    }

    pub fn set(&mut self, register: Register, mut value: Value) {
        self.floats.note_write(register);
        if let Some(guard) = self.guard {
            let old = self.get(register);
            value = self.code.select(guard, value, old);
        }
        if self.write_slot(register, value).is_none() {
            let block = self.code.block();
            self.registers.write(&mut self.code.function_mut(), block, register, value);
        }
    }

    pub fn read(&mut self, operand: &Operand, ty: Scalar) -> Result<Value> {
        let value = self.read_whole(operand, ty)?;
        same_width(self.code.width(value), ty.width)?;
        Ok(value)
    }

    /// For `st` and `cvt`, whose register may be wider than the type.
    pub fn read_low(&mut self, operand: &Operand, ty: Scalar) -> Result<Value> {
        let value = self.read_whole(operand, ty)?;
        self.low_part(value, ty)
    }

    fn low_part(&self, value: Value, ty: Scalar) -> Result<Value> {
        same_width(self.code.width(value).min(ty.width), ty.width)?;
        Ok(self.code.resize(value, ty.width, false))
    }

    /// A register at its own width, and anything else at that of `ty`.
    fn read_whole(&mut self, operand: &Operand, ty: Scalar) -> Result<Value> {
        let (name, offset) = match *operand {
            Operand::Literal(literal) => return Ok(self.code.bits(literal.encode(ty)?)),
            Operand::Negated(name) => {
                let value = self.read(&Operand::Name(name), Scalar::PRED)?;
                return Ok(self.code.not(value));
            }
            // Compilers put braces round a scalar.
            Operand::Vector(ref lanes) if lanes.len() == 1 => return self.read_whole(&lanes[0], ty),
            Operand::Name(name) => (name, 0),
            Operand::Displaced(name, offset) => (name, offset),
            Operand::Indexed(name, index) => (name, self.element_offset(name, index)?),
            _ => return Err("expected a register or a constant".into()),
        };
        let value = match self.binding(name) {
            Some(Binding::Register(register)) => {
                ensure!(
                    offset == 0 || !(ty.is_float() || ty.width == 1),
                    "only an integer takes a displacement"
                );
                self.get(register)
            }
            Some(binding) => {
                ensure!(matches!(ty.width, 32 | 64) && !ty.is_float(), "an address does not suit the type");
                let object = self.object(name, binding)?;
                // ptxas adds it in 32 bits.
                if object.space != AddrSpace::GLOBAL && offset >= 1 << 20 {
                    self.doubt("a displacement that may leave its state space");
                }
                let pointer = self.in_space(object.pointer, self.pointer_space(object.space));
                self.code.cast(CastOp::PtrToInt, pointer, Type::Int(ty.width))
            }
            None => self.special_register(name, ty.width)?,
        };
        Ok(self.code.add(value, offset as i64))
    }

    pub(super) fn element_offset(&mut self, name: &str, index: u64) -> Result<u64> {
        match self.binding(name) {
            Some(Binding::Memory(object)) if object.stride != 0 || index == 0 => {
                Ok(index.wrapping_mul(object.stride))
            }
            _ => Err(format!("{} is not an array that is declared in this function", quote(name))),
        }
    }

    pub fn write(&mut self, operand: &Operand, value: Value) -> Result<()> {
        let Some(register) = self.destination(operand)? else { return Ok(()) };
        same_width(self.registers.width(register), self.code.width(value))?;
        self.set(register, value);
        Ok(())
    }

    /// For `ld` and `cvt`, whose register may be wider than the type.
    pub fn write_extended(&mut self, operand: &Operand, value: Value, ty: Scalar) -> Result<()> {
        self.destination(operand)?.map_or(Ok(()), |register| self.set_extended(register, value, ty))
    }

    fn set_extended(&mut self, register: Register, value: Value, ty: Scalar) -> Result<()> {
        let width = self.registers.width(register);
        same_width(width.min(ty.width), ty.width)?;
        self.set(register, self.code.resize(value, width, ty.is_signed()));
        Ok(())
    }

    /// `None` for a sink.
    fn destination(&mut self, operand: &Operand) -> Result<Option<Register>> {
        match operand {
            Operand::Sink => Ok(None),
            Operand::Vector(lanes) if lanes.len() == 1 => self.destination(&lanes[0]),
            Operand::Name(name) => match self.binding(name).ok_or_else(|| undeclared(name))? {
                Binding::Register(register) => Ok(Some(register)),
                _ => Err(format!("{} is not a scalar register", quote(name))),
            },
            _ => Err("expected a register to write to".into()),
        }
    }

    /// The elements of a list in braces or of a vector register. Anything else is its own only element.
    fn lanes<'o>(&mut self, operand: &'o Operand<'o>) -> Vec<Lane<'o>> {
        match (operand, self.binding_of(operand)) {
            (Operand::Vector(lanes), _) => lanes.iter().map(Lane::Written).collect(),
            (_, Some(Binding::Vector(lanes))) => lanes.iter().copied().map(Lane::OfVector).collect(),
            _ => vec![Lane::Written(operand)],
        }
    }

    pub fn lane_count(&mut self, operand: &Operand) -> usize {
        self.lanes(operand).len()
    }

    /// Refuses registers that are wider than `ty`, which only `ld`, `st` and `cvt` take.
    pub fn check_lanes(&mut self, operand: &Operand, ty: Scalar) -> Result<()> {
        self.lanes(operand).into_iter().try_for_each(|lane| {
            let width = match lane {
                Lane::Written(operand) => self.register_width(operand),
                Lane::OfVector(register) => Some(self.registers.width(register)),
            };
            width.map_or(Ok(()), |width| same_width(width, ty.width))
        })
    }

    /// Notes the registers of a store that are wider than `ty`.
    pub fn note_stored(&mut self, operand: &Operand, ty: Scalar) {
        for lane in self.lanes(operand) {
            let register = match lane {
                Lane::Written(operand) => self.binding_of(operand),
                Lane::OfVector(register) => Some(Binding::Register(register)),
            };
            if let Some(Binding::Register(register)) = register
                && self.registers.width(register) > ty.width
            {
                self.floats.used_as_bits.insert(register);
            }
        }
    }

    /// Reads `count` elements, whose registers may be wider than `ty`.
    pub fn read_lanes(&mut self, operand: &Operand, ty: Scalar, count: usize) -> Result<Vec<Value>> {
        let lanes = self.lanes(operand);
        same_count(lanes.len(), count)?;
        let read = |lane| match lane {
            Lane::Written(operand) => self.read_low(operand, ty),
            Lane::OfVector(register) => {
                let value = self.get(register);
                self.low_part(value, ty)
            }
        };
        lanes.into_iter().map(read).collect()
    }

    pub fn write_lanes(&mut self, operand: &Operand, ty: Scalar, values: &[Value]) -> Result<()> {
        let lanes = self.lanes(operand);
        same_count(lanes.len(), values.len())?;
        lanes.into_iter().zip(values).try_for_each(|(lane, &value)| match lane {
            Lane::Written(operand) => self.write_extended(operand, value, ty),
            Lane::OfVector(register) => self.set_extended(register, value, ty),
        })
    }

    /// The address space of pointers to a state space. A kernel's parameters have generic addresses, and
    /// those of any other function are on its stack.
    pub fn pointer_space(&self, space: AddrSpace) -> AddrSpace {
        match space {
            AddrSpace::PARAM if self.is_for_proof() => space,
            AddrSpace::PARAM if self.code.function().is_kernel() => AddrSpace::GENERIC,
            AddrSpace::PARAM => AddrSpace::LOCAL,
            _ => space,
        }
    }

    pub fn in_space(&self, pointer: Value, space: AddrSpace) -> Value {
        self.code.cast(CastOp::AddrSpaceCast, pointer, Type::Ptr(space))
    }

    fn object(&mut self, name: &str, binding: Binding) -> Result<Object> {
        match binding {
            Binding::Memory(object) => Ok(object),
            Binding::Param { register, input: Some(value) } => {
                let size = Scalar::bits(self.registers.width(register)).bytes();
                self.doubt("the address of a scalar parameter");
                if !self.copies.contains_key(&value) {
                    let pointer = self.allocate(self.code.type_of(value), size, None);
                    self.add_to_prologue(
                        Op::Store { value, pointer, access: Access::plain(size) },
                        Type::Void,
                        None,
                    );
                    self.copies.insert(value, pointer);
                }
                Ok(Object { pointer: self.copies[&value], space: AddrSpace::PARAM, size, stride: size })
            }
            _ => Err(format!("{} has no address", quote(name))),
        }
    }

    /// The pointer for an access to `space`. A variable's name stands for its generic address where that is wanted.
    pub fn address(&mut self, operand: &Operand, space: AddrSpace) -> Result<Value> {
        let (name, offset) = match *operand {
            Operand::Address(name, offset) => (name, offset),
            Operand::Indexed(name, index) => (Some(name), self.element_offset(name, index)?),
            _ => return Err("expected an address in brackets".into()),
        };
        let base = match name.map(|name| (name, self.binding(name))) {
            None => self.code.int(64, 0),
            Some((name, None)) => return Err(undeclared(name)),
            Some((_, Some(Binding::Register(register)))) => self.get(register),
            Some((name, Some(binding))) => {
                let object = self.object(name, binding)?;
                let is_within =
                    matches!((object.space, space), (AddrSpace::SHARED, AddrSpace::CLUSTER_SHARED));
                let fits = object.space == space || space == AddrSpace::GENERIC || is_within;
                ensure!(fits, "{} is in another state space", quote(name));
                let base = match space {
                    AddrSpace::PARAM => object.pointer,
                    _ => self.in_space(object.pointer, space),
                };
                return Ok(self.advance(base, offset));
            }
        };
        ensure!(matches!(self.code.width(base), 32 | 64), "an address has 32 or 64 bits");
        let address = self.code.add(base, offset as i64);
        Ok(self.code.cast(CastOp::IntToPtr, address, Type::Ptr(self.pointer_space(space))))
    }

    pub fn advance(&self, base: Value, offset: u64) -> Value {
        if offset == 0 {
            return base;
        }
        let indices = vec![self.code.int(64, offset as i64)];
        self.code.emit(Op::Gep { element: Type::I8, base, indices }, self.code.type_of(base))
    }

    /// If `operand` is the address of `width` bits in a scalar `.param`, its register and the first of those bits.
    pub fn scalar_param(&mut self, operand: &Operand, width: u32) -> Result<Option<(Register, u32)>> {
        let &Operand::Address(Some(name), offset) = operand else { return Ok(None) };
        let Some(Binding::Param { register, .. }) = self.binding(name) else { return Ok(None) };
        let end = offset.saturating_mul(8).saturating_add(width.into());
        ensure!(end <= self.registers.width(register).into(), "this reaches past the end of {}", quote(name));
        if 8 * offset % u64::from(width) != 0 {
            self.doubt("a misaligned access to a `.param`");
        }
        Ok(Some((register, 8 * offset as u32)))
    }
}

fn same_width(found: u32, wanted: u32) -> Result<()> {
    let show = |width| if width == 1 { "a predicate".into() } else { format!("a register of {width} bits") };
    ensure!(found == wanted, "expected {}, not {}", show(wanted), show(found));
    Ok(())
}

fn same_count(found: usize, wanted: usize) -> Result<()> {
    ensure!(found == wanted, "expected {wanted} elements, not {found}");
    Ok(())
}
