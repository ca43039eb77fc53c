//! The object, space and address of each pointer in a function.

use cranelift_entity::SecondaryMap;
use veriptx_ir::analysis::{Cfg, Escapes, Root, underlying_global};
use veriptx_ir::{
    AddrSpace, CastOp, Constant, ConstantKind, Function, GepStep, Inst, Module, Op, Type, Value,
};

use super::address::{Address, Base};
use super::location::{Object, Pointer};
use crate::analysis::uses::reachable_insts;

pub(super) struct Pointers<'f> {
    module: &'f Module,
    function: &'f Function,
    escapes: &'f Escapes,
    /// Whether an instruction is outside all loops.
    runs_once: &'f dyn Fn(Inst) -> bool,
    /// The offsets and casts, each worked out once from its operand, so that long chains cost no more.
    derived: SecondaryMap<Inst, Option<Box<Pointer>>>,
}

impl<'f> Pointers<'f> {
    pub fn new(
        module: &'f Module,
        function: &'f Function,
        cfg: &Cfg,
        escapes: &'f Escapes,
        runs_once: &'f dyn Fn(Inst) -> bool,
    ) -> Self {
        let mut this = Self { module, function, escapes, runs_once, derived: SecondaryMap::new() };
        for inst in reachable_insts(function, cfg) {
            this.derived[inst] = this.derive(inst).map(Box::new);
        }
        this
    }

    /// `value` is a pointer, or holds some.
    pub fn get(&self, value: Value) -> Pointer {
        if let Some(pointer) = value.as_inst().and_then(|inst| self.derived[inst].as_deref()) {
            return pointer.clone();
        }
        let ty = self.function.type_of(value);
        let (object, home) = self.origin(value);
        let space = ty.address_space().filter(|&space| space != AddrSpace::GENERIC).unwrap_or(home);
        let address = match self.function.as_constant(value) {
            Some(constant) => self.constant_address(constant),
            None => Address::new(Base::Value(value), self.width(ty)),
        };
        Pointer { object, space, address }
    }

    fn width(&self, ty: &Type) -> u32 {
        self.module.layout.pointer_width(ty.address_space().unwrap_or_default())
    }

    /// The object behind a pointer that is no offset or cast, and the space that it lies in.
    fn origin(&self, value: Value) -> (Object, AddrSpace) {
        let argument_space = if self.function.is_kernel() { AddrSpace::GLOBAL } else { AddrSpace::GENERIC };
        let Some(root) = self.escapes.root(self.function, value) else {
            return match (value, self.function.type_of(value)) {
                (Value::Param(_), Type::Ptr(_)) => (Object::Argument, argument_space),
                _ => (Object::Unknown, AddrSpace::GENERIC),
            };
        };
        let escaped = self.escapes.has_escaped(&root);
        match root {
            Root::Alloca(inst) => (Object::Stack { root: inst.into(), escaped }, AddrSpace::LOCAL),
            Root::Heap(maker) if (self.runs_once)(maker) => (Object::Heap(maker), AddrSpace::GLOBAL),
            Root::Heap(_) => (Object::Unknown, AddrSpace::GENERIC),
            Root::Param(index) if self.function.attributes.param(index as usize).typed("byval").is_some() => {
                (Object::Stack { root: Value::Param(index), escaped }, AddrSpace::GENERIC)
            }
            Root::Param(index) => {
                let object = if escaped { Object::Argument } else { Object::Restricted(index) };
                let declared = self.function.type_of(Value::Param(index)).address_space();
                (object, declared.filter(|&space| space != AddrSpace::GENERIC).unwrap_or(argument_space))
            }
            Root::Global(name) => match self.module.globals.get(&name) {
                Some(global) if global.is_dynamic_shared() => (Object::DynamicShared, global.space),
                Some(global) => (Object::Global(name), global.space),
                // An alias may name any part of any global.
                None => (Object::Unknown, AddrSpace::GENERIC),
            },
        }
    }

    fn derive(&self, inst: Inst) -> Option<Pointer> {
        let data = &self.function[inst];
        let Type::Ptr(space) = data.ty else { return None };
        let (mut pointer, address) = match &data.op {
            Op::Gep { element, base, indices } => {
                let pointer = self.get(*base);
                let address = self.offset(pointer.address.clone(), element, indices);
                (pointer, address)
            }
            Op::Cast { op: CastOp::Bitcast | CastOp::AddrSpaceCast, value } => {
                let pointer = self.get(*value);
                let address = Some(pointer.address.clone());
                (pointer, address)
            }
            _ => return None,
        };
        let width = self.width(&data.ty);
        // Offsets wrap differently on the two sides of a cast that changes the width.
        let address = address.filter(|address| address.width() == width);
        pointer.address = address.unwrap_or_else(|| Address::new(Base::Value(inst.into()), width));
        if space != AddrSpace::GENERIC {
            pointer.space = space;
        }
        Some(pointer)
    }

    fn offset(&self, mut address: Address, element: &Type, indices: &[Value]) -> Option<Address> {
        let constants = indices.iter().map(|&index| self.function.as_int(index)?.to_u64());
        for (step, &index) in self.module.layout.gep_steps(element, constants)?.into_iter().zip(indices) {
            match step {
                GepStep::Field(bytes) => address.add_bytes(bytes),
                GepStep::Scaled(scale) => address.add_index(self.function, index, scale)?,
            }
        }
        Some(address)
    }

    fn constant_address(&self, constant: &Constant) -> Address {
        let width = self.width(&constant.ty);
        let derived = match &constant.kind {
            ConstantKind::Expr(expr) => self.expression_address(&expr.op),
            _ => underlying_global(constant)
                .and_then(|name| self.module.globals.get(name))
                .and_then(|global| global.dynamic_shared_align(&self.module.layout))
                .map(|align| Address::new(Base::DynamicShared(align), width)),
        };
        let derived = derived.filter(|address| address.width() == width);
        derived.unwrap_or_else(|| Address::new(Base::Constant(constant.clone()), width))
    }

    fn expression_address(&self, op: &Op<Constant>) -> Option<Address> {
        match op {
            Op::Cast { op: CastOp::Bitcast | CastOp::AddrSpaceCast, value } => {
                Some(self.constant_address(value))
            }
            Op::Gep { element, base, indices } => {
                let mut address = self.constant_address(base);
                let constants = indices.iter().map(|index| index.as_int()?.to_u64());
                for (step, index) in
                    self.module.layout.gep_steps(element, constants)?.into_iter().zip(indices)
                {
                    match step {
                        GepStep::Field(bytes) => address.add_bytes(bytes),
                        GepStep::Scaled(scale) => address.add_constant(index.as_int()?, scale),
                    }
                }
                Some(address)
            }
            _ => None,
        }
    }
}
