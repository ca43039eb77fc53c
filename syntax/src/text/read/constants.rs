//! Constants and constant expressions.

use std::sync::Arc;

use veriptx_ir::print::quote;
use veriptx_ir::wellformed::check_constant_shape;
use veriptx_ir::{BinaryOp, Bits, CastOp, Constant, ConstantExpr, ConstantKind, Flags, FloatKind, Op, Type};

use super::cursor::Parsed;
use super::instructions::gep_type;
use super::{Mention, Reader, limits};
use crate::text::float;
use crate::text::lexer::Token;

impl Reader<'_> {
    pub(super) fn typed_constant(&mut self) -> Parsed<Constant> {
        let ty = self.ty()?;
        self.constant(ty)
    }

    pub(super) fn constant(&mut self, ty: Type) -> Parsed<Constant> {
        let start = self.position;
        let kind = self.nested(|reader| reader.constant_kind(&ty))?;
        let constant = Constant { ty, kind };
        check_constant_shape(&self.module.layout, &constant).map_err(|why| self.fault_from(start, why))?;
        Ok(constant)
    }

    fn constant_kind(&mut self, ty: &Type) -> Parsed<ConstantKind> {
        match self.peek() {
            Token::Global => {
                let name = self.global_at(self.position)?;
                self.mentions.push((self.position, Mention::Global(name.clone())));
                self.bump();
                if *ty == Type::PTR || !self.in_code_space.contains(&name) {
                    return Ok(ConstantKind::Address(name));
                }
                let value = Constant { ty: Type::PTR, kind: ConstantKind::Address(name) };
                let op = Op::Cast { op: CastOp::AddrSpaceCast, value };
                Ok(ConstantKind::Expr(Arc::new(ConstantExpr { op, flags: Flags::NONE })))
            }
            Token::OpenBracket | Token::OpenBrace | Token::OpenAngle => self.members(ty),
            _ if self.token_at(self.position + 1) == Token::OpenParen && self.eat_word("splat") => {
                let element = self.parenthesized(Self::typed_constant)?;
                Ok(ConstantKind::Members(vec![element; ty.vector_len().unwrap_or(0) as usize].into()))
            }
            _ if self.eat_word("c") => Ok(ConstantKind::Bytes(self.bytes()?.into())),
            _ => self.literal(ty)?.map_or_else(|| self.expression(ty), Ok),
        }
    }

    fn literal(&mut self, ty: &Type) -> Parsed<Option<ConstantKind>> {
        if self.peek_text().len() > limits::NUMBER_LEN {
            return Err(self.blame(self.position, "is too long for a number"));
        }
        let literal = self.eat_keyword(|word| match (word, ty) {
            ("zeroinitializer", _) | ("null", Type::Ptr(_)) => Some(Constant::zero(ty.clone()).kind),
            ("undef", _) => Some(ConstantKind::Undef),
            ("poison", _) => Some(ConstantKind::Poison),
            (_, Type::Int(width)) => integer(*width, word).map(ConstantKind::Scalar),
            _ => None,
        });
        match (literal, ty) {
            (None, Type::Float(kind)) => Ok(self.float(*kind)?.map(ConstantKind::Scalar)),
            (literal, _) => Ok(literal),
        }
    }

    fn float(&mut self, kind: FloatKind) -> Parsed<Option<Bits>> {
        let word = self.peek_text();
        if !word.ends_with("nan") || self.token_at(self.position + 1) != Token::OpenParen {
            return Ok(self.eat_keyword(|word| float::parse(kind, word, None)));
        }
        self.bump();
        let payload = |text: &str| float::parse(kind, word, Some(float::hex(text.strip_prefix("0x")?)?));
        self.parenthesized(|reader| reader.keyword("a NaN's payload", payload)).map(Some)
    }

    /// A bare integer of the given width.
    pub(super) fn integer(&mut self, width: u32) -> Parsed<Bits> {
        self.keyword("an integer", |word| integer(width, word))
    }

    fn members(&mut self, ty: &Type) -> Parsed<ConstantKind> {
        let brackets: &[_] = match ty {
            Type::Array(_) => &[(Token::OpenBracket, Token::CloseBracket)],
            Type::Vector(_) => &[(Token::OpenAngle, Token::CloseAngle)],
            Type::Struct(record) if record.packed => {
                &[(Token::OpenAngle, Token::CloseAngle), (Token::OpenBrace, Token::CloseBrace)]
            }
            Type::Struct(_) => &[(Token::OpenBrace, Token::CloseBrace)],
            _ => return Err(self.expected(&format!("a value of type {}", quote(ty)))),
        };
        brackets.iter().try_for_each(|&(open, _)| self.expect(open))?;
        let members = self.list(brackets[brackets.len() - 1].1, Self::typed_constant)?;
        if brackets.len() == 2 {
            self.expect(Token::CloseAngle)?;
        }
        Ok(ConstantKind::Members(members.into()))
    }

    fn expression(&mut self, ty: &Type) -> Parsed<ConstantKind> {
        let start = self.position;
        match self.eat_expression()? {
            Some(constant) if constant.ty == *ty => Ok(constant.kind),
            Some(constant) => {
                let message = format!("this expression has type {}, not {}", quote(constant.ty), quote(ty));
                Err(self.fault_from(start, message))
            }
            None => Err(self.expected(&format!("a value of type {}", quote(ty)))),
        }
    }

    pub(super) fn eat_expression(&mut self) -> Parsed<Option<Constant>> {
        self.refuse(&["blockaddress", "dso_local_equivalent", "no_cfi", "ptrauth"])?;
        self.refuse(&["extractelement", "insertelement", "shufflevector"])?;
        let (flags, (op, ty)) = if let Some(op) = self.eat_keyword(CastOp::from_keyword) {
            (Flags::NONE, self.parenthesized(|reader| reader.cast_operands(op))?)
        } else if let Some(op) = self.eat_keyword(BinaryOp::from_keyword) {
            (self.flags(), self.parenthesized(|reader| reader.binary_operands(op))?)
        } else if self.eat_word("getelementptr") {
            let flags = self.flags();
            self.refuse(&["inrange"])?;
            (flags, self.parenthesized(Self::gep_operands)?)
        } else {
            return Ok(None);
        };
        Ok(Some(match op {
            Op::Cast { op: CastOp::Bitcast, value } if value.ty == ty => value,
            op => Constant { ty, kind: ConstantKind::Expr(Arc::new(ConstantExpr { op, flags })) },
        }))
    }

    fn cast_operands(&mut self, op: CastOp) -> Parsed<(Op<Constant>, Type)> {
        let value = self.typed_constant()?;
        self.expect_word("to")?;
        Ok((Op::Cast { op, value }, self.ty()?))
    }

    fn binary_operands(&mut self, op: BinaryOp) -> Parsed<(Op<Constant>, Type)> {
        let lhs = self.typed_constant()?;
        self.expect(Token::Comma)?;
        let ty = lhs.ty.clone();
        Ok((Op::Binary { op, lhs, rhs: self.typed_constant()? }, ty))
    }

    fn gep_operands(&mut self) -> Parsed<(Op<Constant>, Type)> {
        let element = self.ty()?;
        self.expect(Token::Comma)?;
        let base = self.typed_constant()?;
        let mut indices = Vec::new();
        while self.eat(Token::Comma) {
            // This older form of `inrange` is a promise that LLVM 22 cannot spell, and is safe to forget.
            self.eat_word("inrange");
            indices.push(self.typed_constant()?);
        }
        let ty = gep_type(&base.ty, indices.iter().map(|index| &index.ty));
        Ok((Op::Gep { element, base, indices }, ty))
    }
}

/// As in LLVM, a number that does not fit wraps.
fn integer(width: u32, word: &str) -> Option<Bits> {
    let parse = |text: &str, digits: &str, radix| {
        let valid = digits.len() <= limits::NUMBER_LEN && digits.chars().all(|c| c.is_digit(radix));
        valid.then(|| Bits::parse(width, text, radix))?
    };
    match word.split_at_checked(3) {
        _ if width == 1 && matches!(word, "true" | "false") => Some(Bits::from_bool(word == "true")),
        Some(("u0x", digits)) => parse(digits, digits, 16),
        // The highest bit that is set is the sign.
        Some(("s0x", digits)) => {
            parse(digits, digits, 16).map(|bits| bits.resize(bits.active_bits().max(1)).sresize(width))
        }
        _ => parse(word, word.strip_prefix('-').unwrap_or(word), 10),
    }
}
