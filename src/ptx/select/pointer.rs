//! Pointers. Each is computed as an [`Address`] in the space where it points, and made generic from that.

use veriptx_ir::{Bits, Block, CastOp, ConstantKind, GepStep, Inst, Op, Type, Value};

use super::Selector;
use super::bounds::Bounds;
use super::indices::Index;
use super::origins::declared_space;
use crate::ptx::code::{Class, Operand, Sign, WIDEST_ACCESS};
use crate::ptx::error::{Result, unsupported};
use crate::ptx::lower::{Address, Lanes, Space};
use crate::ptx::symbols::Place;

impl Selector<'_> {
    pub(super) fn address(&mut self, pointer: Value) -> Result<Address> {
        let ty = self.function.type_of(pointer);
        let Some(declared) = declared_space(ty) else {
            return unsupported("an address that is not a pointer");
        };
        if declared == Space::Cluster {
            self.check_target("cvta.shared::cluster;", "`addrspace(7)`")?;
        }
        if let Some(address) = self.addresses.get(&pointer) {
            return Ok(address.clone());
        }
        match self.function.as_constant(pointer).and_then(|constant| self.symbols.locate(constant)) {
            Some(place) => self.place_address(&place, ty),
            None => Ok(Address::new(declared, self.scalar(pointer)?, 1)),
        }
    }

    pub(super) fn place_address(&mut self, place: &Place, ty: &Type) -> Result<Address> {
        self.symbols.check_addressable(place.symbol)?;
        let align = place.variable.map_or(1, |variable| self.symbols.align(variable));
        let (space, class) = (place.space()?, self.shape(ty).class);
        let address = Address::symbol(space, self.symbols.name(place.symbol)?, align);
        Ok(self.code.cast_address(&address, space, class).plus(place.offset))
    }

    /// `address` as a value of the pointer type `ty`.
    pub(super) fn pointer_value(&mut self, address: &Address, ty: &Type) -> Lanes {
        let address = self.code.cast_address(
            address,
            declared_space(ty).unwrap_or(Space::Generic),
            self.shape(ty).class,
        );
        [self.code.address_value(&address)].into()
    }

    pub(super) fn define_pointer(&mut self, pointer: Value, address: Address) -> Lanes {
        let ty = self.function.type_of(pointer);
        let space = declared_space(ty).filter(|&space| space != Space::Generic).unwrap_or(address.space);
        let address = self.code.cast_address(&address, space, self.shape(ty).class);
        let lanes = self.pointer_value(&address, ty);
        self.addresses.insert(pointer, address);
        lanes
    }

    /// The space in which a phi or a select of pointers chooses.
    pub(super) fn common_space(&self, choice: Value) -> Option<Space> {
        Some(self.origins.of(choice)?.space)
    }

    /// The value of `pointer` as an address in `space`.
    pub(super) fn pointer_in(&mut self, pointer: Value, space: Space) -> Result<Operand> {
        let is_undefined = |kind: &ConstantKind| matches!(kind, ConstantKind::Undef | ConstantKind::Poison);
        if declared_space(self.function.type_of(pointer)) == Some(space)
            || self.function.as_constant(pointer).is_some_and(|constant| is_undefined(&constant.kind))
        {
            return self.scalar(pointer);
        }
        let address = self.address(pointer)?;
        let address = self.code.cast_address(&address, space, self.shape_of(pointer).class);
        Ok(self.code.address_value(&address))
    }

    /// The address that `inst` gives, if it makes one scalar pointer from others.
    pub(super) fn pointer_operation(&mut self, inst: Inst) -> Result<Option<Address>> {
        let function = self.function;
        if declared_space(&function[inst].ty).is_none() {
            return Ok(None);
        }
        Ok(Some(match (&function[inst].op, self.common_space(inst.into())) {
            (Op::Gep { element, base, indices }, _) => self.element_address(inst, element, *base, indices)?,
            (&Op::Cast { op: CastOp::Bitcast | CastOp::AddrSpaceCast, value }, _)
                if declared_space(function.type_of(value)).is_some() =>
            {
                self.address(value)?
            }
            (&Op::Select { condition, then, otherwise }, Some(space)) => {
                let (then, otherwise) = (self.pointer_in(then, space)?, self.pointer_in(otherwise, space)?);
                let condition = self.scalar(condition)?;
                Address::new(space, self.code.select(condition, then, otherwise), 1)
            }
            _ => return Ok(None),
        }))
    }

    fn element_address(
        &mut self,
        inst: Inst,
        element: &Type,
        base: Value,
        indices: &[Value],
    ) -> Result<Address> {
        let known = |index: Value| self.function.as_int(index)?.sresize(64).to_u64();
        let known: Vec<_> = indices.iter().copied().map(known).collect();
        let mut address = self.address(base)?;
        let steps = self.gep_steps(element, known.iter().copied())?;
        for (((step, &index), known), position) in steps.into_iter().zip(indices).zip(known).zip(1..) {
            address = match (step, known) {
                (GepStep::Field(offset), _) => address.plus(offset),
                (GepStep::Scaled(stride), Some(count)) => address.plus(stride.wrapping_mul(count)),
                (GepStep::Scaled(stride), None) => {
                    let Index { value, sign, scale, offset } = self.decompose(inst, position, index, stride);
                    let (width, count) = (self.shape_of(value).width, self.scalar(value)?);
                    let multiple = scale.unbounded_shl(Bounds::of(self.function, value).zeros);
                    self.code
                        .advance(&address, multiple, |code, base| {
                            code.add_scaled(base, sign, width, count, scale)
                        })
                        .plus(offset)
                }
            };
        }
        Ok(address)
    }

    pub(super) fn gep_steps(
        &self,
        element: &Type,
        known: impl Iterator<Item = Option<u64>>,
    ) -> Result<Vec<GepStep>> {
        self.layout
            .gep_steps(element, known)
            .map_or_else(|| unsupported("a `getelementptr` with these indices"), Ok)
    }

    /// An array in local memory, aligned for the widest access that fits in it.
    pub(super) fn local_array(&mut self, size: u64, align: u64) -> Address {
        let align = align.max(1 << size.clamp(1, WIDEST_ACCESS).ilog2());
        Address::symbol(Space::Local, self.code.local(size, align), align)
    }

    pub(super) fn alloca(
        &mut self,
        block: Block,
        inst: Inst,
        element: &Type,
        count: Value,
        align: u64,
    ) -> Result<Lanes> {
        let stride = self.layout.alloc_size(element);
        let host = self.code.claims.certificate.guests.iter().find(|it| it.0 == inst.into()).map(|it| it.1);
        if let Some(host) = host {
            let address = self.address(host)?;
            return Ok(self.define_pointer(inst.into(), address));
        }
        let address = match self.function.as_int(count).and_then(Bits::to_u64) {
            Some(count) if block == self.function.entry() => {
                match u32::try_from(stride.saturating_mul(count)) {
                    Ok(size) => self.local_array(size.into(), align),
                    Err(_) => return unsupported("an `alloca` of 4 GiB or more"),
                }
            }
            _ => {
                let (width, count) = (self.shape_of(count).width, self.scalar(count)?);
                let size = self.code.add_scaled(Operand::u64(0), Sign::Unsigned, width, count, stride);
                let (size, start) = (self.code.in_register(size), self.code.register(Class::B64));
                self.code.effect(format!("alloca.u64 {start}, {size}, {align};"), &[start], &[size]);
                Address::new(Space::Local, start, align)
            }
        };
        Ok(self.define_pointer(inst.into(), address))
    }
}
