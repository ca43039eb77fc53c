//! The body of a function: its blocks, and the names of its values.
//!
//! A value that is used before its definition gets its id at once, and the definition fills that id in.

use std::borrow::Cow;
use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;
use veriptx_ir::print::{name_number, quote};
use veriptx_ir::{Block, DebugRecord, Function, InstData, Op, Symbol, Type, Value};

use super::cursor::Parsed;
use super::{Reader, Spans};
use crate::text::lexer::Token;

pub(super) struct Body<'b, 't> {
    pub reader: &'b mut Reader<'t>,
    pub function: &'b mut Function,
    /// The debug records that wait for the next instruction.
    pub records: Vec<DebugRecord>,
    locals: FxHashMap<Name<'t>, Local>,
    /// The number of the next value or block that has no name.
    next_number: u32,
    spans: Spans,
}

#[derive(PartialEq, Eq, Hash)]
enum Name<'t> {
    Number(u32),
    Text(Cow<'t, str>),
}

impl Name<'_> {
    fn symbol(&self) -> Option<Symbol> {
        match self {
            Self::Number(_) => None,
            Self::Text(text) => Some(Symbol::from(&**text)),
        }
    }
}

struct Local {
    meaning: Meaning,
    /// The position of the first use, as long as there is no definition.
    awaited: Option<usize>,
}

#[derive(Clone, Copy)]
enum Meaning {
    Value(Value),
    Block(Block),
}

impl<'b, 't> Body<'b, 't> {
    /// Reads from `{` to `}`. `params` has the position of each parameter's name.
    pub fn read(
        reader: &'b mut Reader<'t>,
        function: &'b mut Function,
        params: &[Option<usize>],
    ) -> Parsed<Spans> {
        let (records, locals, spans) = Default::default();
        let mut body = Self { reader, function, records, locals, next_number: 0, spans };
        for (index, &position) in params.iter().enumerate() {
            let name = body.new_name(position)?;
            body.function.param_names[index] = name.symbol();
            body.define(name, position.unwrap_or(0), |_| Meaning::Value(Value::Param(index as u32)))?;
        }
        body.reader.expect(Token::OpenBrace)?;
        loop {
            body.block()?;
            while body.reader.skip_use_list_order()? {}
            if body.reader.eat(Token::CloseBrace) {
                break;
            }
        }
        match body.locals.values().filter_map(|local| local.awaited).min() {
            Some(position) => Err(body.reader.blame(position, "is not defined")),
            None => Ok(body.spans),
        }
    }

    fn at_label(&self) -> bool {
        matches!(self.reader.peek(), Token::Word | Token::String | Token::Comdat)
            && self.reader.token_at(self.reader.position + 1) == Token::Colon
    }

    fn block(&mut self) -> Parsed<()> {
        let start = self.reader.position;
        let label = self.at_label().then_some(start);
        self.reader.position += if label.is_some() { 2 } else { 0 };
        let name = self.new_name(label)?;
        let symbol = name.symbol();
        let Meaning::Block(block) = self.define(name, start, new_block)? else {
            return Err(self.reader.fault(start, "this block is used as a value"));
        };
        self.function[block].name = symbol;
        self.function.layout.push(block);
        while !self.statement(block)? {}
        Ok(())
    }

    /// Reads an instruction or a debug record, and says whether it ends the block.
    fn statement(&mut self, block: Block) -> Parsed<bool> {
        if self.reader.peek() == Token::CloseBrace || self.at_label() {
            return Err(self.reader.expected("a terminator such as `ret` or `br` to end the block"));
        }
        if self.debug_record()? {
            return Ok(false);
        }
        let (start, line) = (self.reader.position, self.reader.line());
        let named = self.reader.eat(Token::Local).then_some(start);
        if named.is_some() {
            self.reader.expect(Token::Equals)?;
        }
        let mut data = self.instruction()?;
        let span = self.reader.span_from(start);
        data.metadata = self.reader.instruction_attachments()?;
        // LLVM accepts it anywhere, and gives it a meaning only there.
        if !matches!(data.op, Op::Load { .. }) {
            data.metadata.remove(&["noundef"]);
        }
        data.line = line;
        data.records = std::mem::take(&mut self.records);

        let ends_block = data.op.is_terminator();
        let inst = match (&data.ty, named) {
            (Type::Void, None) => self.function.create_inst(data),
            (Type::Void, Some(_)) => {
                return Err(self.reader.blame(start, "names an instruction with no result"));
            }
            _ => {
                let name = self.new_name(named)?;
                data.name = name.symbol();
                let meaning = self.define(name, start, |function| placeholder(function, &data.ty))?;
                let Meaning::Value(Value::Inst(inst)) = meaning else {
                    return Err(self.reader.fault(start, "this value is used as a block"));
                };
                if self.function[inst].ty != data.ty {
                    let (used, defined) = (quote(&self.function[inst].ty), quote(&data.ty));
                    return Err(self
                        .reader
                        .fault(start, format!("this has type {defined}, but is used as {used}")));
                }
                self.function[inst] = data;
                inst
            }
        };
        self.function[block].insts.push(inst);
        self.spans[inst] = span;
        Ok(ends_block)
    }

    fn name_at(&self, position: usize) -> Parsed<Name<'t>> {
        let text = self.reader.text_at(position);
        // A label has no sigil, but may start with a dollar sign.
        let name = match self.reader.token_at(position) {
            Token::Comdat => Cow::Borrowed(text),
            _ => self.reader.name_at(position)?,
        };
        Ok(name_number(&name).filter(|_| !text.ends_with('"')).map_or(Name::Text(name), Name::Number))
    }

    /// The name that is written at `position`, or else the next number.
    fn new_name(&mut self, position: Option<usize>) -> Parsed<Name<'t>> {
        let written = position.map(|position| self.name_at(position)).transpose()?;
        let position = position.unwrap_or(self.reader.position);
        let number = match written {
            Some(Name::Text(text)) if !text.is_empty() => return Ok(Name::Text(text)),
            Some(Name::Number(number)) if number < self.next_number => {
                let complaint = format!("is out of order: the next free number is {}", self.next_number);
                return Err(self.reader.blame(position, &complaint));
            }
            Some(Name::Number(number)) => number,
            _ => self.next_number,
        };
        let next = number.checked_add(1);
        self.next_number = next.ok_or_else(|| self.reader.fault(position, "this number is too large"))?;
        Ok(Name::Number(number))
    }

    /// What earlier uses took `name` to mean, or else what `make` makes.
    fn define(
        &mut self,
        name: Name<'t>,
        position: usize,
        make: impl FnOnce(&mut Function) -> Meaning,
    ) -> Parsed<Meaning> {
        match self.locals.entry(name) {
            Entry::Vacant(entry) => {
                Ok(entry.insert(Local { meaning: make(self.function), awaited: None }).meaning)
            }
            Entry::Occupied(mut entry) => match entry.get_mut().awaited.take() {
                Some(_) => Ok(entry.get().meaning),
                None => Err(self.reader.blame(position, "is defined twice")),
            },
        }
    }

    /// What the name at `position` means. `make` makes something to stand in if it has no meaning yet.
    fn mention(&mut self, position: usize, make: impl FnOnce(&mut Function) -> Meaning) -> Parsed<Meaning> {
        let entry = self.locals.entry(self.name_at(position)?);
        Ok(entry.or_insert_with(|| Local { meaning: make(self.function), awaited: Some(position) }).meaning)
    }

    pub fn value(&mut self, ty: &Type) -> Parsed<Value> {
        let position = self.reader.position;
        if !self.reader.eat(Token::Local) {
            return Ok(self.function.constant(self.reader.constant(ty.clone())?));
        }
        match self.mention(position, |function| placeholder(function, ty))? {
            Meaning::Value(value) if self.function.type_of(value) == ty => Ok(value),
            Meaning::Value(value) => {
                let complaint =
                    format!("has type {}, not {}", quote(self.function.type_of(value)), quote(ty));
                Err(self.reader.blame(position, &complaint))
            }
            Meaning::Block(_) => Err(self.reader.blame(position, "is a block, not a value")),
        }
    }

    pub fn typed_value(&mut self) -> Parsed<Value> {
        let ty = self.reader.ty()?;
        self.value(&ty)
    }

    pub fn block_name(&mut self) -> Parsed<Block> {
        let position = self.reader.take(Token::Local, "the name of a block")?;
        match self.mention(position, new_block)? {
            Meaning::Block(block) => Ok(block),
            Meaning::Value(_) => Err(self.reader.blame(position, "is a value, not a block")),
        }
    }
}

fn placeholder(function: &mut Function, ty: &Type) -> Meaning {
    Meaning::Value(function.create_inst(InstData::new(Op::Unreachable, ty.clone())).into())
}

fn new_block(function: &mut Function) -> Meaning {
    Meaning::Block(function.create_block(None))
}
