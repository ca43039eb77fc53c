//! The reader: recursive descent over the tokens of the whole text.
//!
//! Types and attribute groups are values in the IR, yet the text may use them before it defines them. So a
//! quick scan first notes where each is defined, and the first use reads the definition from there.

mod attributes;
mod body;
mod calls;
mod constants;
mod cursor;
mod instructions;
mod limits;
mod metadata;
mod symbols;
mod types;
mod verbatim;

use std::ops::Range;

use cranelift_entity::SecondaryMap;
use rustc_hash::{FxHashMap, FxHashSet};
use veriptx_ir::wellformed::{Malformed, check_module};
use veriptx_ir::{DataLayout, Inst, MetadataId, Module, Symbol};

use self::cursor::{Fault, Parsed};
use super::lexer::{Lexeme, Token, tokenize};
use super::upgrade;

const NVPTX32_LAYOUT: &str = "e-p:32:32-p6:32:32-p7:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64";

#[derive(Default)]
struct Reader<'t> {
    source: &'t str,
    lexemes: Vec<Lexeme>,
    /// The index of the next token. Every `position` in the reader is such an index.
    position: usize,
    depth: u32,
    /// A byte offset and its line.
    counted_lines: (usize, u32),

    module: Module,
    symbols: FxHashSet<Symbol>,
    types: types::Types,
    attributes: attributes::Sets,
    /// The global variables and aliases, known before they are read.
    variables: FxHashSet<Symbol>,
    /// The functions that a `blockaddress` points into.
    addressed: FxHashSet<Symbol>,
    /// The functions that are written with an address space, and are read as being in the generic one.
    in_code_space: FxHashSet<Symbol>,
    /// The positions of each verbatim function's tokens.
    verbatim: Vec<(Symbol, Range<usize>)>,

    /// The position of each mention of a global, comdat or metadata node, to report those that nothing defines.
    mentions: Vec<(usize, Mention)>,
    places: FxHashMap<Symbol, Place>,
}

enum Mention {
    Global(Symbol),
    Comdat(Symbol),
    Node(MetadataId),
}

/// Where a global or function stands in the text.
#[derive(Default)]
struct Place {
    name: Range<usize>,
    insts: Spans,
}

type Spans = SecondaryMap<Inst, Range<usize>>;

pub(super) fn module(source: &str) -> Parsed<Module> {
    if u32::try_from(source.len()).is_err() {
        return Err(Fault::new(0..0, "the input is larger than 4 GiB"));
    }
    let mut reader = Reader { source, lexemes: tokenize(source), counted_lines: (0, 1), ..Reader::default() };
    reader.scan()?;
    while !reader.eat(Token::End) {
        reader.entity()?;
    }
    reader.finish()
}

impl Reader<'_> {
    /// Notes what has to be known ahead of its place in the text.
    fn scan(&mut self) -> Parsed<()> {
        let (mut has_layout, mut last_function) = (false, None);
        for position in 0..self.lexemes.len() {
            let next = self.token_at(position + 1);
            match (self.token_at(position), next) {
                (Token::Local, Token::Equals) if self.text_at(position + 2) == "type" => {
                    self.note_type(position)?
                }
                (Token::Group, Token::Equals) => self.note_group(position),
                (Token::Global, Token::OpenParen) => last_function = Some(position),
                (Token::CloseParen | Token::Word, Token::Word) if self.is_code_space(position) => {
                    let name = last_function.map(|name| self.global_at(name)).transpose()?;
                    self.in_code_space.extend(name);
                }
                (Token::Global, Token::Equals) => {
                    let name = self.global_at(position)?;
                    self.variables.insert(name);
                }
                (Token::OpenParen, Token::Global)
                    if self.text_at(position.saturating_sub(1)) == "blockaddress" =>
                {
                    let name = self.global_at(position + 1)?;
                    self.addressed.insert(name);
                }
                (Token::Word, Token::Equals) if self.token_at(position + 2) == Token::String => {
                    let value = self.name_at(position + 2);
                    let layout = match (self.text_at(position), value.as_deref()) {
                        ("datalayout", Ok(layout)) if !layout.is_empty() => {
                            has_layout = true;
                            layout
                        }
                        ("triple", Ok(triple))
                            if !has_layout && triple.split('-').next() == Some("nvptx") =>
                        {
                            NVPTX32_LAYOUT
                        }
                        _ => continue,
                    };
                    self.module.layout =
                        DataLayout::parse(layout).map_err(|message| self.fault(position + 2, message))?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Whether the token at `position` ends the parameters of a function, and an address space follows.
    fn is_code_space(&self, position: usize) -> bool {
        self.text_at(position + 1) == "addrspace"
            && matches!(self.text_at(position), ")" | "unnamed_addr" | "local_unnamed_addr")
    }

    /// Reads one thing at the top level.
    fn entity(&mut self) -> Parsed<()> {
        match (self.peek(), self.peek_text()) {
            (Token::Local, _) => self.type_definition(),
            (Token::Global, _) => self.global_or_alias(),
            (Token::Comdat, _) => self.comdat_definition(),
            (Token::MetadataId, _) => self.node_definition(),
            (Token::MetadataName, _) => self.named_metadata(),
            (_, "define" | "declare") => self.function(),
            (_, "attributes") => self.group_definition(),
            _ => self.setting(),
        }
    }

    fn setting(&mut self) -> Parsed<()> {
        if self.eat_word("source_filename") {
            self.expect(Token::Equals)?;
            self.module.source_filename = Some(String::from_utf8_lossy(&self.bytes()?).into_owned());
        } else if self.eat_word("target") {
            let key = self.eat_any(&["triple", "datalayout"]);
            let key = key.ok_or_else(|| self.expected("`triple` or `datalayout`"))?;
            self.expect(Token::Equals)?;
            let value = self.string()?;
            if key == "triple" {
                self.module.triple = Some(value.into_owned());
            }
        } else if self.eat_word("module") {
            self.expect_word("asm")?;
            let line = self.string()?;
            self.module.asm.push(line.into_owned());
        } else if !self.skip_use_list_order()? {
            return Err(self.expected("LLVM IR, such as `define`, `declare` or a global"));
        }
        Ok(())
    }

    /// The order of a value's uses means nothing, so the directive that gives it is dropped.
    fn skip_use_list_order(&mut self) -> Parsed<bool> {
        if self.eat_any(&["uselistorder", "uselistorder_bb"]).is_none() {
            return Ok(false);
        }
        while !(self.eat(Token::Comma) && self.peek() == Token::OpenBrace) {
            if self.peek().is_last() {
                return Err(self.expected("a list of indices"));
            }
            self.position = self.after_group(self.position);
        }
        self.position = self.after_group(self.position);
        Ok(true)
    }

    fn finish(mut self) -> Parsed<Module> {
        self.check_mentions()?;
        let mut mentioned = FxHashMap::<MetadataId, u32>::default();
        if self.module.named_metadata.contains_key(upgrade::ANNOTATIONS) {
            for (_, mention) in &self.mentions {
                if let Mention::Node(id) = mention {
                    *mentioned.entry(*id).or_default() += 1;
                }
            }
        }
        upgrade::annotations(&mut self.module, |id| mentioned.get(&id) == Some(&1));
        upgrade::loop_marks(&mut self.module);
        let pinned = self.verbatim_mentions()?;
        let renamed = upgrade::intrinsics(&mut self.module, &pinned);
        self.write_verbatim_functions(&renamed)?;
        check_module(&self.module).map_err(|malformed| self.locate(malformed))?;
        Ok(self.module)
    }

    fn check_mentions(&self) -> Parsed<()> {
        let is_defined = |mention: &Mention| match mention {
            // A call declares an intrinsic.
            Mention::Global(name) => self.places.contains_key(name) || name.starts_with("llvm."),
            Mention::Comdat(name) => self.module.comdats.contains_key(name),
            Mention::Node(id) => self.module.metadata.contains_key(id),
        };
        match self.mentions.iter().find(|(_, mention)| !is_defined(mention)) {
            Some((position, Mention::Comdat(_))) => Err(self.fault(*position, "this comdat is not defined")),
            Some((position, _)) => Err(self.blame(*position, "is not defined")),
            None => Ok(()),
        }
    }

    fn locate(&self, Malformed { symbol, inst, message }: Malformed) -> Box<Fault> {
        let Some(place) = self.places.get(&symbol) else {
            return Fault::new(self.metadata_span(&symbol), message);
        };
        let Some((inst, function)) = inst.zip(self.module.functions.get(&symbol)) else {
            return Fault::new(place.name.clone(), message);
        };
        // What an upgrade made stands just before the instruction that it was made from.
        let spans = function.insts().skip_while(|&other| other != inst).map(|inst| &place.insts[inst]);
        Fault::new(spans.into_iter().find(|span| !span.is_empty()).unwrap_or(&place.name).clone(), message)
    }

    /// Where the metadata named `!7` or `!name` is defined.
    fn metadata_span(&self, name: &str) -> Range<usize> {
        let defines = |&position: &usize| {
            self.text_at(position) == name && self.token_at(position + 1) == Token::Equals
        };
        (0..self.lexemes.len()).find(defines).map_or(0..0, |position| self.lexeme(position).span())
    }
}
