//! One move of the search: from the value that a gate should have, down to a value for one input.

use fastrand::Rng;
use veriptx_ir::BinaryOp::{AShr, Add, And, LShr, Mul, Or, SDiv, SRem, Shl, Sub, UDiv, URem, Xor};
use veriptx_ir::semantics::Sign;
use veriptx_verify::term::Operator;

use super::circuit::{Circuit, Gate, Word, count, ones};

/// Small numbers and the ends of ranges break and meet far more conditions than their share.
pub(super) fn any_word(random: &mut Rng, width: u32) -> Word {
    let small = Word::from(random.u8(..4));
    let word = match random.u8(..8) {
        0 | 1 => small,
        2 => !small,
        3 => (1 << random.u32(..width) as Word) + small - 1,
        4 => (1 << (width - 1) as Word) + small - 1,
        5 => random.u128(..) & ones(random.u32(..=width)),
        _ => random.u128(..),
    };
    word & ones(width)
}

/// The inverse of an odd number, by Newton's method.
fn reciprocal(odd: Word) -> Word {
    (0..6).fold(odd, |x, _| x.wrapping_mul(Word::wrapping_sub(2, odd.wrapping_mul(x))))
}

pub(super) struct Mover<'a> {
    pub circuit: &'a Circuit,
    pub random: &'a mut Rng,
}

impl Mover<'_> {
    /// An input and a value for it, which may bring the gate at `index` to `goal`.
    pub fn toward(&mut self, mut index: usize, mut goal: Word) -> Option<(usize, Word)> {
        loop {
            let gate = &self.circuit.gates[index];
            goal = self.fitted(index, goal);
            if goal == self.circuit.values[index] {
                goal = self.other_than(index, goal)?;
            }
            if gate.is_input() {
                return Some((index, goal));
            }
            let (position, wanted) = self.step(gate, goal);
            (index, goal) = (gate.operands[position], wanted);
        }
    }

    /// `word`, with the bits that the gate cannot change.
    fn fitted(&self, index: usize, word: Word) -> Word {
        let free = self.circuit.gates[index].free;
        word & free | self.circuit.values[index] & !free
    }

    fn other_than(&mut self, index: usize, word: Word) -> Option<Word> {
        let Gate { width, free, .. } = self.circuit.gates[index];
        let any = any_word(self.random, width);
        let drawn = self.fitted(index, any);
        (free != 0).then(|| if drawn == word { word ^ 1 << free.trailing_zeros() } else { drawn })
    }

    /// One of the first two operands, and if it can be one that gets its `wanted` value by changing.
    fn side(&mut self, gate: &Gate, wanted: [Word; 2]) -> (usize, Word) {
        let merit = |side: usize| {
            let index = gate.operands[side];
            let (Gate { width, free, .. }, value) = (self.circuit.gates[index], self.circuit.values[index]);
            let wanted = wanted[side] & ones(width);
            (free != 0, wanted != value, self.fitted(index, wanted) == wanted)
        };
        let (left, right) = (merit(0), merit(1));
        let is_open = left == right || (left.0 && right.0 && left.1 == right.1 && self.random.u8(..8) == 0);
        let side = usize::from(if is_open { self.random.bool() } else { right > left });
        (side, wanted[side])
    }

    /// Which operand to change, and to what.
    fn step(&mut self, gate: &Gate, goal: Word) -> (usize, Word) {
        let [a, b, c] = gate.operands.map(|operand| self.circuit.values[operand]);
        let [first, second, third] = gate.operands.map(|operand| self.circuit.gates[operand]);
        let any = any_word(self.random, first.width);
        let wanted = match gate.operator {
            Operator::Binary(op) => match op {
                Add => [goal.wrapping_sub(b), goal.wrapping_sub(a)],
                Sub => [goal.wrapping_add(b), a.wrapping_sub(goal)],
                Xor => [goal ^ b, goal ^ a],
                And => [goal | a & !b, goal | b & !a],
                Or => [goal & (a | !b), goal & (b | !a)],
                Mul => [b, a].map(|by| match by.trailing_zeros() {
                    Word::BITS => any,
                    // Of the many answers, the quotient is the one that does not wrap.
                    _ if goal.is_multiple_of(by) => goal / by,
                    zeros => (goal >> zeros).wrapping_mul(reciprocal(by >> zeros)),
                }),
                Shl | LShr | AShr => {
                    let lost = !ones(gate.width).unbounded_shr(count(b));
                    let source = match op {
                        Shl => goal.unbounded_shr(count(b)) | a & lost,
                        _ => goal.unbounded_shl(count(b)) | a & ones(count(b)),
                    };
                    [source, self.random.u32(..=gate.width).into()]
                }
                UDiv | SDiv => [goal.wrapping_mul(b), a.checked_div(goal).unwrap_or(any)],
                URem | SRem => [goal, any],
            },
            Operator::Eq if goal == 1 => [b, a],
            Operator::Less(sign) => {
                // Flipping the sign bit turns the signed order into the unsigned one.
                let bias = Word::from(sign == Sign::Signed) << (first.width - 1);
                let (a, b, most) = (a ^ bias, b ^ bias, ones(first.width));
                let mut between = |low: Word, high: Word| match self.random.u8(..4) {
                    _ if low >= high => high,
                    0 => low,
                    1 => high,
                    _ if (low..=high).contains(&(any ^ bias)) => any ^ bias,
                    _ => self.random.u128(low..=high),
                };
                let wanted = match goal {
                    1 => [between(0, b.saturating_sub(1)), between(a.saturating_add(1), most)],
                    _ => [between(b, most), between(0, a)],
                };
                wanted.map(|word| word ^ bias)
            }
            Operator::Ite => {
                let (taken, other, arm) = if a == 1 { (1, c, second) } else { (2, b, third) };
                let is_hopeless = self.fitted(gate.operands[taken], goal) != goal || arm.free == 0;
                let turns = is_hopeless || self.random.u8(..if other == goal { 2 } else { 5 }) == 0;
                return if turns && first.free != 0 { (0, a ^ 1) } else { (taken, goal) };
            }
            Operator::Extract(low) => {
                let rest = if self.random.u8(..4) == 0 { any } else { a };
                return (0, rest & !(ones(gate.width) << low) | goal << low);
            }
            Operator::Concat => [goal >> second.width, goal],
            Operator::SignExtend => return (0, goal),
            _ => [any, any],
        };
        self.side(gate, wanted)
    }
}
