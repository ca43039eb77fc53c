//! Instructions. This works out the type of each result, and leaves judging the operands to `wellformed`.

use veriptx_ir::print::quote;
use veriptx_ir::{
    Access, AtomicOp, Atomicity, BinaryOp, Bits, Block, CastOp, Constant, ConstantKind, Flags, FloatOp,
    FloatPredicate, InstData, IntPredicate, Op, Ordering, Scope, Type, Value,
};

use super::Reader;
use super::body::Body;
use super::cursor::Parsed;
use crate::text::lexer::Token;

/// An operation and the type of its result.
type Typed = (Op, Type);

#[rustfmt::skip]
const UNSUPPORTED: &[&str] = &[
    "invoke", "landingpad", "resume", "catchswitch", "catchpad", "catchret", "cleanuppad", "cleanupret",
    "callbr", "indirectbr",
];

/// The result of a `getelementptr` is a vector if any operand is.
pub(super) fn gep_type<'a>(base: &Type, mut indices: impl Iterator<Item = &'a Type>) -> Type {
    match indices.find_map(Type::vector_len) {
        Some(len) if base.vector_len().is_none() => Type::vector(len, base.clone()),
        _ => base.clone(),
    }
}

impl Reader<'_> {
    pub(super) fn flags(&mut self) -> Flags {
        let flag = |word: &str| match word {
            "fast" => Some(Flags::FAST),
            _ => Flags::KEYWORDS.iter().find(|(_, keyword)| *keyword == word).map(|(flag, _)| *flag),
        };
        let flags = std::iter::from_fn(|| self.eat_keyword(flag)).fold(Flags::NONE, |all, flag| all | flag);
        if flags.contains(Flags::INBOUNDS) { flags.without(Flags::NUSW) } else { flags }
    }

    fn ordering(&mut self) -> Parsed<Ordering> {
        self.keyword("an ordering such as `monotonic`", Ordering::from_keyword)
    }

    fn atomicity(&mut self) -> Parsed<Atomicity> {
        let mut scope = Scope::System;
        if self.eat_word("syncscope") {
            let name = self.parenthesized(Self::string)?;
            scope = Scope::from_keyword(&name)
                .ok_or_else(|| self.unsupported(&format!("the syncscope {}", quote(&name))))?;
        }
        Ok(Atomicity { scope, ordering: self.ordering()? })
    }

    /// Takes `, word`.
    fn eat_option(&mut self, word: &str) -> bool {
        self.text_at(self.position + 1) == word && self.eat(Token::Comma) && self.eat_word(word)
    }

    fn optional_alignment(&mut self) -> Parsed<Option<u64>> {
        self.eat_option("align").then(|| self.alignment()).transpose()
    }

    /// What follows the operands of a load or store of `ty`.
    fn access(&mut self, ty: &Type, is_atomic: bool, volatile: bool) -> Parsed<Access> {
        let atomic = is_atomic.then(|| self.atomicity()).transpose()?;
        match self.optional_alignment()? {
            None if is_atomic => Err(self.expected("`, align` on an atomic access")),
            align => {
                Ok(Access { align: align.unwrap_or_else(|| self.module.layout.align(ty)), volatile, atomic })
            }
        }
    }

    /// The access of an `atomicrmw` or `cmpxchg` on `ty`, whose default alignment is its size.
    fn atomic_access(&mut self, ty: &Type, atomicity: Atomicity, volatile: bool) -> Parsed<Access> {
        let align = self.optional_alignment()?.unwrap_or_else(|| self.module.layout.store_size(ty));
        Ok(Access { align, volatile, atomic: Some(atomicity) })
    }

    fn path(&mut self) -> Parsed<Vec<u32>> {
        self.expect(Token::Comma)?;
        let mut path = vec![self.number("an index")?];
        while self.eat_operand_comma() {
            path.push(self.number("an index")?);
        }
        Ok(path)
    }
}

impl Body<'_, '_> {
    pub(super) fn instruction(&mut self) -> Parsed<InstData> {
        let tail = self.reader.eat_any(&["tail", "musttail", "notail"]);
        if tail.is_some() && self.reader.peek_text() != "call" {
            return Err(self.reader.expected("`call`"));
        }
        let start = self.reader.position;
        let opcode = self.reader.bump();
        let flags = self.reader.flags();
        let (op, ty) = match opcode {
            "call" => self.call(tail)?,
            "load" => self.load()?,
            "store" => (self.store()?, Type::Void),
            "getelementptr" => self.gep()?,
            "alloca" => self.alloca()?,
            "atomicrmw" => self.atomic_rmw()?,
            "cmpxchg" => self.cmpxchg()?,
            "fence" => (Op::Fence(self.reader.atomicity()?), Type::Void),
            "phi" => self.phi()?,
            "br" => (self.branch()?, Type::Void),
            "switch" => (self.switch()?, Type::Void),
            "ret" => (self.ret()?, Type::Void),
            "unreachable" => (Op::Unreachable, Type::Void),
            _ => match self.computation(opcode)? {
                Some(typed) => typed,
                None => {
                    self.reader.position = start;
                    self.reader.refuse(UNSUPPORTED)?;
                    return Err(self.reader.expected("an instruction"));
                }
            },
        };
        Ok(InstData { flags, ..InstData::new(op, ty) })
    }

    /// An instruction that is no more than its operands.
    fn computation(&mut self, opcode: &str) -> Parsed<Option<Typed>> {
        Ok(Some(match opcode {
            "icmp" => {
                let predicate =
                    self.reader.keyword("a predicate such as `eq`", IntPredicate::from_keyword)?;
                let (lhs, rhs, ty) = self.pair()?;
                (Op::IntCompare { predicate, lhs, rhs }, ty.with_scalar(Type::BOOL))
            }
            "fcmp" => {
                let predicate =
                    self.reader.keyword("a predicate such as `oeq`", FloatPredicate::from_keyword)?;
                let (lhs, rhs, ty) = self.pair()?;
                (Op::FloatCompare { predicate, lhs, rhs }, ty.with_scalar(Type::BOOL))
            }
            "select" => {
                let (condition, then, otherwise) = (self.typed_value()?, self.next()?, self.next()?);
                (Op::Select { condition, then, otherwise }, self.type_of(then))
            }
            "fneg" => self.typed_value().map(|value| (Op::FloatNeg { value }, self.type_of(value)))?,
            "freeze" => self.typed_value().map(|value| (Op::Freeze { value }, self.type_of(value)))?,
            "extractelement" => {
                let (vector, index) = (self.typed_value()?, self.next()?);
                (Op::ExtractElement { vector, index }, self.function.type_of(vector).scalar().clone())
            }
            "insertelement" => {
                let (vector, element, index) = (self.typed_value()?, self.next()?, self.next()?);
                (Op::InsertElement { vector, element, index }, self.type_of(vector))
            }
            "shufflevector" => self.shuffle()?,
            "extractvalue" => self.extract_value()?,
            "insertvalue" => {
                let (aggregate, member, path) = (self.typed_value()?, self.next()?, self.reader.path()?);
                (Op::InsertValue { aggregate, member, path }, self.type_of(aggregate))
            }
            "va_arg" => {
                let list = self.typed_value()?;
                self.reader.expect(Token::Comma)?;
                (Op::VaArg { list }, self.reader.ty()?)
            }
            _ => return self.arithmetic(opcode),
        }))
    }

    fn arithmetic(&mut self, opcode: &str) -> Parsed<Option<Typed>> {
        Ok(if let Some(op) = BinaryOp::from_keyword(opcode) {
            let (lhs, rhs, ty) = self.pair()?;
            Some((Op::Binary { op, lhs, rhs }, ty))
        } else if let Some(op) = FloatOp::from_keyword(opcode) {
            let (lhs, rhs, ty) = self.pair()?;
            Some((Op::FloatBinary { op, lhs, rhs }, ty))
        } else if let Some(op) = CastOp::from_keyword(opcode) {
            let value = self.typed_value()?;
            self.reader.expect_word("to")?;
            Some((Op::Cast { op, value }, self.reader.ty()?))
        } else {
            None
        })
    }

    fn type_of(&self, value: Value) -> Type {
        self.function.type_of(value).clone()
    }

    /// `, i32 %a`
    fn next(&mut self) -> Parsed<Value> {
        self.reader.expect(Token::Comma)?;
        self.typed_value()
    }

    /// `i32 %a, %b`
    fn pair(&mut self) -> Parsed<(Value, Value, Type)> {
        let ty = self.reader.ty()?;
        let lhs = self.value(&ty)?;
        self.reader.expect(Token::Comma)?;
        Ok((lhs, self.value(&ty)?, ty))
    }

    fn shuffle(&mut self) -> Parsed<Typed> {
        let (lhs, rhs) = (self.typed_value()?, self.next()?);
        self.reader.expect(Token::Comma)?;
        let start = self.reader.position;
        let mask = self.reader.typed_constant()?;
        let lane = |index| match mask.member(index)?.kind {
            ConstantKind::Scalar(bits) => Some(Some(bits.to_count())),
            ConstantKind::Undef | ConstantKind::Poison => Some(None),
            _ => None,
        };
        let len = mask.ty.vector_len().filter(|_| *mask.ty.scalar() == Type::I32);
        let Some(lanes) = len.and_then(|len| (0..len).map(lane).collect()) else {
            return Err(self.reader.fault_from(start, "a shuffle's mask is a vector of `i32` numbers"));
        };
        let ty = mask.ty.with_scalar(self.function.type_of(lhs).scalar().clone());
        Ok((Op::Shuffle { lhs, rhs, mask: lanes }, ty))
    }

    fn extract_value(&mut self) -> Parsed<Typed> {
        let start = self.reader.position;
        let (aggregate, path) = (self.typed_value()?, self.reader.path()?);
        let ty = self.function.type_of(aggregate);
        match path.iter().try_fold(ty, |ty, &index| ty.member(index.into())) {
            Some(member) => Ok((Op::ExtractValue { aggregate, path }, member.clone())),
            None => Err(self.reader.fault_from(start, format!("{} has no such member", quote(ty)))),
        }
    }

    fn gep(&mut self) -> Parsed<Typed> {
        let (element, base) = (self.reader.ty()?, self.next()?);
        let mut indices = Vec::new();
        while self.reader.eat_operand_comma() {
            indices.push(self.typed_value()?);
        }
        let ty =
            gep_type(self.function.type_of(base), indices.iter().map(|&index| self.function.type_of(index)));
        Ok((Op::Gep { element, base, indices }, ty))
    }

    fn phi(&mut self) -> Parsed<Typed> {
        let ty = self.reader.ty()?;
        let mut incoming = Vec::new();
        let mut more = self.reader.peek() == Token::OpenBracket;
        while more {
            self.reader.expect(Token::OpenBracket)?;
            let value = self.value(&ty)?;
            self.reader.expect(Token::Comma)?;
            incoming.push((self.block_name()?, value));
            self.reader.expect(Token::CloseBracket)?;
            more = self.reader.eat_operand_comma();
        }
        Ok((Op::Phi { incoming }, ty))
    }

    fn alloca(&mut self) -> Parsed<Typed> {
        self.reader.refuse(&["inalloca", "swifterror"])?;
        let element = self.reader.ty()?;
        let has_count = !matches!(self.reader.text_at(self.reader.position + 1), "align" | "addrspace");
        let count = match has_count && self.reader.eat_operand_comma() {
            true => self.typed_value()?,
            false => self.function.constant(Constant::int(Bits::new(32, 1))),
        };
        let align = self.reader.optional_alignment()?;
        let align = align.unwrap_or_else(|| self.reader.module.layout.preferred_align(&element));
        if self.reader.text_at(self.reader.position + 1) == "addrspace" {
            self.reader.expect(Token::Comma)?;
        }
        Ok((Op::Alloca { element, count, align }, Type::Ptr(self.reader.address_space()?)))
    }

    fn load(&mut self) -> Parsed<Typed> {
        let (is_atomic, volatile) = (self.reader.eat_word("atomic"), self.reader.eat_word("volatile"));
        let (ty, pointer) = (self.reader.ty()?, self.next()?);
        Ok((Op::Load { pointer, access: self.reader.access(&ty, is_atomic, volatile)? }, ty))
    }

    fn store(&mut self) -> Parsed<Op> {
        let (is_atomic, volatile) = (self.reader.eat_word("atomic"), self.reader.eat_word("volatile"));
        let (value, pointer) = (self.typed_value()?, self.next()?);
        let access = self.reader.access(self.function.type_of(value), is_atomic, volatile)?;
        Ok(Op::Store { value, pointer, access })
    }

    fn atomic_rmw(&mut self) -> Parsed<Typed> {
        let volatile = self.reader.eat_word("volatile");
        let op = self.reader.keyword("an atomic operation such as `add`", AtomicOp::from_keyword)?;
        let (pointer, value, atomicity) = (self.typed_value()?, self.next()?, self.reader.atomicity()?);
        let ty = self.type_of(value);
        let access = self.reader.atomic_access(&ty, atomicity, volatile)?;
        Ok((Op::AtomicRmw { op, pointer, value, access }, ty))
    }

    fn cmpxchg(&mut self) -> Parsed<Typed> {
        let (weak, volatile) = (self.reader.eat_word("weak"), self.reader.eat_word("volatile"));
        let (pointer, expected, new) = (self.typed_value()?, self.next()?, self.next()?);
        let (atomicity, failure) = (self.reader.atomicity()?, self.reader.ordering()?);
        let ty = self.type_of(new);
        let access = self.reader.atomic_access(&ty, atomicity, volatile)?;
        Ok((Op::CmpXchg { pointer, expected, new, access, failure, weak }, Type::tuple(vec![ty, Type::BOOL])))
    }

    fn ret(&mut self) -> Parsed<Op> {
        let ty = self.reader.result_type()?;
        Ok(Op::Return { value: (ty != Type::Void).then(|| self.value(&ty)).transpose()? })
    }

    /// `, label %a`
    fn next_label(&mut self) -> Parsed<Block> {
        self.reader.expect(Token::Comma)?;
        self.reader.expect_word("label")?;
        self.block_name()
    }

    fn branch(&mut self) -> Parsed<Op> {
        if self.reader.eat_word("label") {
            return Ok(Op::Jump { target: self.block_name()? });
        }
        Ok(Op::Branch {
            condition: self.typed_value()?,
            then: self.next_label()?,
            otherwise: self.next_label()?,
        })
    }

    fn switch(&mut self) -> Parsed<Op> {
        let (value, default) = (self.typed_value()?, self.next_label()?);
        self.reader.expect(Token::OpenBracket)?;
        let mut cases = Vec::new();
        while !self.reader.eat(Token::CloseBracket) {
            let start = self.reader.position;
            let Some(case) = self.reader.typed_constant()?.as_int().cloned() else {
                return Err(self.reader.fault_from(start, "a case of a switch is an integer"));
            };
            cases.push((case, self.next_label()?));
        }
        Ok(Op::Switch { value, default, cases })
    }
}
