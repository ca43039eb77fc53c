//! The hash-consed term graph that both functions are evaluated into.
//!
//! Every term is a bit-vector, and a truth value is one of width 1. Equal structure gives an equal id, so code
//! that a pass left alone becomes the same terms on both sides, and proving it costs a comparison.

mod bounds;
pub(crate) mod cases;
mod float;
mod logic;
mod name;
mod normalise;
mod sums;
mod wiring;

use std::cell::{Cell, RefCell};

use cranelift_entity::{EntityRef, entity_impl};
use rustc_hash::FxHashMap;
use veriptx_ir::semantics::{Domain, Sign, overflow_by_widening};
use veriptx_ir::{BinaryOp, Bits, OrderedSet};

pub(crate) use self::bounds::Ranges;
pub use self::float::{FloatFunction, FloatOperation, Format, Latitude, Rounding};
pub use self::logic::Literal;
pub use self::name::Name;
pub use self::normalise::Rule;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Term(u32);
entity_impl!(Term, "t");

/// One of the memories of the model.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Memory(u32);
entity_impl!(Memory, "m");

/// Orders the unknowns by when they were made. A term is as old as the newest one in it, which shows
/// whether it can change from one iteration of a loop to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Age(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    /// An index into the table of constants.
    Const(u32),
    Unknown(Age),
    /// An uninterpreted function, by its index in the table of names.
    Apply(u32),
    Binary(BinaryOp),
    Eq,
    Less(Sign),
    Ite,
    /// From this bit up.
    Extract(u32),
    Concat,
    SignExtend,
    /// Defined by [`veriptx_ir::semantics::overflow_by_widening`], when a query needs it.
    Overflows(BinaryOp, Sign),
    /// Bytes of a memory, at a provenance and an address. Defined when a query needs it.
    Read(Memory, Age),
    /// Its operand, which the solver is not told: each such term is a variable of its own.
    Opaque,
    /// Whether its operand is `undef`. That is not a function of the bits, so this too is a variable.
    IsUndef,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Node {
    pub operator: Operator,
    pub width: u32,
    arity: u8,
    operands: [Term; 3],
}

impl Node {
    pub fn new(operator: Operator, width: u32, given: &[Term]) -> Self {
        let mut operands = [Term(0); 3];
        operands[..given.len()].copy_from_slice(given);
        Self { operator, width, arity: given.len() as u8, operands }
    }

    pub fn operands(&self) -> &[Term] {
        &self.operands[..self.arity.into()]
    }
}

/// Terms are made through a shared reference, so that expressions can nest.
pub struct Terms {
    nodes: RefCell<OrderedSet<Node>>,
    ages: RefCell<Vec<Age>>,
    constants: RefCell<OrderedSet<Bits>>,
    names: RefCell<OrderedSet<Name>>,
    definitions: RefCell<FxHashMap<Term, Term>>,
    logic: RefCell<logic::Memo>,
    now: Cell<Age>,
    normalises: Cell<bool>,
}

impl Term {
    pub const FALSE: Self = Self(0);
    pub const TRUE: Self = Self(1);
}

impl Terms {
    pub fn new(normalises: bool) -> Self {
        let (nodes, ages, constants, names, definitions, logic, now) = Default::default();
        let terms =
            Self { nodes, ages, constants, names, definitions, logic, now, normalises: normalises.into() };
        let truths = [false, true].map(|value| terms.constant(Bits::from_bool(value)));
        debug_assert_eq!(truths, [Term::FALSE, Term::TRUE]);
        terms
    }

    pub fn node(&self, term: Term) -> Node {
        self.nodes.borrow()[term.index()]
    }

    /// Terms are numbered from 0, each after its operands.
    pub fn count(&self) -> usize {
        self.nodes.borrow().len()
    }

    pub fn age(&self, term: Term) -> Age {
        self.ages.borrow()[term.index()]
    }

    /// The age of the newest unknown so far.
    pub fn now(&self) -> Age {
        self.now.get()
    }

    pub fn value(&self, term: Term) -> Option<Bits> {
        match self.node(term).operator {
            Operator::Const(index) => Some(self.constants.borrow()[index as usize].clone()),
            _ => None,
        }
    }

    /// The name of the uninterpreted function that `term` applies.
    pub fn name(&self, term: Term) -> Option<Name> {
        match self.node(term).operator {
            Operator::Apply(index) => Some(self.names.borrow()[index as usize].clone()),
            _ => None,
        }
    }

    /// Whether `term` applies a function whose first two arguments may be swapped.
    pub fn commutes(&self, term: Term) -> bool {
        matches!(self.name(term), Some(Name::Float(it) | Name::OpenFloat(it, _)) if it.operation.commutes())
    }

    pub fn is_constant(&self, term: Term) -> bool {
        matches!(self.node(term).operator, Operator::Const(_))
    }

    pub fn make(&self, operator: Operator, width: u32, operands: &[Term]) -> Term {
        let node = Node::new(operator, width, operands);
        if let Some((_, simpler)) = self.normalises.get().then(|| self.normalise(node)).flatten() {
            return simpler;
        }
        self.intern(node)
    }

    /// Terms are made as they are written from now on.
    pub fn stop_normalising(&self) {
        self.normalises.set(false);
    }

    pub fn intern(&self, node: Node) -> Term {
        let (index, is_new) = self.nodes.borrow_mut().insert_full(node);
        if is_new {
            let own = match node.operator {
                Operator::Unknown(age) | Operator::Read(_, age) => age,
                _ => Age::default(),
            };
            let age = node.operands().iter().map(|&operand| self.age(operand)).fold(own, Age::max);
            self.ages.borrow_mut().push(age);
        }
        Term::new(index)
    }

    /// A variable that nothing else is known to equal.
    pub fn unknown(&self, width: u32) -> Term {
        self.now.set(Age(self.now().0 + 1));
        self.intern(Node::new(Operator::Unknown(self.now()), width, &[]))
    }

    /// An uninterpreted function of `arguments`. With none, it is a variable that is the same wherever it is named.
    pub fn apply(&self, name: Name, width: u32, arguments: &[Term]) -> Term {
        let operator = Operator::Apply(self.names.borrow_mut().insert_full(name).0 as u32);
        match arguments {
            [first, second, third, more @ ..] => {
                let rest = more.iter().fold(*third, |rest, &next| self.concat(next, rest));
                self.intern(Node::new(operator, width, &[*first, *second, rest]))
            }
            _ => self.intern(Node::new(operator, width, arguments)),
        }
    }

    /// An equal term that the solver knows more of, or is quicker at.
    pub fn definition(&self, term: Term) -> Option<Term> {
        if let Some(&known) = self.definitions.borrow().get(&term) {
            return Some(known);
        }
        let node = self.node(term);
        let found = match (node.operator, node.operands()) {
            (Operator::Overflows(op, sign), &[a, b]) => overflow_by_widening(self, op, sign, a, b),
            (Operator::Binary(BinaryOp::Mul), &[a, b]) => {
                let zeros = self.value(b).filter(|it| it.count_ones() == 1)?.trailing_zeros();
                self.binary(BinaryOp::Shl, a, self.like(a, zeros.into()))
            }
            _ => return None,
        };
        self.define(term, found);
        Some(found)
    }

    pub(crate) fn define(&self, term: Term, definition: Term) {
        self.definitions.borrow_mut().insert(term, definition);
    }

    pub fn opaque(&self, term: Term) -> Term {
        self.intern(Node::new(Operator::Opaque, self.width(term), &[term]))
    }

    /// `term` with other terms in place of some that are newer than `age`. `None` if it has any other that is, or is
    /// more than `depth` operations above them.
    pub fn substitute(
        &self,
        term: Term,
        age: Age,
        meanings: &mut FxHashMap<Term, Term>,
        depth: u32,
    ) -> Option<Term> {
        let node = self.node(term);
        if let Some(&known) = meanings.get(&term).or((self.age(term) <= age).then_some(&term)) {
            return Some(known);
        }
        let is_arithmetic = !matches!(
            node.operator,
            Operator::Unknown(_) | Operator::Read(..) | Operator::Opaque | Operator::IsUndef
        );
        let below = depth.checked_sub(1).filter(|_| is_arithmetic)?;
        let operands: Vec<Term> = node
            .operands()
            .iter()
            .map(|&it| self.substitute(it, age, meanings, below))
            .collect::<Option<_>>()?;
        let result = self.make(node.operator, node.width, &operands);
        meanings.insert(term, result);
        Some(result)
    }

    /// What `term` hides, if it is opaque.
    pub fn revealed(&self, term: Term) -> Term {
        let node = self.node(term);
        if node.operator == Operator::Opaque { node.operands[0] } else { term }
    }

    /// The value of the first arm whose condition holds, or else of the last.
    pub fn cases(&self, arms: impl DoubleEndedIterator<Item = (Term, Term)>) -> Term {
        let chosen =
            arms.rev().reduce(|(_, rest), (condition, value)| (condition, self.ite(condition, value, rest)));
        chosen.expect("a merge has an arm").1
    }

    /// Any number between two bounds, if `any` is arbitrary. They are built into the term, so they hold with no fact
    /// to look up.
    pub fn within(&self, any: Term, (least, most): (u64, u64)) -> Term {
        if least == most {
            return self.like(any, least);
        }
        let low = self.resize(Sign::Unsigned, any, u64::BITS - most.leading_zeros());
        let (least, most) = (self.like(low, least), self.like(low, most));
        let at_most = self.ite(self.less(Sign::Unsigned, most, low), most, low);
        let within = self.ite(self.less(Sign::Unsigned, low, least), least, at_most);
        self.resize(Sign::Unsigned, within, self.width(any))
    }

    /// `term` as something plus a constant, which may be all of it or zero.
    pub fn split_offset(&self, term: Term) -> (Option<Term>, Bits) {
        let node = self.node(term);
        if let Some(value) = self.value(term) {
            return (None, value);
        }
        match (node.operator == Operator::Binary(BinaryOp::Add))
            .then(|| self.value(node.operands[1]))
            .flatten()
        {
            Some(offset) => (Some(node.operands[0]), offset),
            None => (Some(term), Bits::zero(node.width)),
        }
    }

    /// `to - from`, if that is plainly a constant.
    pub fn distance(&self, from: Term, to: Term) -> Option<Bits> {
        let ((from_base, from_offset), (to_base, to_offset)) =
            (self.split_offset(from), self.split_offset(to));
        (from_base == to_base).then(|| to_offset.sub(&from_offset))
    }
}

impl Domain for Terms {
    type Word = Term;

    fn constant(&self, value: Bits) -> Term {
        let width = value.width();
        let index = self.constants.borrow_mut().insert_full(value).0;
        self.intern(Node::new(Operator::Const(index as u32), width, &[]))
    }

    fn truth(&self, value: bool) -> Term {
        if value { Term::TRUE } else { Term::FALSE }
    }

    fn width(&self, term: Term) -> u32 {
        self.node(term).width
    }

    fn binary(&self, op: BinaryOp, a: Term, b: Term) -> Term {
        debug_assert_eq!(self.width(a), self.width(b));
        self.make(Operator::Binary(op), self.width(a), &[a, b])
    }

    fn eq(&self, a: Term, b: Term) -> Term {
        debug_assert_eq!(self.width(a), self.width(b));
        self.make(Operator::Eq, 1, &[a, b])
    }

    fn less(&self, sign: Sign, a: Term, b: Term) -> Term {
        debug_assert_eq!(self.width(a), self.width(b));
        self.make(Operator::Less(sign), 1, &[a, b])
    }

    fn ite(&self, condition: Term, then: Term, otherwise: Term) -> Term {
        debug_assert_eq!((self.width(condition), self.width(then)), (1, self.width(otherwise)));
        self.make(Operator::Ite, self.width(then), &[condition, then, otherwise])
    }

    fn extract(&self, term: Term, low: u32, width: u32) -> Term {
        debug_assert!(width > 0 && low + width <= self.width(term));
        self.make(Operator::Extract(low), width, &[term])
    }

    fn concat(&self, high: Term, low: Term) -> Term {
        self.make(Operator::Concat, self.width(high) + self.width(low), &[high, low])
    }

    fn sign_extend(&self, term: Term, width: u32) -> Term {
        debug_assert!(width > self.width(term));
        self.make(Operator::SignExtend, width, &[term])
    }

    fn overflows(&self, op: BinaryOp, sign: Sign, a: Term, b: Term) -> Term {
        self.make(Operator::Overflows(op, sign), 1, &[a, b])
    }
}
