//! Tokens. Keywords, numbers and labels are all words: what a word means depends on where it stands.

use std::borrow::Cow;
use std::ops::Range;

use logos::{Lexer, Logos};

// Strings and comments end by callback, and blanks are tokens rather than skips: in an unoptimized build,
// logos would otherwise recurse once for each character or comment.
#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Token {
    #[regex(r"[-+a-zA-Z._0-9][-+a-zA-Z$._0-9]*")]
    Word,
    #[token("\"", close_quote)]
    String,
    #[regex(r"%[-a-zA-Z$._0-9]+")]
    #[token("%\"", close_quote)]
    Local,
    #[regex(r"@[-a-zA-Z$._0-9]+")]
    #[token("@\"", close_quote)]
    Global,
    #[regex(r"\$[-a-zA-Z$._0-9]+")]
    #[token("$\"", close_quote)]
    Comdat,
    /// `!7`.
    #[regex(r"![0-9]+")]
    MetadataId,
    /// `!dbg`, `!DILocation`.
    #[regex(r"![-a-zA-Z$._\\][-a-zA-Z$._0-9\\]*")]
    MetadataName,
    /// `#0`.
    #[regex(r"#[0-9]+")]
    Group,
    /// `#dbg_value`.
    #[regex(r"#[a-z_]+")]
    Record,
    #[token("!")]
    Bang,
    #[token("=")]
    Equals,
    #[token(",")]
    Comma,
    #[token(":")]
    Colon,
    #[token("*")]
    Star,
    #[token("|")]
    Bar,
    #[token("(")]
    OpenParen,
    #[token(")")]
    CloseParen,
    #[token("[")]
    OpenBracket,
    #[token("]")]
    CloseBracket,
    #[token("{")]
    OpenBrace,
    #[token("}")]
    CloseBrace,
    #[token("<")]
    OpenAngle,
    #[token(">")]
    CloseAngle,
    #[regex(r"[ \t\r\n]+")]
    #[token(";", end_line)]
    #[token("/*", close_comment)]
    Blank,
    /// Text that is no token. Nothing after it is read.
    Invalid,
    End,
}

impl Token {
    /// The spelling of a punctuation mark.
    pub fn mark(self) -> Option<char> {
        Some(match self {
            Self::Bang => '!',
            Self::Equals => '=',
            Self::Comma => ',',
            Self::Colon => ':',
            Self::Star => '*',
            Self::Bar => '|',
            Self::OpenParen => '(',
            Self::CloseParen => ')',
            Self::OpenBracket => '[',
            Self::CloseBracket => ']',
            Self::OpenBrace => '{',
            Self::CloseBrace => '}',
            Self::OpenAngle => '<',
            Self::CloseAngle => '>',
            _ => return None,
        })
    }

    /// The bracket that closes this one.
    pub fn closer(self) -> Option<Self> {
        Some(match self {
            Self::OpenParen => Self::CloseParen,
            Self::OpenBracket => Self::CloseBracket,
            Self::OpenBrace => Self::CloseBrace,
            Self::OpenAngle => Self::CloseAngle,
            _ => return None,
        })
    }

    pub fn closes(self) -> bool {
        matches!(self, Self::CloseParen | Self::CloseBracket | Self::CloseBrace | Self::CloseAngle)
    }

    pub fn is_last(self) -> bool {
        matches!(self, Self::Invalid | Self::End)
    }
}

/// Bytes that [`decode`](super::decode) could not read are lost, so a string with any is refused.
fn close_quote(lexer: &mut Lexer<Token>) -> bool {
    let Some((inside, _)) = lexer.remainder().split_once('"') else { return false };
    lexer.bump(inside.len() + 1);
    !inside.contains(char::REPLACEMENT_CHARACTER)
}

/// LLVM takes stars in pairs, and so reads on past `**/`. Hardly anyone means that, and it is refused.
fn close_comment(lexer: &mut Lexer<Token>) -> bool {
    let Some((inside, _)) = lexer.remainder().split_once("*/") else { return false };
    lexer.bump(inside.len() + 2);
    (inside.len() - inside.trim_end_matches('*').len()).is_multiple_of(2)
}

fn end_line(lexer: &mut Lexer<Token>) {
    let rest = lexer.remainder();
    lexer.bump(rest.bytes().position(|byte| matches!(byte, b'\n' | b'\r')).unwrap_or(rest.len()));
}

/// A token and its place in the text.
#[derive(Clone, Copy)]
pub(super) struct Lexeme {
    pub token: Token,
    start: u32,
    end: u32,
}

impl Lexeme {
    pub fn span(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// The tokens of a text shorter than 4 GiB, up to one that [is last](Token::is_last).
pub(super) fn tokenize(text: &str) -> Vec<Lexeme> {
    let mut lexemes: Vec<Lexeme> = Vec::with_capacity(text.len() / 5);
    for (token, span) in Token::lexer(text).spanned() {
        let lexeme = |token| Lexeme { token, start: span.start as u32, end: span.end as u32 };
        match token {
            Ok(Token::Blank) => {}
            Ok(token) => lexemes.push(lexeme(token)),
            Err(()) => {
                lexemes.push(lexeme(Token::Invalid));
                return lexemes;
            }
        }
    }
    let end = lexemes.last().map_or(0, |last| last.end);
    lexemes.push(Lexeme { token: Token::End, start: end, end });
    lexemes
}

/// Decodes `\\` and `\XX`. Any other backslash stands for itself, as in LLVM.
pub(super) fn unescape(text: &str) -> Cow<'_, [u8]> {
    if !text.contains('\\') {
        return Cow::Borrowed(text.as_bytes());
    }
    let digit = |byte: u8| char::from(byte).to_digit(16);
    let (mut rest, mut bytes) = (text.as_bytes(), Vec::with_capacity(text.len()));
    while let Some(&first) = rest.first() {
        let (byte, length) = match *rest {
            [b'\\', b'\\', ..] => (first, 2),
            [b'\\', high, low, ..] => {
                digit(high).zip(digit(low)).map_or((first, 1), |(high, low)| ((high * 16 + low) as u8, 3))
            }
            _ => (first, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
    Cow::Owned(bytes)
}
