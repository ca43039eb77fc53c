//! A query as gates on machine words, which can be run.

use rustc_hash::FxHashMap;
use veriptx_ir::BinaryOp;
use veriptx_ir::semantics::Sign;
use veriptx_verify::solver::{Literal, Shape, walk};
use veriptx_verify::term::{Operator, Term, Terms};

pub(super) type Word = u128;

#[derive(Clone, Copy)]
pub(super) struct Gate {
    /// `Unknown` stands for every variable.
    pub operator: Operator,
    pub width: u32,
    /// Each is an earlier gate. One that the operator does not take repeats the first.
    pub operands: [usize; 3],
    /// The bits that may differ between runs. It errs on the side of more.
    pub free: Word,
}

pub(super) struct Circuit {
    pub gates: Vec<Gate>,
    pub values: Vec<Word>,
    /// The gate of each literal.
    pub roots: Vec<usize>,
    /// The applications of uninterpreted functions, and whether the first two arguments commute.
    applications: Vec<(usize, bool)>,
    changed: Vec<bool>,
}

pub(super) fn ones(width: u32) -> Word {
    Word::MAX.unbounded_shr(Word::BITS - width)
}

fn signed(word: Word, width: u32) -> i128 {
    ((word << (Word::BITS - width)) as i128) >> (Word::BITS - width)
}

/// Any count from the width up shifts everything out.
pub(super) fn count(word: Word) -> u32 {
    word.min(Word::BITS.into()) as u32
}

fn binary(op: BinaryOp, a: Word, b: Word, width: u32) -> Word {
    let (x, y) = (signed(a, width), signed(b, width));
    match op {
        BinaryOp::Add => a.wrapping_add(b),
        BinaryOp::Sub => a.wrapping_sub(b),
        BinaryOp::Mul => a.wrapping_mul(b),
        BinaryOp::UDiv => a.checked_div(b).unwrap_or(Word::MAX),
        BinaryOp::URem => a.checked_rem(b).unwrap_or(a),
        BinaryOp::SDiv if b == 0 => (if x < 0 { 1 } else { -1i128 }) as Word,
        BinaryOp::SDiv => x.wrapping_div(y) as Word,
        BinaryOp::SRem if b == 0 => a,
        BinaryOp::SRem => x.wrapping_rem(y) as Word,
        BinaryOp::Shl => a.unbounded_shl(count(b)),
        BinaryOp::LShr => a.unbounded_shr(count(b)),
        BinaryOp::AShr => x.unbounded_shr(count(b)) as Word,
        BinaryOp::And => a & b,
        BinaryOp::Or => a | b,
        BinaryOp::Xor => a ^ b,
    }
}

impl Gate {
    pub fn is_input(&self) -> bool {
        matches!(self.operator, Operator::Unknown(_) | Operator::Apply(_))
    }
}

impl Circuit {
    /// `None` if a value is too wide for a word, or a float has its real meaning. `start` gives each input a value.
    pub fn new(
        terms: &Terms,
        literals: &[Literal],
        shape: impl Fn(Term) -> Shape,
        mut start: impl FnMut(u32) -> Word,
    ) -> Option<Self> {
        let order = walk(terms, &Vec::from_iter(literals.iter().map(|it| it.0)), shape);
        let (gates, values, roots, applications, changed) = Default::default();
        let mut this = Self { gates, values, roots, applications, changed };
        let mut numbers = Vec::with_capacity(order.len());
        for (&term, &shape) in &order {
            let (node, number) = (terms.node(term), |term| Some(numbers[order.get_index_of(term)?]));
            let operator = match (shape, node.operator) {
                (Shape::Ieee, _) => return None,
                _ if node.width > Word::BITS => return None,
                (Shape::Defined, _) => {
                    let definition = terms.definition(term)?;
                    numbers.push(number(&definition)?);
                    continue;
                }
                (Shape::Variable, _) | (_, Operator::Opaque | Operator::IsUndef) => None,
                (_, Operator::Overflows(..) | Operator::Read(..)) => None,
                (_, Operator::Apply(_)) if node.operands().is_empty() => None,
                (_, operator) => Some(operator),
            };
            let (own, given) = (this.gates.len(), if operator.is_some() { node.operands() } else { &[] });
            let mut operands = [given.first().map_or(Some(own), number)?; 3];
            for (operand, term) in operands.iter_mut().zip(given) {
                *operand = number(term)?;
            }
            let operator = operator.unwrap_or(Operator::Unknown(Default::default()));
            let mut gate = Gate { operator, width: node.width, operands, free: ones(node.width) };
            let value = match operator {
                Operator::Const(_) => terms.value(term)?.to_u128()?,
                _ if gate.is_input() => start(gate.width),
                _ => this.evaluate(&gate),
            };
            gate.free &= this.free_bits(&gate);
            this.applications
                .extend(matches!(operator, Operator::Apply(_)).then(|| (own, terms.commutes(term))));
            this.gates.push(gate);
            this.values.push(value);
            numbers.push(own);
        }
        this.roots =
            literals.iter().map(|it| Some(numbers[order.get_index_of(&it.0)?])).collect::<Option<_>>()?;
        this.changed = vec![false; this.gates.len()];
        Some(this)
    }

    fn free_bits(&self, gate: &Gate) -> Word {
        let free = |index: usize| self.gates[gate.operands[index]].free;
        let value = |index: usize| self.values[gate.operands[index]];
        match gate.operator {
            Operator::Const(_) => 0,
            Operator::Binary(BinaryOp::And) => {
                (free(0) | free(1)) & (free(0) | value(0)) & (free(1) | value(1))
            }
            Operator::Binary(BinaryOp::Or) => {
                (free(0) | free(1)) & (free(0) | !value(0)) & (free(1) | !value(1))
            }
            Operator::Binary(BinaryOp::Xor) => free(0) | free(1),
            Operator::Binary(op @ (BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr)) if free(1) == 0 => {
                binary(op, free(0), value(1), gate.width)
            }
            Operator::Binary(BinaryOp::Mul) if free(1) == 0 => {
                Word::MAX.unbounded_shl(free(0).trailing_zeros() + value(1).trailing_zeros())
            }
            Operator::Binary(BinaryOp::Add | BinaryOp::Sub) => {
                Word::MAX.unbounded_shl((free(0) | free(1)).trailing_zeros())
            }
            Operator::Ite => free(1) | free(2) | (value(1) ^ value(2)),
            Operator::Extract(low) => free(0) >> low,
            Operator::Concat => free(0) << self.gates[gate.operands[1]].width | free(1),
            Operator::SignExtend => signed(free(0), self.gates[gate.operands[0]].width) as Word,
            _ => Word::MAX,
        }
    }

    fn evaluate(&self, gate: &Gate) -> Word {
        let [a, b, c] = gate.operands.map(|operand| self.values[operand]);
        let width = |index: usize| self.gates[gate.operands[index]].width;
        let value = match gate.operator {
            Operator::Binary(op) => binary(op, a, b, gate.width),
            Operator::Eq => (a == b).into(),
            Operator::Less(Sign::Unsigned) => (a < b).into(),
            Operator::Less(Sign::Signed) => (signed(a, width(0)) < signed(b, width(0))).into(),
            Operator::Ite => [c, b][a as usize],
            Operator::Extract(low) => a >> low,
            Operator::Concat => a << width(1) | b,
            _ => signed(a, width(0)) as Word,
        };
        value & ones(gate.width)
    }

    /// Gives an input a new value, and runs what depends on it.
    pub fn set(&mut self, input: usize, value: Word) {
        (self.values[input], self.changed[input]) = (value, true);
        for index in input + 1..self.gates.len() {
            let gate = &self.gates[index];
            if gate.operands.iter().any(|&operand| self.changed[operand]) && !gate.is_input() {
                let value = self.evaluate(gate);
                self.changed[index] = std::mem::replace(&mut self.values[index], value) != value;
            }
        }
        self.changed[input..].fill(false);
    }

    /// Two applications of one function that differ on the same arguments. Each is run as an input of its own.
    pub fn inconsistency(&self) -> Option<[usize; 2]> {
        let mut seen = FxHashMap::default();
        self.applications.iter().find_map(|&(index, commutes)| {
            let Gate { operator, width, operands, .. } = self.gates[index];
            let mut arguments = operands.map(|operand| self.values[operand]);
            if commutes {
                let is_binary = operands[2] == operands[0];
                arguments[..2].sort_unstable();
                arguments[2] = if is_binary { arguments[0] } else { arguments[2] };
            }
            let first = *seen.entry((operator, width, arguments)).or_insert(index);
            (self.values[first] != self.values[index]).then_some([first, index])
        })
    }
}
