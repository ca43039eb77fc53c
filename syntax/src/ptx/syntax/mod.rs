//! PTX as it is written: the grammar, and the tree that it gives. Nothing here knows what an instruction does.

mod cursor;
mod declarations;
mod literal;
mod statements;

use std::ops::Range;

use veriptx_ir::{AddrSpace, Linkage};

use self::cursor::Cursor;
pub use self::literal::Literal;
use super::Fault;
use super::types::Scalar;

/// Where something stands in the text.
#[derive(Clone, Debug)]
pub struct Place {
    pub span: Range<usize>,
    pub line: u32,
}

impl Place {
    pub fn fault(&self, message: impl Into<String>) -> Fault {
        Fault { span: self.span.clone(), message: message.into() }
    }
}

#[derive(Default)]
pub struct Unit<'t> {
    /// The architecture, such as `sm_80`.
    pub target: Option<&'t str>,
    pub files: Vec<(u64, &'t str)>,
    pub variables: Vec<Variable<'t>>,
    pub routines: Vec<Routine<'t>>,
    /// Each alias, and what it stands for.
    pub aliases: Vec<(Place, &'t str, &'t str)>,
}

pub struct Variable<'t> {
    pub place: Place,
    /// `None` for `.extern`.
    pub linkage: Option<Linkage>,
    /// `None` for `.reg`.
    pub space: Option<AddrSpace>,
    pub align: u64,
    pub ty: Scalar,
    pub vector_len: Option<u32>,
    pub name: &'t str,
    /// The 8 of `%r<8>`.
    pub count: Option<u64>,
    pub is_array: bool,
    /// For a `.texref`, `.surfref` or `.samplerref`, its name in `!nvvm.annotations`.
    pub opaque: Option<&'static str>,
    /// What one of those is initialized with.
    pub fields: Option<String>,
    pub is_managed: bool,
    /// The space and the alignment that `.ptr` promises.
    pub pointee: Option<(AddrSpace, u64)>,
    /// In bytes. An array of no stated size that has no initializer has 0.
    pub size: u64,
    /// The elements that are given, by rising index.
    pub initializer: Vec<(u64, Element<'t>)>,
}

#[derive(Clone, Copy)]
pub enum Element<'t> {
    Number(Literal),
    Address(Reference<'t>),
    /// One byte of an address, as in `0xFF00(table)`.
    Byte(Reference<'t>, u32),
}

/// `name + offset` or `generic(name) + offset`.
#[derive(Clone, Copy, PartialEq)]
pub struct Reference<'t> {
    pub name: &'t str,
    pub generic: bool,
    pub offset: u64,
}

#[derive(Default)]
pub struct Prototype<'t> {
    pub result: Option<Variable<'t>>,
    pub params: Vec<Variable<'t>>,
}

/// An `.entry` or a `.func`.
pub struct Routine<'t> {
    pub place: Place,
    pub linkage: Option<Linkage>,
    pub is_kernel: bool,
    pub name: &'t str,
    pub prototype: Prototype<'t>,
    /// `.maxntid 256, 1, 1` and its kin, without the dot.
    pub directives: Vec<(&'t str, Vec<u64>)>,
    pub body: Option<Vec<(Place, Statement<'t>)>>,
    /// Something in it that binds the assembler, and has no place in the tree.
    pub promise: Option<&'static str>,
}

/// Scopes are not nested in the tree, since one piece of inline asm may open what another closes.
pub enum Statement<'t> {
    Open,
    Close,
    Label(&'t str),
    /// One that may be more than advice.
    Pragma(&'t str),
    Variable(Box<Variable<'t>>),
    Prototype(&'t str, Box<Prototype<'t>>),
    CallTargets(&'t str, Vec<&'t str>),
    BranchTargets(&'t str, Vec<&'t str>),
    Location {
        file: u64,
        line: u32,
        column: u32,
    },
    Instruction {
        guard: Option<Operand<'t>>,
        mnemonic: String,
        operands: Vec<Operand<'t>>,
    },
}

pub enum Operand<'t> {
    Name(&'t str),
    /// `!p`.
    Negated(&'t str),
    /// `name + 4`.
    Displaced(&'t str, u64),
    /// `name[4]`.
    Indexed(&'t str, u64),
    Literal(Literal),
    /// `_`.
    Sink,
    /// `[name + 4]`, or an absolute address.
    Address(Option<&'t str>, u64),
    /// `[texture, {x, y}]`.
    Coordinates(Vec<Operand<'t>>),
    /// `{a, b}`.
    Vector(Vec<Operand<'t>>),
    /// `(a, b)` in a call.
    List(Vec<Operand<'t>>),
    /// `d|p`.
    Pair(Box<[Operand<'t>; 2]>),
}

pub fn unit(text: &str) -> Result<Unit<'_>, Fault> {
    Cursor::new(text).unit()
}

/// The statements of inline asm.
pub fn fragment(text: &str) -> Result<Vec<(Place, Statement<'_>)>, Fault> {
    Cursor::new(text).fragment()
}

/// What `.target` says, which comes straight after `.version`.
pub fn target(text: &str) -> Option<&str> {
    let mut cursor = Cursor::new(text);
    cursor.expect(".version").ok()?;
    cursor.advance();
    cursor.expect(".target").ok()?;
    cursor.commas(Cursor::name).ok()?.into_iter().find(|name| name.starts_with("sm_"))
}
