//! The surface of the rule language: S-expressions, and the abbreviations that `let` defines.

use std::iter::Peekable;

use rustc_hash::FxHashMap;

use super::RuleError;

/// Rules are small, and everything that walks one recurses.
const MAX_DEPTH: usize = 32;

/// An atom is a tree with no operands.
#[derive(Clone)]
pub(super) struct Tree<'t> {
    pub head: &'t str,
    pub operands: Vec<Tree<'t>>,
}

pub(super) struct RuleText<'t> {
    pub name: &'t str,
    pub pattern: Tree<'t>,
    pub result: Tree<'t>,
    pub conditions: Vec<Tree<'t>>,
}

/// The rules of `text`, with their abbreviations spelled out.
pub(super) fn read(text: &str) -> Result<Vec<RuleText<'_>>, RuleError> {
    let mut reader = Reader { tokens: tokens(text).peekable(), abbreviations: FxHashMap::default() };
    let mut rules = Vec::new();
    while let Some(first) = reader.tokens.next() {
        let outcome = match first.strip_suffix(':') {
            Some(name) => reader.rule(name).map(|rule| rules.push(rule)),
            None if first == "let" => reader.abbreviation(),
            None => Err("expected `let`, or a name and a colon".into()),
        };
        outcome.map_err(|message| RuleError { rule: first.trim_end_matches(':').into(), message })?;
    }
    Ok(rules)
}

fn tokens(text: &str) -> impl Iterator<Item = &str> {
    let code = text.lines().map(|line| line.split_once(';').map_or(line, |(code, _)| code));
    let pieces = code.flat_map(str::split_whitespace).flat_map(|word| word.split_inclusive(['(', ')']));
    let apart = pieces.map(|piece| piece.split_at(piece.trim_end_matches(['(', ')']).len()));
    apart.flat_map(|(word, bracket)| [word, bracket]).filter(|token| !token.is_empty())
}

struct Reader<'t, I: Iterator> {
    tokens: Peekable<I>,
    /// The parameters and the body of each.
    abbreviations: FxHashMap<&'t str, (Vec<Tree<'t>>, Tree<'t>)>,
}

impl<'t, I: Iterator<Item = &'t str>> Reader<'t, I> {
    fn rule(&mut self, name: &'t str) -> Result<RuleText<'t>, String> {
        let pattern = self.tree(0)?;
        self.expect("=>")?;
        let (result, mut conditions) = (self.tree(0)?, Vec::new());
        if self.tokens.next_if_eq(&"if").is_some() {
            while conditions.is_empty() || self.tokens.peek() == Some(&"(") {
                conditions.push(self.tree(0)?);
            }
        }
        Ok(RuleText { name, pattern, result, conditions })
    }

    fn abbreviation(&mut self) -> Result<(), String> {
        let Tree { head, operands } = self.tree(0)?;
        self.expect("=")?;
        let body = self.tree(0)?;
        self.abbreviations.insert(head, (operands, body));
        Ok(())
    }

    fn expect(&mut self, token: &'t str) -> Result<(), String> {
        self.tokens.next_if_eq(&token).map(drop).ok_or_else(|| format!("expected `{token}`"))
    }

    fn tree(&mut self, depth: usize) -> Result<Tree<'t>, String> {
        if depth > MAX_DEPTH {
            return Err("it is nested too deeply".into());
        }
        let is_list = self.tokens.next_if_eq(&"(").is_some();
        let head = self.tokens.next_if(|token| !matches!(*token, "(" | ")")).ok_or("expected a word")?;
        let mut operands = Vec::new();
        while is_list && self.tokens.next_if_eq(&")").is_none() {
            operands.push(self.tree(depth + 1)?);
        }
        match self.abbreviations.get(head) {
            None => Ok(Tree { head, operands }),
            Some((parameters, body)) if parameters.len() == operands.len() => {
                Ok(body.substitute(parameters, &operands))
            }
            Some((parameters, _)) => Err(format!("`{head}` takes {} operands", parameters.len())),
        }
    }
}

impl Tree<'_> {
    fn substitute(&self, parameters: &[Self], arguments: &[Self]) -> Self {
        match parameters.iter().position(|parameter| parameter.head == self.head) {
            Some(position) => arguments[position].clone(),
            None => {
                let operands = self.operands.iter().map(|operand| operand.substitute(parameters, arguments));
                Self { head: self.head, operands: operands.collect() }
            }
        }
    }
}
