//! Calls, inline assembly and debug records, which older versions of LLVM write as calls.

use std::sync::Arc;

use veriptx_ir::{
    AttributeList, Call, Callee, Constant, ConstantKind, DebugOperand, DebugRecord, InlineAsm, Metadata, Op,
    Type, Value,
};

use super::Reader;
use super::body::Body;
use super::cursor::Parsed;
use super::types::Written;
use crate::text::lexer::Token;

impl<'t> Reader<'t> {
    /// If a call of `llvm.dbg.KIND` starts at `position`, the kind and the position of its `(`.
    pub(super) fn debug_call_at(&self, position: usize) -> Option<(&'t str, usize)> {
        let call = position + usize::from(self.text_at(position) == "tail");
        let is_statement = || !matches!(self.text_at(position.saturating_sub(1)), "=" | "tail");
        if self.text_at(call) != "call" || self.text_at(call + 1) != "void" || !is_statement() {
            return None;
        }
        let kind = self.text_at(call + 2).strip_prefix('@')?.trim_matches('"').strip_prefix("llvm.dbg.")?;
        Some((kind, call + 3))
    }

    fn inline_asm(&mut self) -> Parsed<InlineAsm> {
        let side_effects = self.eat_word("sideeffect");
        let options = ["alignstack", "inteldialect", "unwind"];
        let options = options.into_iter().filter(|option| self.eat_word(option)).collect();
        let text = self.string()?.into_owned();
        self.expect(Token::Comma)?;
        Ok(InlineAsm { text, constraints: self.string()?.into_owned(), side_effects, options })
    }
}

impl Body<'_, '_> {
    /// What follows `call` and its flags.
    pub(super) fn call(&mut self, tail: Option<&'static str>) -> Parsed<(Op, Type)> {
        let convention = self.reader.convention()?;
        let mut attributes = AttributeList { result: self.reader.value_attributes()?, ..Default::default() };
        let space = self.reader.address_space()?;
        let written = self.reader.written_type()?;
        if space != veriptx_ir::AddrSpace::GENERIC && self.reader.peek() != Token::Global {
            return Err(self.reader.unsupported("a call through a pointer in an address space"));
        }
        let callee = self.callee()?;

        let (mut types, mut args, mut metadata_args) = (Vec::new(), Vec::new(), Vec::new());
        self.reader.expect(Token::OpenParen)?;
        while self.reader.list_continues(types.is_empty(), Token::CloseParen)? {
            self.reader.refuse(&["..."])?;
            let ty = self.reader.param_type()?;
            let own = self.reader.value_attributes()?;
            if !own.is_empty() {
                attributes.params.resize(types.len(), Default::default());
                attributes.params.push(own);
            }
            match ty {
                Type::Metadata => metadata_args.push((types.len(), self.metadata_arg()?)),
                _ => args.push(self.value(&ty)?),
            }
            types.push(ty);
        }
        attributes.function = self.reader.function_attributes()?;
        if self.reader.peek() == Token::OpenBracket {
            if callee.name().is_none_or(|name| **name != *"llvm.assume") {
                return Err(self.reader.unsupported("an operand bundle"));
            }
            // These only add to what is assumed, so the call without them refines it.
            self.function.lost_assumptions = true;
            self.reader.position = self.reader.after_group(self.reader.position);
        }

        let signature = match written {
            Written::Function(signature) => signature,
            Written::Value(result) => self.reader.signature(result, types, false),
        };
        let ty = signature.result.clone();
        let call = Call { callee, signature, args, metadata_args, attributes, convention, tail };
        Ok((Op::Call(Box::new(call)), ty))
    }

    fn callee(&mut self) -> Parsed<Callee> {
        if self.reader.eat_word("asm") {
            return Ok(Callee::Asm(Arc::new(self.reader.inline_asm()?)));
        }
        if self.reader.peek() == Token::Local {
            return self.value(&Type::PTR).map(Callee::Indirect);
        }
        Ok(match self.reader.constant(Type::PTR)? {
            Constant { kind: ConstantKind::Address(name), .. } if !self.reader.variables.contains(&name) => {
                Callee::named(name)
            }
            pointer => Callee::Indirect(self.function.constant(pointer)),
        })
    }

    fn metadata_arg(&mut self) -> Parsed<Metadata> {
        match self.debug_operand()? {
            DebugOperand::Metadata(metadata) => Ok(metadata),
            DebugOperand::Value(Value::Const(constant)) => {
                Ok(Metadata::Constant(Arc::new(self.function[constant].clone())))
            }
            _ => Err(self.reader.unsupported("a value passed as metadata")),
        }
    }

    /// Reads a debug record in either spelling, if one comes next.
    pub(super) fn debug_record(&mut self) -> Parsed<bool> {
        if let Some((kind, open)) = self.reader.debug_call_at(self.reader.position) {
            self.reader.position = open;
            return self.debug_call(kind).map(|()| true);
        }
        if self.reader.peek() != Token::Record {
            return Ok(false);
        }
        let start = self.reader.position;
        let kind = self.reader.bump().strip_prefix("#dbg_").unwrap_or_default();
        let operands = self.operand_list(Self::debug_operand)?;
        if record_length(kind) != Some(operands.len()) {
            return Err(self.reader.blame(start, "is not a debug record with these operands"));
        }
        self.records.push(DebugRecord { kind: self.reader.intern(kind), operands });
        Ok(true)
    }

    /// A call that no record can stand for only informs a debugger, and is dropped.
    fn debug_call(&mut self, kind: &str) -> Parsed<()> {
        let mut operands = self.operand_list(|body| match body.reader.eat_word("metadata") {
            true => body.debug_operand(),
            false => body.typed_value().map(DebugOperand::Value),
        })?;
        // Until LLVM 6, an offset came second.
        if let ("value", &[_, DebugOperand::Value(offset), _, _]) = (kind, &operands[..])
            && self.function.as_int(offset).is_some_and(|offset| offset.is_zero())
        {
            operands.remove(1);
        }
        self.reader.function_attributes()?;
        let location = self.reader.instruction_attachments()?.get("dbg").cloned();
        if let Some(location) = location.filter(|_| record_length(kind) == Some(operands.len() + 1)) {
            operands.push(DebugOperand::Metadata(location));
            self.records.push(DebugRecord { kind: self.reader.intern(kind), operands });
        }
        Ok(())
    }

    fn debug_operand(&mut self) -> Parsed<DebugOperand> {
        if self.reader.eat_word("!DIArgList") {
            self.operand_list(Self::typed_value).map(DebugOperand::List)
        } else if self.reader.at_type() {
            self.typed_value().map(DebugOperand::Value)
        } else {
            self.reader.metadata().map(DebugOperand::Metadata)
        }
    }

    fn operand_list<T>(&mut self, mut operand: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        self.reader.expect(Token::OpenParen)?;
        let mut operands = Vec::new();
        while self.reader.list_continues(operands.is_empty(), Token::CloseParen)? {
            operands.push(operand(self)?);
        }
        Ok(operands)
    }
}

/// How many operands a record has, its location included.
pub(super) fn record_length(kind: &str) -> Option<usize> {
    match kind {
        "label" => Some(2),
        "value" | "declare" | "declare_value" => Some(4),
        "assign" => Some(7),
        _ => None,
    }
}
