//! Moving through the tokens, and saying what went wrong where.

use std::borrow::Cow;
use std::ops::Range;
use std::str::FromStr;

use veriptx_ir::print::{name_number, quote};
use veriptx_ir::{AddrSpace, Symbol};

use super::{Reader, limits};
use crate::text::count_lines;
use crate::text::lexer::{Lexeme, Token, unescape};

pub(in crate::text) struct Fault {
    pub message: String,
    pub span: Range<usize>,
    /// Set if the text is good LLVM that the IR has no place for. A function survives that, verbatim.
    pub(super) construct: Option<String>,
}

pub(super) type Parsed<T> = Result<T, Box<Fault>>;

impl Fault {
    pub(super) fn new(span: Range<usize>, message: impl Into<String>) -> Box<Self> {
        Box::new(Self { message: message.into(), span, construct: None })
    }
}

impl<'t> Reader<'t> {
    /// The token at a position, or the last one for any position beyond it.
    pub(super) fn lexeme(&self, position: usize) -> Lexeme {
        self.lexemes[position.min(self.lexemes.len() - 1)]
    }

    pub(super) fn token_at(&self, position: usize) -> Token {
        self.lexeme(position).token
    }

    pub(super) fn text_at(&self, position: usize) -> &'t str {
        self.source.get(self.lexeme(position).span()).unwrap_or_default()
    }

    pub(super) fn peek(&self) -> Token {
        self.token_at(self.position)
    }

    pub(super) fn peek_text(&self) -> &'t str {
        self.text_at(self.position)
    }

    /// Takes the next token, whatever it is.
    pub(super) fn bump(&mut self) -> &'t str {
        self.position += 1;
        self.text_at(self.position - 1)
    }

    pub(super) fn eat(&mut self, token: Token) -> bool {
        let found = self.peek() == token;
        self.position += usize::from(found);
        found
    }

    pub(super) fn eat_word(&mut self, word: &str) -> bool {
        let found = self.peek_text() == word;
        self.position += usize::from(found);
        found
    }

    pub(super) fn eat_any(&mut self, words: &[&'static str]) -> Option<&'static str> {
        self.eat_keyword(|text| words.iter().copied().find(|&word| word == text))
    }

    /// Takes the next token if `meaning` knows it.
    pub(super) fn eat_keyword<T>(&mut self, meaning: impl FnOnce(&'t str) -> Option<T>) -> Option<T> {
        meaning(self.peek_text()).inspect(|_| self.position += 1)
    }

    pub(super) fn keyword<T>(&mut self, what: &str, meaning: impl FnOnce(&'t str) -> Option<T>) -> Parsed<T> {
        self.eat_keyword(meaning).ok_or_else(|| self.expected(what))
    }

    /// Takes a punctuation mark.
    pub(super) fn expect(&mut self, token: Token) -> Parsed<()> {
        if self.eat(token) { Ok(()) } else { Err(self.expected(&quote(token.mark().unwrap_or('?')))) }
    }

    pub(super) fn expect_word(&mut self, word: &str) -> Parsed<()> {
        if self.eat_word(word) { Ok(()) } else { Err(self.expected(&quote(word))) }
    }

    /// Takes a token of the given kind, and returns its position.
    pub(super) fn take(&mut self, token: Token, what: &str) -> Parsed<usize> {
        if self.eat(token) { Ok(self.position - 1) } else { Err(self.expected(what)) }
    }

    /// Takes a comma, unless it starts the metadata at the end of an instruction.
    pub(super) fn eat_operand_comma(&mut self) -> bool {
        self.token_at(self.position + 1) != Token::MetadataName && self.eat(Token::Comma)
    }

    /// Reads items with commas between them, up to and including `close`.
    pub(super) fn list<T>(
        &mut self,
        close: Token,
        mut item: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        while self.list_continues(items.is_empty(), close)? {
            items.push(item(self)?);
        }
        Ok(items)
    }

    pub(super) fn list_continues(&mut self, first: bool, close: Token) -> Parsed<bool> {
        if self.eat(close) {
            Ok(false)
        } else if first || self.eat(Token::Comma) {
            Ok(true)
        } else {
            Err(self.expected(&format!("`,` or `{}`", close.mark().unwrap_or('?'))))
        }
    }

    pub(super) fn parenthesized<T>(&mut self, inner: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.expect(Token::OpenParen)?;
        let value = inner(self)?;
        self.expect(Token::CloseParen)?;
        Ok(value)
    }

    /// Runs one level of a recursive rule.
    pub(super) fn nested<T>(&mut self, inner: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth == limits::DEPTH {
            return Err(self.too_deep(self.position));
        }
        self.depth += 1;
        let value = inner(self);
        self.depth -= 1;
        value
    }

    /// Reads at another position, and comes back.
    pub(super) fn detour<T>(&mut self, position: usize, inner: impl FnOnce(&mut Self) -> T) -> T {
        let back = std::mem::replace(&mut self.position, position);
        let value = inner(self);
        self.position = back;
        value
    }

    /// The position after the token at `position`, or after its closing bracket if it opens one.
    pub(super) fn after_group(&self, mut position: usize) -> usize {
        let mut depth = 0usize;
        loop {
            let token = self.token_at(position);
            depth = (depth + usize::from(token.closer().is_some())).saturating_sub(token.closes().into());
            position += 1;
            if depth == 0 || token.is_last() {
                return position;
            }
        }
    }

    pub(super) fn number<N: FromStr>(&mut self, what: &str) -> Parsed<N> {
        self.keyword(what, |text| text.parse().ok())
    }

    /// The number after `align`.
    pub(super) fn alignment(&mut self) -> Parsed<u64> {
        let start = self.position;
        let align = self.number("an alignment")?;
        veriptx_ir::wellformed::check_alignment(align).map_err(|message| self.fault(start, message))?;
        Ok(align)
    }

    /// `addrspace(N)`, or nothing for the generic space.
    pub(super) fn address_space(&mut self) -> Parsed<AddrSpace> {
        if !self.eat_word("addrspace") {
            return Ok(AddrSpace::GENERIC);
        }
        let space = |text: &str| text.parse().ok().filter(|&space| space < 1 << 24).map(AddrSpace);
        self.parenthesized(|reader| reader.keyword("an address space", space))
    }

    pub(super) fn bytes(&mut self) -> Parsed<Cow<'t, [u8]>> {
        let position = self.take(Token::String, "a string")?;
        Ok(unescape(self.text_at(position).trim_matches('"')))
    }

    pub(super) fn string(&mut self) -> Parsed<Cow<'t, str>> {
        let position = self.take(Token::String, "a string")?;
        self.name_at(position)
    }

    /// A name or string without its sigil, quotes and escapes.
    pub(super) fn name_at(&self, position: usize) -> Parsed<Cow<'t, str>> {
        let text = self.text_at(position);
        let bare = if self.token_at(position) == Token::Word { text } else { &text[1..] }.trim_matches('"');
        match unescape(bare) {
            Cow::Borrowed(_) => Ok(Cow::Borrowed(bare)),
            Cow::Owned(bytes) => String::from_utf8(bytes)
                .map(Cow::Owned)
                .map_err(|_| self.fault(position, "this name or string is not UTF-8")),
        }
    }

    pub(super) fn symbol_at(&mut self, position: usize) -> Parsed<Symbol> {
        let name = self.name_at(position)?;
        Ok(self.intern(&name))
    }

    /// The name of a global, which tells by its digits alone whether the global is numbered.
    pub(super) fn global_at(&mut self, position: usize) -> Parsed<Symbol> {
        let name = self.symbol_at(position)?;
        match name_number(&name) {
            Some(_) if self.text_at(position).ends_with('"') => {
                Err(self.fault(position, "a global whose quoted name is a number is not supported"))
            }
            Some(number) => Ok(self.intern(&number.to_string())),
            None if name.is_empty() => Err(self.fault(position, "a name cannot be empty")),
            None => Ok(name),
        }
    }

    pub(super) fn intern(&mut self, text: &str) -> Symbol {
        self.symbols.get(text).cloned().unwrap_or_else(|| {
            let symbol = Symbol::from(text);
            self.symbols.insert(symbol.clone());
            symbol
        })
    }

    /// The line of the next token. Lines are asked for in order, so each is counted once.
    pub(super) fn line(&mut self) -> u32 {
        let (counted, line) = self.counted_lines;
        let offset = self.lexeme(self.position).span().start;
        self.counted_lines =
            (offset, line + count_lines(self.source.get(counted..offset).unwrap_or_default()));
        self.counted_lines.1
    }

    /// The text from the token at `start` to the last one taken, or that token alone.
    pub(super) fn span_from(&self, start: usize) -> Range<usize> {
        self.lexeme(start).span().start..self.lexeme(start.max(self.position.saturating_sub(1))).span().end
    }

    pub(super) fn fault(&self, position: usize, message: impl Into<String>) -> Box<Fault> {
        Fault::new(self.lexeme(position).span(), message)
    }

    pub(super) fn fault_from(&self, start: usize, message: impl Into<String>) -> Box<Fault> {
        Fault::new(self.span_from(start), message)
    }

    /// A fault that names the token at `position`, and goes on with `complaint`.
    pub(super) fn blame(&self, position: usize, complaint: &str) -> Box<Fault> {
        self.fault(position, format!("{} {complaint}", quote(self.text_at(position))))
    }

    pub(super) fn expected(&self, what: &str) -> Box<Fault> {
        let text = self.peek_text();
        let message = match self.peek() {
            Token::End => format!("expected {what}, found the end of the input"),
            Token::Invalid if text.contains(char::REPLACEMENT_CHARACTER) && !text.starts_with("/*") => {
                "a byte here is not UTF-8, or was replaced for that. In a string, write it in hex, such as \\E9".to_owned()
            }
            Token::Invalid if text.ends_with('"') => "this string is never closed".to_owned(),
            Token::Invalid if text == "/*" => "this comment is never closed".to_owned(),
            Token::Invalid if text.starts_with("/*") => {
                "LLVM does not close a comment at `**/`: put a space before the last star".to_owned()
            }
            _ => format!("expected {what}, found {}", quote(text)),
        };
        self.fault(self.position, message)
    }

    pub(super) fn too_deep(&self, position: usize) -> Box<Fault> {
        self.fault(position, format!("this is nested more than {} deep", limits::DEPTH))
    }

    /// The next token starts something that the IR has no place for.
    pub(super) fn unsupported(&self, construct: &str) -> Box<Fault> {
        let mut fault = self.fault(self.position, format!("{construct} is not supported here"));
        fault.construct = Some(construct.to_owned());
        fault
    }

    /// Fails if the next token is one of `words`, which the IR has no place for.
    pub(super) fn refuse(&self, words: &[&str]) -> Parsed<()> {
        let word = self.peek_text();
        if words.contains(&word) { Err(self.unsupported(&quote(word))) } else { Ok(()) }
    }
}
