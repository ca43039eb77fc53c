//! Equalities that only move bits about, which a back end makes by the thousand as it packs and narrows values.
//!
//! This is trusted, and only saves queries. Its tests compare it with z3.

use veriptx_ir::BinaryOp::{self, AShr, Add, And, LShr, Mul, Or, Shl, Sub, Xor};
use veriptx_ir::semantics::Domain;

use super::{Operator, Term, Terms};

/// How many operations with two ways to look are followed.
const MAX_FORKS: u32 = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Bit {
    Known(bool),
    /// This bit of this term.
    Of(Term, u32),
}

impl Terms {
    /// Whether each bit of `a` plainly comes from where that of `b` does.
    pub(crate) fn are_wired_alike(&self, a: Term, b: Term) -> bool {
        let origin = |term, index| self.origin(term, index, MAX_FORKS);
        self.width(a) == self.width(b) && (0..self.width(a)).all(|index| origin(a, index) == origin(b, index))
    }

    fn origin(&self, mut term: Term, mut index: u32, forks: u32) -> Bit {
        loop {
            let (node, itself) = (self.node(term), Bit::Of(term, index));
            let inner = |term| forks.checked_sub(1).map(|forks| self.origin(term, index, forks));
            (term, index) = match (node.operator, node.operands()) {
                (Operator::Const(_), _) => {
                    return Bit::Known(self.value(term).is_some_and(|it| it.bit(index)));
                }
                (Operator::Extract(low), &[whole]) => (whole, low + index),
                (Operator::Concat, &[_, low]) if index < self.width(low) => (low, index),
                (Operator::Concat, &[high, low]) => (high, index - self.width(low)),
                (Operator::SignExtend, &[word]) => (word, index.min(self.width(word) - 1)),
                (Operator::Binary(op @ (Mul | Shl | LShr | AShr)), &[word, by]) => {
                    match self.shifted_from(op, by, index) {
                        None => return itself,
                        Some(None) => return Bit::Known(false),
                        Some(Some(from)) => (word, from),
                    }
                }
                (Operator::Binary(op @ (And | Or | Xor)), &[a, b]) => {
                    let (neutral, absorbing) = (Bit::Known(op == And), Bit::Known(op == Or));
                    return match inner(a).zip(inner(b)) {
                        Some((own, other) | (other, own)) if other == neutral => own,
                        Some((own, _) | (_, own)) if own == absorbing && op != Xor => own,
                        _ => itself,
                    };
                }
                (Operator::Ite, &[condition, a, b]) => match inner(a).zip(inner(b)) {
                    Some((Bit::Known(true), Bit::Known(false))) => (condition, 0),
                    Some((a, b)) if a == b => return a,
                    _ => return itself,
                },
                _ => return itself,
            };
        }
    }

    /// If `op` by `by` is a shift, the bit that it moves to `index`, unless that is a zero.
    fn shifted_from(&self, op: BinaryOp, by: Term, index: u32) -> Option<Option<u32>> {
        let (by, top) = (self.value(by)?, self.width(by) - 1);
        Some(match op {
            Mul => index.checked_sub((by.count_ones() == 1).then(|| by.trailing_zeros())?),
            Shl => index.checked_sub(by.to_count()),
            LShr => Some(index.saturating_add(by.to_count())).filter(|&it| it <= top),
            _ => Some(index.saturating_add(by.to_count()).min(top)),
        })
    }

    /// If `term` is the low bits of arithmetic, the same arithmetic on the low bits of the operands, `depth` levels down.
    /// What the rest of a register holds then drops out.
    pub(crate) fn narrowed(&self, term: Term, depth: u32) -> Term {
        let node = self.node(term);
        let (Operator::Extract(0), &[whole], 1..) = (node.operator, node.operands(), depth) else {
            return term;
        };
        let (whole, low) = (self.node(whole), |it| self.narrowed(self.extract(it, 0, node.width), depth - 1));
        match (whole.operator, whole.operands()) {
            (Operator::Binary(op @ (Add | Sub | Mul | And | Or | Xor)), &[a, b]) => {
                self.binary(op, low(a), low(b))
            }
            (Operator::Ite, &[condition, a, b]) => self.ite(condition, low(a), low(b)),
            _ => term,
        }
    }
}

#[cfg(test)]
mod tests {
    use veriptx_ir::semantics::Sign;

    use super::*;
    use crate::solver::{Answer, Query, Shape, Z3};

    fn word(t: &Terms, random: &mut fastrand::Rng, inputs: [Term; 2], depth: u32) -> Term {
        let (constant, choice, cut) =
            (t.int(6, random.u64(..64) >> random.u8(..6)), random.u8(..8), random.u32(1..6));
        let op = [Add, Sub, Mul, And, Or, Xor, Shl, LShr, AShr][random.usize(..9)];
        if depth == 0 {
            return [inputs[0], inputs[1], constant][random.usize(..3)];
        }
        let [a, b] = [(); 2].map(|()| word(t, random, inputs, depth - 1));
        match choice {
            0 => t.concat(t.extract(a, cut, 6 - cut), t.extract(b, 0, cut)),
            1 => t.resize(Sign::Signed, t.extract(a, 6 - cut, cut), 6),
            2 => t.ite(t.extract(inputs[0], cut, 1), a, b),
            3 | 4 => t.binary(op, a, b),
            _ => t.binary(op, a, constant),
        }
    }

    #[test]
    fn z3_agrees_with_each_origin_and_each_narrowing() {
        let (t, solver, mut random) = (Terms::new(true), Z3::default(), fastrand::Rng::with_seed(0));
        let (inputs, mut moved) = ([t.unknown(6), t.unknown(6)], 0);
        for _ in 0..300 {
            let term = word(&t, &mut random, inputs, 3);
            let is_wrong = |index| {
                let origin = t.origin(term, index, MAX_FORKS);
                moved += usize::from(origin != Bit::Of(term, index));
                let bit = match origin {
                    Bit::Known(truth) => t.truth(truth),
                    Bit::Of(term, index) => t.extract(term, index, 1),
                };
                let low = t.extract(term, 0, index + 1);
                t.or(t.ne(bit, t.extract(term, index, 1)), t.ne(low, t.narrowed(low, 3)))
            };
            let any_is_wrong = t.any((0..6).map(is_wrong).collect::<Vec<_>>());
            assert_eq!(
                solver.solve(Query::new(&t, any_is_wrong, |_| Shape::Itself), None),
                Answer::Unsatisfiable
            );
        }
        assert!(moved > 600, "{moved}");
    }
}
