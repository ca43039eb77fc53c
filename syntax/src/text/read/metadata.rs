//! Metadata. Specialized nodes are read by their common syntax, without knowing their fields.

use std::sync::Arc;

use veriptx_ir::{Attachments, Metadata, MetadataId, MetadataNode, Symbol};

use super::cursor::Parsed;
use super::{Mention, Reader};
use crate::text::lexer::Token;

impl Reader<'_> {
    /// `!7 = ...`
    pub(super) fn node_definition(&mut self) -> Parsed<()> {
        let start = self.position;
        let id = self.node_id(start)?;
        self.bump();
        self.expect(Token::Equals)?;
        let distinct = self.eat_word("distinct");
        let node = MetadataNode { distinct, ..self.node_body()? };
        match self.module.metadata.insert(id, node) {
            Some(_) => Err(self.blame(start, "is defined twice")),
            None => Ok(()),
        }
    }

    /// `!name = !{!0, !1}`. As in LLVM, a second definition adds to the first.
    pub(super) fn named_metadata(&mut self) -> Parsed<()> {
        let name = self.metadata_name()?;
        [Token::Equals, Token::Bang, Token::OpenBrace].into_iter().try_for_each(|mark| self.expect(mark))?;
        let nodes = self.list(Token::CloseBrace, Self::node)?;
        self.module.named_metadata.entry(name).or_default().extend(nodes);
        Ok(())
    }

    /// `!kind !7`
    pub(super) fn attachment(&mut self) -> Parsed<(Symbol, Metadata)> {
        Ok((self.metadata_name()?, self.node()?))
    }

    /// `, !kind !7, ...`. As in LLVM, an instruction keeps the last of each kind.
    pub(super) fn instruction_attachments(&mut self) -> Parsed<Attachments> {
        let mut attachments = Attachments::default();
        while self.eat(Token::Comma) {
            let (kind, node) = self.attachment()?;
            attachments.remove(&[&kind]);
            attachments.0.push((kind, node));
            self.limit_annotations(attachments.0.len())?;
        }
        Ok(attachments)
    }

    fn metadata_name(&mut self) -> Parsed<Symbol> {
        let position = self.take(Token::MetadataName, "metadata such as `!dbg !0`")?;
        self.symbol_at(position)
    }

    fn node_id(&self, position: usize) -> Parsed<MetadataId> {
        let id = self.text_at(position)[1..].parse();
        id.map(MetadataId).map_err(|_| self.blame(position, "is too large a number"))
    }

    pub(super) fn mention_node(&mut self, position: usize) -> Parsed<MetadataId> {
        let id = self.node_id(position)?;
        self.mentions.push((position, Mention::Node(id)));
        Ok(id)
    }

    /// A reference to a node, or one written in place.
    fn node(&mut self) -> Parsed<Metadata> {
        if self.eat(Token::MetadataId) {
            return self.mention_node(self.position - 1).map(Metadata::Ref);
        }
        Ok(Metadata::Inline(Arc::new(self.nested(Self::node_body)?)))
    }

    fn node_body(&mut self) -> Parsed<MetadataNode> {
        let (kind, fields) = if self.peek() == Token::MetadataName {
            let kind = self.metadata_name()?;
            self.expect(Token::OpenParen)?;
            (Some(kind), self.list(Token::CloseParen, Self::field)?)
        } else {
            self.take(Token::Bang, "a metadata node")?;
            self.expect(Token::OpenBrace)?;
            (None, self.list(Token::CloseBrace, |reader| Ok((None, reader.metadata()?)))?)
        };
        Ok(MetadataNode { distinct: false, kind, fields })
    }

    /// An operand of a tuple.
    pub(super) fn metadata(&mut self) -> Parsed<Metadata> {
        match self.peek() {
            Token::Bang if self.token_at(self.position + 1) == Token::String => {
                self.bump();
                Ok(Metadata::Text(self.bytes()?.into()))
            }
            Token::Bang | Token::MetadataId | Token::MetadataName => self.node(),
            _ if self.eat_word("null") => Ok(Metadata::Null),
            _ => Ok(Metadata::Constant(Arc::new(self.typed_constant()?))),
        }
    }

    /// An operand of a specialized node.
    fn field(&mut self) -> Parsed<(Option<Symbol>, Metadata)> {
        let mut label = None;
        if self.peek() == Token::Word && self.token_at(self.position + 1) == Token::Colon {
            label = Some(self.symbol_at(self.position)?);
            self.position += 2;
        }
        let value = match self.peek() {
            Token::String => Metadata::Text(self.bytes()?.into()),
            // Here `Text` is printed without the `!`, so this is kept as it is written.
            Token::Bang if self.token_at(self.position + 1) == Token::String => {
                self.bump();
                Metadata::Word(format!("!{}", self.bump()).into())
            }
            Token::Word if self.peek_text() != "null" && !self.at_type() => Metadata::Word(self.words()?),
            _ => self.metadata()?,
        };
        Ok((label, value))
    }

    /// `A | B | C`
    fn words(&mut self) -> Parsed<Symbol> {
        let mut words = std::borrow::Cow::Borrowed(self.bump());
        while self.eat(Token::Bar) {
            let position = self.take(Token::Word, "a flag")?;
            words.to_mut().extend([" | ", self.text_at(position)]);
        }
        Ok(self.intern(&words))
    }
}
