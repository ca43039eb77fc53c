//! Tokens, and a cursor over them.

use logos::{Lexer, Logos};
use veriptx_ir::print::quote;

use super::Place;
use crate::ptx::Fault;

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"[ \t\r\n\f]+")]
pub enum Token {
    /// A name or a mnemonic, with the dotted words that are joined to it.
    #[regex(r"([a-zA-Z_$]|%[a-zA-Z0-9_$])[a-zA-Z0-9_$]*", dotted_words)]
    Word,
    #[regex(r"\.[a-zA-Z_][a-zA-Z0-9_]*(::[a-zA-Z0-9_]+)*")]
    Directive,
    #[regex(r"([0-9]+|0[xX][0-9a-fA-F]+|0[bB][01]+)U?")]
    Integer,
    /// `0f3F800000`, or the same for a double.
    #[regex(r"0[fFdD][0-9a-fA-F]+")]
    Encoding,
    #[regex(r"([0-9]+\.[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?|[0-9]+[eE][+-]?[0-9]+")]
    Decimal,
    #[token("\"", |lexer| skip_past(lexer, "\""))]
    Text,
    #[token("//", |lexer| lexer.bump(lexer.remainder().find('\n').unwrap_or(lexer.remainder().len())))]
    #[token("/*", |lexer| skip_past(lexer, "*/"))]
    Comment,
    #[regex(r"[-+*/%&|^~!@=,;:(){}<>\[\]]|<<|>>")]
    Punctuation,
    Invalid,
    End,
}

fn dotted_words(lexer: &mut Lexer<Token>) {
    let is_letter = |c: char| c.is_ascii_alphanumeric() || c == '_';
    while let Some(word) = [".", "::"].iter().find_map(|joint| lexer.remainder().strip_prefix(joint))
        && word.starts_with(is_letter)
    {
        lexer.bump(lexer.remainder().len() - word.trim_start_matches(is_letter).len());
    }
}

/// What is never closed takes the rest of the text, and is invalid.
fn skip_past(lexer: &mut Lexer<Token>, closer: &str) -> bool {
    let found = lexer.remainder().find(closer);
    lexer.bump(found.map_or(lexer.remainder().len(), |start| start + closer.len()));
    found.is_some()
}

pub type Parsed<T> = Result<T, Fault>;

pub struct Cursor<'t> {
    lexer: Lexer<'t, Token>,
    /// The next token, and its text.
    pub token: Token,
    pub text: &'t str,
    place: Place,
    /// Where the token before it ended.
    end: usize,
    /// What was passed that binds the assembler, and has no place in the tree.
    pub promise: Option<&'static str>,
}

impl<'t> Cursor<'t> {
    pub fn new(text: &'t str) -> Self {
        let place = Place { span: 0..0, line: 1 };
        let mut cursor =
            Self { lexer: Token::lexer(text), token: Token::End, text: "", place, end: 0, promise: None };
        cursor.advance();
        cursor
    }

    /// Passes a token, and gives its text.
    pub fn advance(&mut self) -> &'t str {
        let source = self.lexer.source();
        self.end = self.place.span.end;
        self.token = (self.lexer.find(|token| *token != Ok(Token::Comment)))
            .map_or(Token::End, |token| token.unwrap_or(Token::Invalid));
        let span = if self.token == Token::End { source.len()..source.len() } else { self.lexer.span() };
        let passed = &source.as_bytes()[self.place.span.start..span.start];
        let line =
            self.place.line.saturating_add(passed.iter().filter(|&&byte| byte == b'\n').count() as u32);
        self.place = Place { span: span.clone(), line };
        std::mem::replace(&mut self.text, &source[span])
    }

    pub fn place(&self) -> Place {
        self.place.clone()
    }

    /// From `start` to the last token that was passed.
    pub fn since(&self, start: &Place) -> Place {
        Place { span: start.span.start..self.end.max(start.span.end), line: start.line }
    }

    pub fn unexpected<T>(&self, wanted: &str) -> Parsed<T> {
        let found = if self.token == Token::End { "the end of the text".into() } else { quote(self.text) };
        Err(self.place.fault(format!("expected {wanted}, not {found}")))
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let is_next = self.text == text;
        if is_next {
            self.advance();
        }
        is_next
    }

    pub fn expect(&mut self, text: &str) -> Parsed<()> {
        if self.eat(text) { Ok(()) } else { self.unexpected(&quote(text)) }
    }

    pub fn take(&mut self, token: Token, wanted: &str) -> Parsed<&'t str> {
        if self.token == token { Ok(self.advance()) } else { self.unexpected(wanted) }
    }

    /// Passes a directive that `meaning` knows by what follows its dot.
    pub fn directive<T>(&mut self, meaning: impl FnOnce(&'t str) -> Option<T>) -> Option<T> {
        let meant = meaning(self.text.strip_prefix('.').filter(|_| self.token == Token::Directive)?)?;
        self.advance();
        Some(meant)
    }

    /// A name with no dots.
    pub fn name(&mut self) -> Parsed<&'t str> {
        if self.text.contains(['.', ':']) {
            self.unexpected("a name")
        } else {
            self.take(Token::Word, "a name")
        }
    }

    /// One item or more, with commas between them.
    pub fn commas<T>(&mut self, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(",") {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Any number of items, and then `closer`.
    pub fn list<T>(&mut self, closer: &str, item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let items = if self.text == closer { Vec::new() } else { self.commas(item)? };
        self.expect(closer)?;
        Ok(items)
    }
}
