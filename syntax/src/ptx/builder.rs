//! Appends IR to a function. Its methods take `&self`, so that the meaning of an instruction reads as a formula.
//!
//! Arithmetic on constants is folded, which spares an immediate operand the tests that a register needs.

use std::cell::{Cell, Ref, RefCell, RefMut};
use std::sync::Arc;

use veriptx_ir::{
    Attachments, BinaryOp, Bits, Block, Call, Callee, CastOp, Constant, ConstantKind, Convention, Function,
    InstData, IntPredicate, Op, Signature, Symbol, Type, Value,
};

pub struct Builder {
    function: RefCell<Function>,
    /// `None` after a terminator.
    block: Cell<Option<Block>>,
    /// What new instructions are given.
    pub line: u32,
    pub metadata: Attachments,
}

/// A value, or a number that takes the width of the operand beside it.
pub trait Term: Copy {
    fn beside(self, builder: &Builder, other: Value) -> Value;
}

impl Term for Value {
    fn beside(self, _: &Builder, _: Value) -> Value {
        self
    }
}

impl Term for i64 {
    fn beside(self, builder: &Builder, other: Value) -> Value {
        builder.int(builder.width(other), self)
    }
}

macro_rules! operators {
    ($($name:ident $op:ident),*) => {
        $(pub fn $name(&self, lhs: Value, rhs: impl Term) -> Value {
            self.binary(BinaryOp::$op, lhs, rhs)
        })*
    };
}

impl Builder {
    pub fn new(function: Function) -> Self {
        Self {
            line: function.line,
            function: function.into(),
            block: None.into(),
            metadata: Attachments::default(),
        }
    }

    pub fn function(&self) -> Ref<'_, Function> {
        self.function.borrow()
    }

    pub fn function_mut(&self) -> RefMut<'_, Function> {
        self.function.borrow_mut()
    }

    pub fn finish(self) -> Function {
        self.function.into_inner()
    }

    pub fn new_block(&self) -> Block {
        self.function_mut().create_block(None)
    }

    /// Lays out `block` and goes on there. An open block falls into it.
    pub fn enter(&self, block: Block) {
        if self.is_open() {
            self.terminate(Op::Jump { target: block });
        }
        self.function_mut().layout.push(block);
        self.resume(block);
    }

    /// Goes on at the end of a block that is laid out.
    pub fn resume(&self, block: Block) {
        self.block.set(Some(block));
    }

    pub fn is_open(&self) -> bool {
        self.block.get().is_some()
    }

    /// The open block. After a terminator it is a new one, which nothing reaches.
    pub fn block(&self) -> Block {
        self.block.get().unwrap_or_else(|| {
            let block = self.new_block();
            self.enter(block);
            block
        })
    }

    pub fn data(&self, op: Op, ty: Type) -> InstData {
        InstData { line: self.line, metadata: self.metadata.clone(), ..InstData::new(op, ty) }
    }

    pub fn append(&self, data: InstData) -> Value {
        let (block, ends) = (self.block(), data.op.is_terminator());
        self.block.set((!ends).then_some(block));
        self.function_mut().append(block, data).into()
    }

    pub fn emit(&self, op: Op, ty: Type) -> Value {
        self.append(self.data(op, ty))
    }

    pub fn terminate(&self, op: Op) {
        self.emit(op, Type::Void);
    }

    /// Leaves the open block, which has been given a terminator by other means.
    pub fn close(&self) {
        self.block.set(None);
    }

    pub fn type_of(&self, value: Value) -> Type {
        self.function().type_of(value).clone()
    }

    /// Of an integer.
    pub fn width(&self, value: Value) -> u32 {
        self.function().type_of(value).int_width().unwrap_or(1)
    }

    pub fn known(&self, value: Value) -> Option<Bits> {
        self.function().as_int(value).cloned()
    }

    pub fn constant(&self, constant: Constant) -> Value {
        self.function_mut().constant(constant)
    }

    pub fn bits(&self, bits: Bits) -> Value {
        self.constant(Constant::int(bits))
    }

    pub fn int(&self, width: u32, value: i64) -> Value {
        self.bits(Bits::from_i64(width, value))
    }

    pub fn undef(&self, ty: Type) -> Value {
        self.constant(Constant { ty, kind: ConstantKind::Undef })
    }

    /// A value of which the manual says nothing.
    pub fn unspecified(&self, width: u32) -> Value {
        self.freeze(self.undef(Type::Int(width)))
    }

    pub fn freeze(&self, value: Value) -> Value {
        if self.known(value).is_some() { value } else { self.emit(Op::Freeze { value }, self.type_of(value)) }
    }

    operators!(add Add, sub Sub, mul Mul, and And, or Or, xor Xor, shl Shl, lshr LShr);

    pub fn binary(&self, op: BinaryOp, lhs: Value, rhs: impl Term) -> Value {
        use BinaryOp::*;
        let rhs = rhs.beside(self, lhs);
        match (self.known(lhs), self.known(rhs)) {
            (Some(a), Some(b)) if !op.is_division() => self.bits(a.apply(op, &b)),
            (_, Some(b)) if b.is_zero() && matches!(op, Add | Sub | Or | Xor | Shl | LShr | AShr) => lhs,
            (_, Some(b)) if b.is_zero() && op == And => rhs,
            _ => self.emit(Op::Binary { op, lhs, rhs }, self.type_of(lhs)),
        }
    }

    pub fn not(&self, value: Value) -> Value {
        self.xor(value, -1)
    }

    pub fn compare(&self, predicate: IntPredicate, lhs: Value, rhs: impl Term) -> Value {
        let rhs = rhs.beside(self, lhs);
        match (predicate, self.known(lhs), self.known(rhs)) {
            (IntPredicate::Eq, Some(a), Some(b)) => self.bits(Bits::from_bool(a == b)),
            (IntPredicate::Ult, Some(a), Some(b)) => self.bits(Bits::from_bool(a.ult(&b))),
            _ => self.emit(Op::IntCompare { predicate, lhs, rhs }, Type::BOOL),
        }
    }

    pub fn select(&self, condition: Value, then: Value, otherwise: impl Term) -> Value {
        let otherwise = otherwise.beside(self, then);
        match self.known(condition) {
            Some(known) if known.is_one() => then,
            Some(_) => otherwise,
            None => self.emit(Op::Select { condition, then, otherwise }, self.type_of(then)),
        }
    }

    /// The lesser of an unsigned value and `most`.
    pub fn at_most(&self, value: Value, most: u32) -> Value {
        let most = self.int(self.width(value), most.into());
        match self.known(value) {
            Some(_) => self.select(self.compare(IntPredicate::Ult, value, most), value, most),
            None => self.overloaded("umin", &[value, most]),
        }
    }

    /// `value` itself if it has that type.
    pub fn cast(&self, op: CastOp, value: Value, ty: Type) -> Value {
        if self.type_of(value) == ty { value } else { self.emit(Op::Cast { op, value }, ty) }
    }

    pub fn bitcast(&self, value: Value, ty: Type) -> Value {
        let scalar = self.function().as_constant(value).map(|constant| constant.kind.clone());
        match scalar {
            Some(kind @ ConstantKind::Scalar(_)) if ty.vector_len().is_none() => {
                self.constant(Constant { ty, kind })
            }
            _ => self.cast(CastOp::Bitcast, value, ty),
        }
    }

    /// Truncates or extends an integer.
    pub fn resize(&self, value: Value, width: u32, signed: bool) -> Value {
        let op = match self.known(value) {
            Some(bits) => return self.bits(if signed { bits.sresize(width) } else { bits.resize(width) }),
            None if width < self.width(value) => CastOp::Trunc,
            None if signed => CastOp::SExt,
            None => CastOp::ZExt,
        };
        self.cast(op, value, Type::Int(width))
    }

    /// The `width` bits from `low` on.
    pub fn field(&self, value: Value, low: u32, width: u32) -> Value {
        self.resize(self.lshr(value, i64::from(low)), width, false)
    }

    /// `count` equal parts, the lowest first.
    pub fn split(&self, value: Value, count: u32) -> Vec<Value> {
        let width = self.width(value) / count;
        (0..count).map(|index| self.field(value, index * width, width)).collect()
    }

    /// One part or more of one width, the lowest first.
    pub fn join(&self, parts: &[Value]) -> Value {
        let width = self.width(parts[0]);
        let widen = |part| self.resize(part, width * parts.len() as u32, false);
        let place = |all, (index, &part)| self.or(all, self.shl(widen(part), index * i64::from(width)));
        (1..).zip(&parts[1..]).fold(widen(parts[0]), place)
    }

    pub fn member(&self, aggregate: Value, index: u32, ty: Type) -> Value {
        self.emit(Op::ExtractValue { aggregate, path: vec![index] }, ty)
    }

    pub fn signature(&self, result: Type, args: &[Value]) -> Arc<Signature> {
        Arc::new(Signature {
            result,
            params: args.iter().map(|&arg| self.type_of(arg)).collect(),
            variadic: false,
        })
    }

    pub fn call_of(&self, callee: Callee, result: Type, args: &[Value]) -> Call {
        Call {
            callee,
            signature: self.signature(result, args),
            args: args.to_vec(),
            metadata_args: Vec::new(),
            attributes: Default::default(),
            convention: Convention::C,
            tail: None,
        }
    }

    /// Calls a function by its whole name.
    pub fn call(&self, name: impl Into<Symbol>, result: Type, args: &[Value]) -> Value {
        self.emit(Op::Call(self.call_of(Callee::named(name.into()), result.clone(), args).into()), result)
    }

    /// Calls an intrinsic of LLVM's whose result has the type of its first argument.
    pub fn overloaded(&self, name: &str, args: &[Value]) -> Value {
        let ty = self.type_of(args[0]);
        self.call(format!("llvm.{name}.{}", veriptx_ir::intrinsics::type_suffix(&ty)), ty, args)
    }
}
