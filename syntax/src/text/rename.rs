//! Gives new names to what a module's text defines. The text has them all in one form, which the IR does not.

use veriptx_ir::print::Name;
use veriptx_ir::{OrderedMap, Symbol};

use super::lexer::{Token, tokenize, unescape};

#[derive(Clone, Debug, Default)]
pub struct Renaming {
    pub globals: OrderedMap<Symbol, Symbol>,
    /// No value or block may have one of these names.
    pub types: OrderedMap<Symbol, Symbol>,
    /// What is added to the number of each metadata node.
    pub first_node: u32,
}

impl Renaming {
    pub fn apply(&self, text: &str) -> String {
        let (mut renamed, mut copied) = (String::with_capacity(text.len()), 0);
        for lexeme in tokenize(text) {
            let span = lexeme.span();
            let old = || &text[span.start + 1..span.end];
            let find = |names: &OrderedMap<Symbol, Symbol>| {
                let name = unescape(old().trim_matches('"'));
                Some(Name(names.get(std::str::from_utf8(&name).ok()?)?).to_string())
            };
            let new = match lexeme.token {
                Token::Global => find(&self.globals),
                Token::Local => find(&self.types),
                Token::MetadataId => {
                    old().parse::<u64>().ok().map(|it| (it + u64::from(self.first_node)).to_string())
                }
                _ => None,
            };
            if let Some(new) = new {
                renamed.extend([&text[copied..=span.start], &new]);
                copied = span.end;
            }
        }
        renamed + &text[copied..]
    }
}
