//! Variables in memory. Each is an array of bytes, or a packed struct where addresses or runs of zeros interrupt it.

use std::sync::Arc;

use veriptx_ir::print::quote;
use veriptx_ir::{
    AddrSpace, Attribute, Bits, CastOp, Constant, ConstantExpr, ConstantKind, Flags, Global, Linkage, Module,
    Op, Placement, StructType, Symbol, Type,
};

use super::Result;
use super::syntax::{Element, Reference, Variable};
use crate::ptx::marks;

pub fn bytes(size: u64) -> Type {
    Type::array(size, Type::I8)
}

/// A variable as it is without its initializer, which may name others that come later.
pub fn declare(variable: &Variable, name: Symbol) -> Result<Global> {
    let space = variable.space.filter(|space| space.is_exclusive());
    let space = space.ok_or("a variable of the module is `.global`, `.const`, `.shared` or `.local`")?;
    let is_loaded = matches!(space, AddrSpace::GLOBAL | AddrSpace::CONSTANT);
    ensure!(variable.count.is_none(), "only registers can be declared in ranges");
    ensure!(
        variable.initializer.is_empty() || (is_loaded && variable.linkage.is_some()),
        "this variable cannot have an initializer"
    );
    let (ty, kind) = (bytes(variable.size), if is_loaded { ConstantKind::Zero } else { ConstantKind::Undef });
    // With an initializer, ptxas makes it a definition like any other.
    let linkage = variable.linkage.filter(|&it| it != Linkage::Common || variable.initializer.is_empty());
    Ok(Global {
        name,
        linkage: linkage.unwrap_or(Linkage::External),
        placement: Placement { align: Some(variable.align), ..Placement::default() },
        space,
        initializer: variable.linkage.map(|_| Constant { ty: ty.clone(), kind }),
        ty,
        constant: false,
        // The host may write to it before a launch.
        externally_initialized: is_loaded && variable.linkage.is_some(),
        attributes: variable
            .is_managed
            .then(|| Attribute::Text(marks::MANAGED.into(), "".into()))
            .into_iter()
            .chain(variable.opaque.map(|it| Attribute::Text(marks::REFERENCE.into(), it.into())))
            .chain(variable.fields.as_deref().map(|it| Attribute::Text(marks::FIELDS.into(), it.into())))
            .collect(),
        metadata: Default::default(),
        line: variable.place.line,
    })
}

/// Gives the global `name` the initializer of `variable`, if there is one.
pub fn initialize(module: &mut Module, name: &str, variable: &Variable) -> Result<()> {
    if !variable.initializer.is_empty() {
        let initializer = initializer(module, variable)?;
        let global = &mut module.globals[name];
        (global.ty, global.initializer) = (initializer.ty.clone(), Some(initializer));
    }
    Ok(())
}

/// The address of a variable, function or alias of the module.
pub fn address_of(module: &Module, name: &str) -> Option<Constant> {
    let ty = match module.globals.get(name) {
        Some(global) => Type::Ptr(global.space),
        None if module.functions.contains_key(name) => Type::PTR,
        None => module.aliases.get(name)?.target.ty.clone(),
    };
    Some(Constant { ty, kind: ConstantKind::Address(name.into()) })
}

fn initializer(module: &Module, variable: &Variable) -> Result<Constant> {
    let (mut pieces, unit) = (Pieces::default(), variable.ty.bytes());
    let mut rest = &variable.initializer[..];
    while let Some(&(index, element)) = rest.first() {
        pieces.skip_to(index * unit);
        let mut used = 1;
        match element {
            Element::Number(number) => pieces.add_bytes(&number.encode(variable.ty)?.to_le_bytes()),
            Element::Address(reference) => pieces.add(address(module, reference, unit)?, unit),
            Element::Byte(reference, _) => {
                let continues = |&(&(at, element), byte): &(&(u64, Element), u32)| {
                    at == index + u64::from(byte)
                        && matches!(element, Element::Byte(other, which) if other == reference && which == byte)
                };
                used = if unit == 1 { rest.iter().zip(0..).take_while(continues).count() } else { 0 };
                pieces.add(address(module, reference, used as u64)?, used as u64);
            }
        }
        rest = &rest[used..];
    }
    pieces.skip_to(variable.size);
    Ok(pieces.finish())
}

/// As an integer of `size` bytes.
fn address(module: &Module, reference: Reference, size: u64) -> Result<Constant> {
    let Reference { name, generic, offset } = reference;
    ensure!(matches!(size, 4 | 8), "an address takes 4 or 8 bytes, in order");
    let expression =
        |op, ty| Constant { ty, kind: ConstantKind::Expr(Arc::new(ConstantExpr { op, flags: Flags::NONE })) };
    let mut pointer = address_of(module, name).ok_or_else(|| format!("{} is not declared", quote(name)))?;
    if generic && pointer.ty != Type::PTR {
        pointer = expression(Op::Cast { op: CastOp::AddrSpaceCast, value: pointer }, Type::PTR);
    }
    if offset != 0 {
        let (ty, indices) = (pointer.ty.clone(), vec![Constant::int(Bits::new(64, offset))]);
        pointer = expression(Op::Gep { element: Type::I8, base: pointer, indices }, ty);
    }
    Ok(expression(Op::Cast { op: CastOp::PtrToInt, value: pointer }, Type::Int(8 * size as u32)))
}

#[derive(Default)]
struct Pieces {
    done: Vec<Constant>,
    /// The numbers that follow.
    run: Vec<u8>,
    size: u64,
}

impl Pieces {
    fn add_bytes(&mut self, bytes: &[u8]) {
        self.run.extend(bytes);
        self.size += bytes.len() as u64;
    }

    fn add(&mut self, piece: Constant, size: u64) {
        self.end_run();
        self.done.push(piece);
        self.size += size;
    }

    /// A long run of zeros is not spelled out.
    fn skip_to(&mut self, offset: u64) {
        const ZEROS: [u8; 64] = [0; 64];
        let gap = offset - self.size;
        match ZEROS.get(..gap as usize) {
            Some(zeros) => self.add_bytes(zeros),
            None => self.add(Constant::zero(bytes(gap)), gap),
        }
    }

    fn end_run(&mut self) {
        if !self.run.is_empty() {
            let ty = bytes(self.run.len() as u64);
            self.done.push(Constant { ty, kind: ConstantKind::Bytes(std::mem::take(&mut self.run).into()) });
        }
    }

    fn finish(mut self) -> Constant {
        self.end_run();
        if let [only] = &self.done[..] {
            return only.clone();
        }
        let fields = self.done.iter().map(|piece| piece.ty.clone()).collect();
        let ty = Type::Struct(Arc::new(StructType { name: None, fields, packed: true, opaque: false }));
        Constant { ty, kind: ConstantKind::Members(self.done.into()) }
    }
}
