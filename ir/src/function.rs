//! Functions, and the arenas that hold their instructions, blocks and constants.
//!
//! The arenas only grow, and order is kept apart from them, so an id stays valid whatever is moved or
//! erased. In an edited copy of a function, the same id therefore names the same instruction. Only
//! [`Function::compact`] gives new ids.

use std::mem::{replace, take};
use std::ops::{Index, IndexMut};
use std::sync::Arc;

use cranelift_entity::{EntityRef, SecondaryMap, entity_impl};

use crate::arena::Arena;
use crate::{
    Attachments, AttributeList, Bits, Constant, Convention, InstData, Linkage, Op, OrderedSet, Placement,
    Signature, Symbol, Type,
};
use crate::{Call, Callee};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Inst(u32);
entity_impl!(Inst, "inst");

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Block(u32);
entity_impl!(Block, "block");

/// A constant in one function's pool. Equal constants have equal ids.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Const(u32);
entity_impl!(Const, "const");

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Value {
    /// The parameter at this position.
    Param(u32),
    Inst(Inst),
    Const(Const),
}

impl Value {
    pub fn as_inst(self) -> Option<Inst> {
        match self {
            Self::Inst(inst) => Some(inst),
            _ => None,
        }
    }
}

impl From<Inst> for Value {
    fn from(inst: Inst) -> Self {
        Self::Inst(inst)
    }
}

#[derive(Clone, Debug, Default)]
pub struct BlockData {
    /// `None` for a numbered block.
    pub name: Option<Symbol>,
    /// Phis first, and a terminator last.
    pub insts: Vec<Inst>,
}

/// A body that uses something with no place in the IR, such as `invoke`. It is printed back as it was read.
#[derive(Clone, Debug)]
pub struct Verbatim {
    /// What the reader met, for the report.
    pub construct: String,
    /// The whole definition or declaration, as text that needs no attribute group.
    pub text: String,
}

#[derive(Clone, Debug)]
pub struct Function {
    pub name: Symbol,
    pub linkage: Linkage,
    pub placement: Placement,
    pub convention: Convention,
    pub signature: Arc<Signature>,
    pub attributes: AttributeList,
    /// One for each parameter: `None` if it is numbered.
    pub param_names: Vec<Option<Symbol>>,
    pub metadata: Attachments,
    /// The blocks in order, the entry first. Empty for a declaration and for a verbatim function.
    pub layout: Vec<Block>,
    pub verbatim: Option<Arc<Verbatim>>,
    /// Whether the text assumed more than this does. It then refines the text, and cannot stand for it as a target.
    pub lost_assumptions: bool,
    /// The line of the input that this came from, or 0.
    pub line: u32,
    insts: Arena<Inst, InstData>,
    blocks: Arena<Block, BlockData>,
    constants: Arc<OrderedSet<Constant>>,
}

impl Function {
    /// An external declaration with no attributes.
    pub fn new(name: Symbol, signature: Arc<Signature>) -> Self {
        Self {
            name,
            linkage: Linkage::External,
            placement: Placement::default(),
            convention: Convention::C,
            attributes: AttributeList::default(),
            param_names: vec![None; signature.params.len()],
            signature,
            metadata: Attachments::default(),
            layout: Vec::new(),
            verbatim: None,
            lost_assumptions: false,
            line: 0,
            insts: Arena::new(),
            blocks: Arena::new(),
            constants: Arc::default(),
        }
    }

    pub fn has_body(&self) -> bool {
        !self.layout.is_empty()
    }

    /// How many instructions it has.
    pub fn size(&self) -> usize {
        self.layout.iter().map(|&block| self[block].insts.len()).sum()
    }

    /// Whether it has a body, if only as text.
    pub fn is_definition(&self) -> bool {
        self.has_body() || self.verbatim.as_ref().is_some_and(|verbatim| verbatim.text.contains('{'))
    }

    /// The reader gives this convention to kernels that only `!nvvm.annotations` marks.
    pub fn is_kernel(&self) -> bool {
        self.convention == Convention::Kernel
    }

    /// The first block of a function that has a body.
    pub fn entry(&self) -> Block {
        self.layout[0]
    }

    pub fn params(&self) -> impl Iterator<Item = Value> + use<> {
        (0..self.signature.params.len() as u32).map(Value::Param)
    }

    /// Every instruction that stands in a block, in layout order.
    pub fn insts(&self) -> impl Iterator<Item = Inst> {
        self.layout.iter().flat_map(|&block| self[block].insts.iter().copied())
    }

    pub fn phis(&self, block: Block) -> impl Iterator<Item = Inst> {
        self[block].insts.iter().copied().take_while(|&inst| matches!(self[inst].op, Op::Phi { .. }))
    }

    /// The last operation of a block, which in a well-formed function is its terminator.
    pub fn terminator(&self, block: Block) -> &Op {
        self[block].insts.last().map_or(&Op::Unreachable, |&inst| &self[inst].op)
    }

    /// The block that each instruction stands in.
    pub fn parents(&self) -> SecondaryMap<Inst, Option<Block>> {
        let mut parents = SecondaryMap::with_capacity(self.insts.len());
        for &block in &self.layout {
            self[block].insts.iter().for_each(|&inst| parents[inst] = Some(block));
        }
        parents
    }

    pub fn type_of(&self, value: Value) -> &Type {
        match value {
            Value::Param(index) => &self.signature.params[index as usize],
            Value::Inst(inst) => &self[inst].ty,
            Value::Const(constant) => &self[constant].ty,
        }
    }

    /// Whether `value` was made in this function's arenas.
    pub fn owns(&self, value: Value) -> bool {
        match value {
            Value::Param(index) => (index as usize) < self.signature.params.len(),
            Value::Inst(inst) => self.insts.is_valid(inst),
            Value::Const(constant) => constant.index() < self.constants.len(),
        }
    }

    pub fn owns_block(&self, block: Block) -> bool {
        self.blocks.is_valid(block)
    }

    pub fn as_constant(&self, value: Value) -> Option<&Constant> {
        match value {
            Value::Const(constant) => Some(&self[constant]),
            _ => None,
        }
    }

    /// The value of a constant scalar integer.
    pub fn as_int(&self, value: Value) -> Option<&Bits> {
        self.as_constant(value)?.as_int()
    }

    /// The operation that defines `value`, if an instruction does.
    pub fn definition(&self, value: Value) -> Option<&Op> {
        Some(&self[value.as_inst()?].op)
    }

    pub fn constant(&mut self, constant: Constant) -> Value {
        let known = self.constants.get_index_of(&constant);
        Value::Const(Const::new(
            known.unwrap_or_else(|| Arc::make_mut(&mut self.constants).insert_full(constant).0),
        ))
    }

    /// A call of `name` with no attributes, whose signature is that of its arguments.
    pub fn plain_call(&self, name: &str, args: Vec<Value>, result: Type) -> Call {
        let params = args.iter().map(|&arg| self.type_of(arg).clone()).collect();
        Call {
            callee: Callee::named(name.into()),
            signature: Arc::new(Signature { result, params, variadic: false }),
            args,
            metadata_args: Vec::new(),
            attributes: AttributeList::default(),
            convention: Convention::C,
            tail: None,
        }
    }

    /// All in its pool, whether or not they are still used.
    pub fn constants(&self) -> impl Iterator<Item = &Constant> {
        self.constants.iter()
    }

    /// Whether an id that both functions have for a constant names the same one.
    pub fn shares_constants_with(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.constants, &other.constants)
            || self.constants.iter().zip(other.constants.iter()).all(|(a, b)| a == b)
    }

    /// Whether it is plain at once that `inst` is the same in `other`, because one is a copy of the other.
    pub fn shares(&self, other: &Self, inst: Inst) -> bool {
        self.insts.shares(&other.insts, inst)
    }

    /// If most of the arenas is erased, renumbers the rest in the same order, and gives each instruction's new id.
    /// The function is well formed.
    pub fn compact(&mut self) -> Option<SecondaryMap<Inst, Option<Inst>>> {
        (2 * self.insts.len() > 3 * self.size() + 64).then_some(())?;
        let (mut insts, mut blocks) = (Vec::from_iter(self.insts()), self.layout.clone());
        insts.sort_unstable();
        blocks.sort_unstable();
        let inst_ids: SecondaryMap<_, _> =
            insts.iter().zip(0..).map(|(&old, new)| (old, Some(Inst(new)))).collect();
        let block_ids: SecondaryMap<_, _> = blocks.iter().zip(0..).map(|(&old, new)| (old, new)).collect();
        let (inst_id, block_id) = (|old| inst_ids[old].unwrap_or(old), |old| Block(block_ids[old]));
        let old = Self {
            insts: replace(&mut self.insts, Arena::new()),
            blocks: replace(&mut self.blocks, Arena::new()),
            constants: take(&mut self.constants),
            ..self.clone()
        };
        for mut data in insts.into_iter().map(|inst| old[inst].clone()) {
            data.op.blocks_mut().into_iter().for_each(|block| *block = block_id(*block));
            for value in data
                .op
                .operands_mut()
                .into_iter()
                .chain(data.records.iter_mut().flat_map(|it| it.values_mut()))
            {
                *value = match *value {
                    Value::Inst(inst) => inst_id(inst).into(),
                    Value::Const(constant) => self.constant(old[constant].clone()),
                    param => param,
                };
            }
            self.insts.push(data);
        }
        for BlockData { name, insts } in blocks.into_iter().map(|block| &old[block]) {
            self.blocks
                .push(BlockData { name: name.clone(), insts: insts.iter().copied().map(inst_id).collect() });
        }
        self.layout.iter_mut().for_each(|block| *block = block_id(*block));
        Some(inst_ids)
    }

    /// Puts `meaning` of each operand of `inst` in its place. Copies of the function go on sharing one that stays as it is.
    pub fn map_operands(&mut self, inst: Inst, meaning: impl Fn(Value) -> Value) {
        if self[inst].op.operands().into_iter().any(|&operand| meaning(operand) != operand) {
            self[inst].op.operands_mut().into_iter().for_each(|operand| *operand = meaning(*operand));
        }
    }

    /// Takes these kinds of metadata off every instruction.
    pub fn remove_metadata(&mut self, kinds: &[&str]) {
        let has_any = |&inst: &Inst| self[inst].metadata.0.iter().any(|it| kinds.contains(&it.0.as_str()));
        for inst in self.insts().filter(has_any).collect::<Vec<_>>() {
            self[inst].metadata.remove(kinds);
        }
    }

    /// Makes an instruction that stands in no block yet.
    pub fn create_inst(&mut self, data: InstData) -> Inst {
        self.insts.push(data)
    }

    /// Makes an empty block that is not in the layout yet.
    pub fn create_block(&mut self, name: Option<Symbol>) -> Block {
        self.blocks.push(BlockData { name, insts: Vec::new() })
    }

    /// Makes an instruction at the end of `block`.
    pub fn append(&mut self, block: Block, data: InstData) -> Inst {
        let inst = self.create_inst(data);
        self[block].insts.push(inst);
        inst
    }
}

impl Index<Inst> for Function {
    type Output = InstData;

    #[inline]
    fn index(&self, inst: Inst) -> &InstData {
        &self.insts[inst]
    }
}

impl IndexMut<Inst> for Function {
    fn index_mut(&mut self, inst: Inst) -> &mut InstData {
        &mut self.insts[inst]
    }
}

impl Index<Block> for Function {
    type Output = BlockData;

    #[inline]
    fn index(&self, block: Block) -> &BlockData {
        &self.blocks[block]
    }
}

impl IndexMut<Block> for Function {
    fn index_mut(&mut self, block: Block) -> &mut BlockData {
        &mut self.blocks[block]
    }
}

impl Index<Const> for Function {
    type Output = Constant;

    fn index(&self, constant: Const) -> &Constant {
        &self.constants[constant.index()]
    }
}
