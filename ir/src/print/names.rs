//! The names and numbers by which the text of one function knows its values and blocks.

use std::fmt::{Display, Write};

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashSet;

use super::values::write_constant;
use super::{Name, show};
use crate::{Block, Function, Inst, Symbol, Type, Value};

/// Shows the parts of one function as LLVM text. Making it takes time, so make one for many questions.
///
/// What has no name is numbered as LLVM numbers it. So is the second bearer of a name, which lets a pass
/// copy an instruction without renaming it.
pub struct Names<'f> {
    pub(super) function: &'f Function,
    params: Vec<Label<'f>>,
    insts: SecondaryMap<Inst, Label<'f>>,
    blocks: SecondaryMap<Block, Label<'f>>,
}

#[derive(Clone, Copy, Default)]
pub(super) enum Label<'f> {
    Text(&'f str),
    Number(usize),
    /// For what is not in the function's layout.
    #[default]
    Absent,
}

impl Display for Label<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Text(name) => Name(name).fmt(f),
            Self::Number(number) => number.fmt(f),
            Self::Absent => f.write_str("<badref>"),
        }
    }
}

impl<'f> Names<'f> {
    pub fn new(function: &'f Function) -> Self {
        let (mut taken, mut numbers) = (FxHashSet::default(), 0..);
        let mut label = |name: Option<&'f Symbol>| match name {
            Some(name) if !name.is_empty() && taken.insert(name.as_str()) => Label::Text(name),
            _ => Label::Number(numbers.next().unwrap_or_default()),
        };
        let param_name = |index| function.param_names.get(index).and_then(Option::as_ref);
        let params = (0..function.signature.params.len()).map(|index| label(param_name(index))).collect();
        let (mut insts, mut blocks) = (SecondaryMap::new(), SecondaryMap::new());
        for &block in &function.layout {
            blocks[block] = label(function[block].name.as_ref());
            for &inst in function[block].insts.iter().filter(|&&inst| function[inst].ty != Type::Void) {
                insts[inst] = label(function[inst].name.as_ref());
            }
        }
        Self { function, params, insts, blocks }
    }

    /// `%sum = add i32 %a, 1`, without its metadata.
    pub fn inst(&self, inst: Inst) -> String {
        show(|f| self.write_inst(f, inst, None)).to_string()
    }

    /// `%sum` or `7`, without its type.
    pub fn value(&self, value: Value) -> String {
        self.operand(value).to_string()
    }

    /// `%loop`.
    pub fn block(&self, block: Block) -> String {
        self.target(block).to_string()
    }

    pub(super) fn label(&self, block: Block) -> Label<'f> {
        self.blocks[block]
    }

    pub(super) fn target(&self, block: Block) -> impl Display {
        show(move |f| f.write_char('%').and_then(|()| self.blocks[block].fmt(f)))
    }

    pub(super) fn operand(&self, value: Value) -> impl Display {
        show(move |f| {
            let label = match value {
                Value::Const(constant) => return write_constant(f, &self.function[constant]),
                Value::Param(index) => self.params[index as usize],
                Value::Inst(inst) => self.insts[inst],
            };
            f.write_char('%')?;
            label.fmt(f)
        })
    }

    pub(super) fn typed(&self, value: Value) -> impl Display {
        show(move |f| {
            self.function.type_of(value).fmt(f)?;
            f.write_char(' ')?;
            self.operand(value).fmt(f)
        })
    }
}
