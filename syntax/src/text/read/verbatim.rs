//! Functions that the IR cannot hold, kept as text.
//!
//! The text is copied but for three things that would not fit the rest of the printed module: attribute
//! groups are written out, calls of `llvm.dbg.*` become records (LLVM refuses a mixture), and an older
//! intrinsic whose name the newer form has taken gets the name that `upgrade` chose for it.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use veriptx_ir::print::GlobalName;
use veriptx_ir::{Function, Symbol, Verbatim};

use super::calls::record_length;
use super::cursor::Parsed;
use super::{Mention, Reader};
use crate::text::lexer::Token;

impl Reader<'_> {
    /// Steps over the function that starts at `start`, of which `read` holds as much as could be read.
    pub(super) fn keep_verbatim(
        &mut self,
        start: usize,
        read: Function,
        construct: String,
    ) -> Parsed<Function> {
        self.skip_function(start)?;
        for position in start..self.position {
            match self.token_at(position) {
                Token::MetadataId => _ = self.mention_node(position)?,
                Token::Global => {
                    let name = self.global_at(position)?;
                    self.mentions.push((position, Mention::Global(name)));
                }
                _ => {}
            }
        }
        self.verbatim.push((read.name.clone(), start..self.position));

        let mut function = Function::new(read.name, read.signature);
        function.linkage = read.linkage;
        function.placement = read.placement;
        function.convention = read.convention;
        function.attributes = read.attributes;
        function.metadata = read.metadata;
        function.verbatim = Some(Arc::new(Verbatim { construct, text: String::new() }));
        Ok(function)
    }

    /// Of the syntax, this checks only that the brackets match.
    fn skip_function(&mut self, start: usize) -> Parsed<()> {
        self.position = start + 1;
        let mut closers = Vec::new();
        while !(closers.is_empty() && self.at_entity()) {
            let token = self.peek();
            if token.closes() || token.is_last() {
                self.expect(closers.pop().ok_or_else(|| self.expected("the end of the function"))?)?;
            } else {
                closers.extend(token.closer());
                self.bump();
            }
        }
        let has_body = self.token_at(self.position - 1) == Token::CloseBrace;
        if has_body || self.text_at(start) == "declare" { Ok(()) } else { Err(self.expected("`{`")) }
    }

    fn at_entity(&self) -> bool {
        let next = self.token_at(self.position + 1);
        (next == Token::Equals && self.peek() != Token::String)
            || self.peek().is_last()
            || matches!(self.peek_text(), "define" | "declare" | "attributes" | "module" | "uselistorder")
            || (self.peek_text() == "target" && next == Token::Word)
    }

    /// The globals that verbatim functions use.
    pub(super) fn verbatim_mentions(&mut self) -> Parsed<FxHashSet<Symbol>> {
        let positions = self.verbatim.iter().flat_map(|(_, tokens)| tokens.clone());
        let globals: Vec<_> =
            positions.filter(|&position| self.token_at(position) == Token::Global).collect();
        globals.into_iter().map(|position| self.global_at(position)).collect()
    }

    pub(super) fn write_verbatim_functions(&mut self, renamed: &FxHashMap<Symbol, Symbol>) -> Parsed<()> {
        for (name, tokens) in std::mem::take(&mut self.verbatim) {
            let text = self.copy(tokens, renamed)?;
            if let Some(verbatim) = self.module.functions.get_mut(&name).and_then(|f| f.verbatim.as_mut()) {
                Arc::make_mut(verbatim).text = text;
            }
        }
        Ok(())
    }

    fn copy(&mut self, tokens: Range<usize>, renamed: &FxHashMap<Symbol, Symbol>) -> Parsed<String> {
        let mut text = String::new();
        let (mut position, mut copied) = (tokens.start, self.lexeme(tokens.start).span().start);
        while position < tokens.end {
            text += &self.source[copied..self.lexeme(position).span().start].replace("\r\n", "\n");
            let mut next = position + 1;
            match self.token_at(position) {
                Token::Group => text += self.group(position)?.to_string().as_str(),
                Token::Global => match renamed.get(&self.global_at(position)?) {
                    Some(name) => text += &GlobalName(name).to_string(),
                    None => text += self.text_at(position),
                },
                _ => match self.debug_call_at(position) {
                    Some((kind, open)) => {
                        next = self.detour(open, |reader| reader.copy_debug_call(kind, &mut text))?
                    }
                    None => text += self.text_at(position),
                },
            }
            (position, copied) = (next, self.lexeme(next - 1).span().end);
        }
        Ok(text)
    }

    /// Writes the record for a call whose arguments come next, and returns where the call ends.
    fn copy_debug_call(&mut self, kind: &str, text: &mut String) -> Parsed<usize> {
        self.expect(Token::OpenParen)?;
        let mut operands = self.list(Token::CloseParen, |reader| {
            reader.eat_word("metadata");
            let start = reader.position;
            while !matches!(reader.peek(), Token::Comma | Token::CloseParen) && !reader.peek().is_last() {
                reader.position = reader.after_group(reader.position);
            }
            Ok(reader.source[reader.span_from(start)].to_owned())
        })?;
        self.function_attributes()?;
        operands.extend(self.instruction_attachments()?.get("dbg").map(ToString::to_string));
        if record_length(kind) == Some(operands.len()) {
            *text += &format!("#dbg_{kind}({})", operands.join(", "));
        }
        Ok(self.position)
    }
}
