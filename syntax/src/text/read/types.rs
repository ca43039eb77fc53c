//! Types. A typed pointer becomes an opaque one, which also cuts every cycle that LLVM allows.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use veriptx_ir::print::quote;
use veriptx_ir::{FloatKind, Signature, StructType, Symbol, Type};

use super::cursor::Parsed;
use super::{Reader, limits};
use crate::text::lexer::Token;

/// The types met so far. Equal types share one allocation, which makes comparing them quick.
#[derive(Default)]
pub(super) struct Types {
    named: FxHashMap<Symbol, Named>,
    /// How many definitions of named types are being read.
    open_definitions: u32,
    /// By whether it is a vector, length and element.
    sequences: FxHashMap<(bool, u64, Type), Type>,
    structs: FxHashSet<Type>,
    signatures: FxHashSet<Arc<Signature>>,
    /// What the last type pointed to, if it was a typed pointer.
    pub pointee: Option<Type>,
}

enum Named {
    Unread { position: usize },
    Reading,
    Read { ty: Measured, end: usize },
}

/// A type, and the extent of its tree.
#[derive(Clone)]
struct Measured {
    ty: Type,
    height: u32,
    parts: u32,
}

impl From<Type> for Measured {
    fn from(ty: Type) -> Self {
        Self { ty, height: 1, parts: 1 }
    }
}

/// What the text calls a type: only calls and aliases may name a function's.
pub(super) enum Written<T = Type> {
    Value(T),
    Function(Arc<Signature>),
}

impl Reader<'_> {
    /// Any type but a function's.
    pub(super) fn result_type(&mut self) -> Parsed<Type> {
        Ok(self.measured_type()?.ty)
    }

    /// The type of a value.
    pub(super) fn ty(&mut self) -> Parsed<Type> {
        Ok(self.member_type()?.ty)
    }

    /// The type of a value, or `metadata`.
    pub(super) fn param_type(&mut self) -> Parsed<Type> {
        if self.eat_word("metadata") { Ok(Type::Metadata) } else { self.ty() }
    }

    pub(super) fn written_type(&mut self) -> Parsed<Written> {
        Ok(match self.suffixed_type()? {
            Written::Value(measured) => Written::Value(measured.ty),
            Written::Function(signature) => Written::Function(signature),
        })
    }

    pub(super) fn at_type(&self) -> bool {
        let word = self.peek_text();
        matches!(self.peek(), Token::Local | Token::OpenBracket | Token::OpenBrace | Token::OpenAngle)
            || matches!(word, "ptr" | "void")
            || int_digits(word).is_some()
            || FloatKind::from_keyword(word).is_some()
    }

    pub(super) fn signature(&mut self, result: Type, params: Vec<Type>, variadic: bool) -> Arc<Signature> {
        let signature = Signature { result, params, variadic };
        self.types.signatures.get(&signature).cloned().unwrap_or_else(|| {
            let signature = Arc::new(signature);
            self.types.signatures.insert(signature.clone());
            signature
        })
    }

    /// Reads `(a, b, ...)`, and says whether the dots were there.
    pub(super) fn params<T>(
        &mut self,
        mut param: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<(Vec<T>, bool)> {
        self.expect(Token::OpenParen)?;
        let mut params = Vec::new();
        while self.list_continues(params.is_empty(), Token::CloseParen)? {
            if self.eat_word("...") {
                return self.expect(Token::CloseParen).map(|()| (params, true));
            }
            params.push(param(self)?);
        }
        Ok((params, false))
    }

    fn member_type(&mut self) -> Parsed<Measured> {
        let start = self.position;
        let measured = self.measured_type()?;
        match measured.ty {
            Type::Void | Type::Metadata => Err(self.blame(start, "is not the type of a value")),
            _ => Ok(measured),
        }
    }

    fn measured_type(&mut self) -> Parsed<Measured> {
        let start = self.position;
        match self.suffixed_type()? {
            Written::Value(measured) => Ok(measured),
            Written::Function(_) => Err(self.fault_from(start, "a function type is not the type of a value")),
        }
    }

    fn suffixed_type(&mut self) -> Parsed<Written<Measured>> {
        let mut written = Written::Value(match self.skip_pointee() {
            true => Type::Void.into(),
            false => self.nested(Self::plain_type)?,
        });
        let mut pointee = None;
        loop {
            written = match (self.peek(), written) {
                (Token::OpenParen, Written::Value(result)) => {
                    let (params, variadic) = self.nested(|reader| reader.params(Self::param_type))?;
                    Written::Function(self.signature(result.ty, params, variadic))
                }
                (_, written) if self.is_pointer_suffix(self.position) => {
                    let space = self.address_space()?;
                    self.expect(Token::Star)?;
                    pointee = if let Written::Value(measured) = written { Some(measured.ty) } else { None };
                    Written::Value(Type::Ptr(space).into())
                }
                (_, written) => {
                    self.types.pointee = pointee;
                    return Ok(written);
                }
            };
        }
    }

    fn is_pointer_suffix(&self, position: usize) -> bool {
        self.token_at(position) == Token::Star || self.text_at(position) == "addrspace"
    }

    /// In the definition of a named type, steps over what a typed pointer points to: it may be that very type.
    fn skip_pointee(&mut self) -> bool {
        if self.types.open_definitions == 0 || !self.at_type() || self.peek_text() == "ptr" {
            return false;
        }
        let mut end = self.after_group(self.position);
        if self.token_at(end) == Token::OpenParen {
            end = self.after_group(end);
        }
        let is_pointee = self.is_pointer_suffix(end);
        if is_pointee {
            self.position = end;
        }
        is_pointee
    }

    fn plain_type(&mut self) -> Parsed<Measured> {
        match self.peek() {
            Token::Local => self.named_type(),
            Token::OpenBracket => self.sequence_type(false),
            Token::OpenAngle if self.token_at(self.position + 1) != Token::OpenBrace => {
                self.sequence_type(true)
            }
            Token::OpenAngle | Token::OpenBrace => self.struct_type(None),
            _ => self.scalar_type().map(Measured::from),
        }
    }

    fn scalar_type(&mut self) -> Parsed<Type> {
        let word = self.peek_text();
        if let Some(digits) = int_digits(word) {
            let width = digits.parse().ok().filter(|width| (1..=limits::INT_WIDTH).contains(width));
            let message = || format!("an integer type has 1 to {} bits", limits::INT_WIDTH);
            let width = width.ok_or_else(|| self.fault(self.position, message()))?;
            self.bump();
            return Ok(Type::Int(width));
        }
        if self.eat_word("ptr") {
            return self.address_space().map(Type::Ptr);
        }
        self.refuse(&["token", "target", "x86_amx", "x86_mmx", "label"])?;
        self.keyword("a type", |word| match word {
            "void" => Some(Type::Void),
            "metadata" => Some(Type::Metadata),
            _ => FloatKind::from_keyword(word).map(Type::Float),
        })
    }

    fn sequence_type(&mut self, is_vector: bool) -> Parsed<Measured> {
        let start = self.position;
        self.bump();
        self.refuse(&["vscale"])?;
        // `[4x i8]` makes one word of the length and the `x`.
        let joined = self.eat_keyword(|word| word.strip_suffix('x')?.parse().ok());
        let len = joined.map_or_else(|| self.number("a length"), Ok)?;
        if joined.is_none() {
            self.expect_word("x")?;
        }
        let element = self.member_type()?;
        self.expect(if is_vector { Token::CloseAngle } else { Token::CloseBracket })?;
        if is_vector && !(1..=limits::VECTOR_LEN).contains(&len) {
            return Err(self.fault_from(start, format!("a vector has 1 to {} elements", limits::VECTOR_LEN)));
        }
        if is_vector && !matches!(element.ty, Type::Int(_) | Type::Float(_) | Type::Ptr(_)) {
            return Err(self.fault_from(start, "a vector holds integers, floats or pointers"));
        }
        let make = if is_vector { Type::vector } else { Type::array };
        let entry = self.types.sequences.entry((is_vector, len, element.ty.clone()));
        let ty = entry.or_insert_with(|| make(len, element.ty.clone())).clone();
        self.measure(start, ty, &[element])
    }

    fn struct_type(&mut self, name: Option<Symbol>) -> Parsed<Measured> {
        let start = self.position;
        let packed = self.eat(Token::OpenAngle);
        self.expect(Token::OpenBrace)?;
        let members = self.list(Token::CloseBrace, Self::member_type)?;
        if packed {
            self.expect(Token::CloseAngle)?;
        }
        let fields = members.iter().map(|member| member.ty.clone()).collect();
        let ty = Type::Struct(Arc::new(StructType { name, fields, packed, opaque: false }));
        let ty = self.types.structs.get(&ty).cloned().unwrap_or_else(|| {
            self.types.structs.insert(ty.clone());
            ty
        });
        self.measure(start, ty, &members)
    }

    fn measure(&self, start: usize, ty: Type, members: &[Measured]) -> Parsed<Measured> {
        let height = members.iter().map(|member| member.height).max().unwrap_or(0) + 1;
        let parts = members.iter().map(|member| member.parts).fold(1, u32::saturating_add);
        if height > limits::DEPTH {
            Err(self.too_deep(start))
        } else if parts > limits::TYPE_PARTS {
            let message = format!("written out, this type has more than {} parts", limits::TYPE_PARTS);
            Err(self.fault(start, message))
        } else {
            Ok(Measured { ty, height, parts })
        }
    }

    pub(super) fn note_type(&mut self, position: usize) -> Parsed<()> {
        let name = self.symbol_at(position)?;
        match self.types.named.insert(name, Named::Unread { position: position + 3 }) {
            Some(_) => Err(self.blame(position, "is defined twice")),
            None => Ok(()),
        }
    }

    fn named_type(&mut self) -> Parsed<Measured> {
        self.bump();
        Ok(self.resolve_type(self.position - 1)?.0)
    }

    /// The type that the token at `mention` names, and where its definition ends.
    fn resolve_type(&mut self, mention: usize) -> Parsed<(Measured, usize)> {
        let name = self.name_at(mention)?;
        let position = match self.types.named.get(&*name) {
            Some(Named::Read { ty, end }) => return Ok((ty.clone(), *end)),
            Some(Named::Unread { position }) => *position,
            Some(Named::Reading) => {
                return Err(
                    self.fault(mention, format!("type {} contains itself", quote(self.text_at(mention))))
                );
            }
            None => return Err(self.blame(mention, "is not a defined type")),
        };
        let name = self.intern(&name);
        self.types.named.insert(name.clone(), Named::Reading);
        self.types.open_definitions += 1;
        let (ty, end) = self.detour(position, |reader| (reader.type_body(name.clone()), reader.position));
        self.types.open_definitions -= 1;
        // The definition would be printed without it, so no function can keep this type verbatim.
        let ty = ty.map_err(|mut fault| {
            fault.construct = None;
            fault
        })?;
        self.types.named.insert(name, Named::Read { ty: ty.clone(), end });
        Ok((ty, end))
    }

    fn type_body(&mut self, name: Symbol) -> Parsed<Measured> {
        if self.eat_word("opaque") {
            let record = StructType { name: Some(name), fields: Vec::new(), packed: false, opaque: true };
            return Ok(Type::Struct(Arc::new(record)).into());
        }
        let brace = self.position + usize::from(self.peek() == Token::OpenAngle);
        if self.token_at(brace) == Token::OpenBrace {
            self.struct_type(Some(name))
        } else {
            self.member_type()
        }
    }

    /// `%name = type ...`
    pub(super) fn type_definition(&mut self) -> Parsed<()> {
        let start = self.position;
        self.bump();
        self.expect(Token::Equals)?;
        self.expect_word("type")?;
        let (measured, end) = self.resolve_type(start)?;
        self.position = end;
        let name = self.symbol_at(start)?;
        self.module.types.insert(name, measured.ty);
        Ok(())
    }
}

/// The `32` of `i32`.
fn int_digits(word: &str) -> Option<&str> {
    word.strip_prefix('i')
        .filter(|digits| !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()))
}
