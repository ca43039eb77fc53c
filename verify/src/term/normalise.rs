//! Rewrites applied as each term is made. They only save solver calls, and are kept few because they are trusted.
//!
//! The normal form puts a constant operand last and a constant offset outermost, so an address reads as a
//! base plus an offset. Each rewrite names its [`Rule`], under which the gate proves it.

use veriptx_ir::BinaryOp::{self, AShr, Add, And, LShr, Mul, Or, SDiv, SRem, Shl, Sub, UDiv, URem, Xor};
use veriptx_ir::Bits;
use veriptx_ir::semantics::{Domain, Sign, overflow_by_widening};

use self::Rule::*;
use super::{Node, Operator, Term, Terms};

/// Room on the stack for one more rewrite, and how much to add when there is none: input decides how deep
/// a chain of concatenations goes.
const STACK: (usize, usize) = (64 << 10, 1 << 20);

macro_rules! rules {
    ($($rule:ident)*) => {
        /// One rewrite that the validator makes as it builds terms.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Rule { $($rule),* }

        impl Rule {
            pub const ALL: &[Self] = &[$(Self::$rule),*];
        }
    };
}

rules! {
    Commute SameOperands Complements Rejoin FoldBinary Identity Absorb SubtractConstant DivideByPowerOfTwo
    JoinConstants HoistOffsets Cancel Remainder EqualByOffsets UnequalByPieces EqualToTruth NeverLess FoldLess SettledChoice
    ChoiceOfTruths NegatedChoice ExtractAll FoldResize ExtractTwice ExtractBelowSign ExtractFromPieces JoinPieces
    FoldOverflow NoOverflow CompareSums Bounds
}

type Rewritten = Option<(Rule, Term)>;

impl Terms {
    /// A simpler term that always equals `node`.
    pub fn normalise(&self, node: Node) -> Rewritten {
        match (node.operator, node.operands()) {
            (Operator::Binary(op), &[a, b]) => self.normalise_binary(op, a, b),
            (Operator::Eq, &[a, b]) => self.normalise_eq(a, b),
            (Operator::Less(sign), &[a, b]) => self.normalise_less(sign, a, b),
            (Operator::Ite, &[condition, a, b]) => self.normalise_ite(condition, a, b),
            (Operator::Extract(low), &[a]) => {
                stacker::maybe_grow(STACK.0, STACK.1, || self.normalise_extract(a, low, node.width))
            }
            (Operator::Concat, &[high, low]) => self.normalise_concat(high, low),
            (Operator::SignExtend, &[a]) => {
                Some((FoldResize, self.constant(self.value(a)?.sresize(node.width))))
            }
            (Operator::Overflows(op, sign), &[a, b]) => self.normalise_overflow(op, sign, a, b),
            _ => None,
        }
    }

    pub fn operands_of(&self, op: BinaryOp, term: Term) -> Option<[Term; 2]> {
        let node = self.node(term);
        (node.operator == Operator::Binary(op)).then_some([node.operands[0], node.operands[1]])
    }

    fn is_out_of_order(&self, a: Term, b: Term) -> bool {
        (self.is_constant(a), a) > (self.is_constant(b), b)
    }

    fn negated(&self, term: Term) -> Option<Term> {
        let [inner, mask] = self.operands_of(Xor, term)?;
        self.value(mask)?.is_ones().then_some(inner)
    }

    fn are_complements(&self, a: Term, b: Term) -> bool {
        self.negated(a) == Some(b) || self.negated(b) == Some(a)
    }

    fn normalise_binary(&self, op: BinaryOp, a: Term, b: Term) -> Rewritten {
        if op.is_commutative() && self.is_out_of_order(a, b) {
            return Some((Commute, self.binary(op, b, a)));
        }
        if let Some(constant) = self.value(b) {
            return self.normalise_with_constant(op, a, b, &constant);
        }
        match op {
            And | Or if a == b => Some((SameOperands, a)),
            Xor | Sub if a == b => Some((SameOperands, self.like(a, 0))),
            And if self.are_complements(a, b) => Some((Complements, self.like(a, 0))),
            Or if self.are_complements(a, b) => Some((Complements, self.not(self.like(a, 0)))),
            // The two sides of a branch, meeting again.
            Or => {
                let ([a0, a1], [b0, b1]) = (self.operands_of(And, a)?, self.operands_of(And, b)?);
                let pairings = [(a0, a1, b0, b1), (a0, a1, b1, b0), (a1, a0, b0, b1), (a1, a0, b1, b0)];
                let found =
                    pairings.into_iter().find(|&(x, c, y, not_c)| x == y && self.are_complements(c, not_c));
                found.map(|(common, ..)| (Rejoin, common))
            }
            Sub => self.remainder(a, b).map(|it| (Remainder, it)).or_else(|| self.normalise_sum(op, a, b)),
            Add => self.normalise_sum(op, a, b),
            _ => None,
        }
    }

    fn normalise_with_constant(&self, op: BinaryOp, a: Term, b: Term, constant: &Bits) -> Rewritten {
        if let Some(value) = self.value(a) {
            return Some((FoldBinary, self.constant(value.apply(op, constant))));
        }
        match op {
            Add | Sub | Or | Xor | Shl | LShr | AShr if constant.is_zero() => Some((Identity, a)),
            And | Mul if constant.is_zero() => Some((Absorb, b)),
            Mul if constant.is_one() => Some((Identity, a)),
            And if constant.is_ones() => Some((Identity, a)),
            Or if constant.is_ones() => Some((Absorb, b)),
            Sub => Some((SubtractConstant, self.add(a, self.constant(constant.neg())))),
            // z3 would build a whole divider. A negative number is rounded towards zero by adding first.
            SDiv | SRem if constant.count_ones() == 1 && !constant.is_negative() => {
                let low = self.sub(b, self.like(b, 1));
                let biased = self.add(a, self.ite(self.is_negative(a), low, self.like(a, 0)));
                let shifted = match op {
                    SDiv => self.binary(AShr, biased, self.like(a, constant.trailing_zeros().into())),
                    _ => self.sub(a, self.and(biased, self.not(low))),
                };
                Some((DivideByPowerOfTwo, shifted))
            }
            Add | Mul | And | Or | Xor => {
                let [inner, first] = self.operands_of(op, a)?;
                Some((
                    JoinConstants,
                    self.binary(op, inner, self.constant(self.value(first)?.apply(op, constant))),
                ))
            }
            _ => None,
        }
    }

    /// `a - multiple` as a remainder, if `multiple` is `a / d * d` for a variable `d`.
    fn remainder(&self, a: Term, multiple: Term) -> Option<Term> {
        let [x, y] = self.operands_of(Mul, multiple).filter(|it| !self.is_constant(it[1]))?;
        let mut forms = [(UDiv, URem), (SDiv, SRem)].into_iter().flat_map(|ops| [(ops, x, y), (ops, y, x)]);
        let ((_, op), _, divisor) =
            forms.find(|&((division, _), q, d)| self.operands_of(division, q) == Some([a, d]))?;
        Some(self.binary(op, a, divisor))
    }

    fn normalise_sum(&self, op: BinaryOp, a: Term, b: Term) -> Rewritten {
        let ((Some(x), x_offset), (Some(y), y_offset)) = (self.split_offset(a), self.split_offset(b)) else {
            return None;
        };
        if (x, y) != (a, b) {
            return Some((
                HoistOffsets,
                self.add(self.binary(op, x, y), self.constant(x_offset.apply(op, &y_offset))),
            ));
        }
        let rest = match (op, self.operands_of(Add, a), self.operands_of(Sub, b)) {
            (Sub, Some([first, second]), _) if first == b => second,
            (Sub, Some([first, second]), _) if second == b => first,
            (Add, _, Some([whole, part])) if part == a => whole,
            _ => return None,
        };
        Some((Cancel, rest))
    }

    /// The bits of `term` that its constant pieces fix: which, and to what.
    fn fixed_bits(&self, term: Term, depth: u32) -> (Bits, Bits) {
        let node = self.node(term);
        match self.value(term) {
            Some(value) => (Bits::ones(node.width), value),
            None if node.operator == Operator::Concat && depth > 0 => {
                let [high, low] = [0, 1].map(|i| self.fixed_bits(node.operands[i], depth - 1));
                (high.0.concat(&low.0), high.1.concat(&low.1))
            }
            None => (Bits::zero(node.width), Bits::zero(node.width)),
        }
    }

    fn normalise_eq(&self, a: Term, b: Term) -> Rewritten {
        if self.is_out_of_order(a, b) {
            return Some((Commute, self.eq(b, a)));
        }
        if let Some(distance) = self.distance(a, b) {
            return Some((EqualByOffsets, self.truth(distance.is_zero())));
        }
        let ((a_mask, a_value), (b_mask, b_value)) = (self.fixed_bits(a, 4), self.fixed_bits(b, 4));
        match b {
            _ if !(&(&a_mask & &b_mask) & &(&a_value ^ &b_value)).is_zero() => {
                Some((UnequalByPieces, Term::FALSE))
            }
            Term::TRUE => Some((EqualToTruth, a)),
            Term::FALSE => Some((EqualToTruth, self.not(a))),
            _ => None,
        }
    }

    fn normalise_less(&self, sign: Sign, a: Term, b: Term) -> Rewritten {
        match (sign, self.value(a), self.value(b)) {
            _ if a == b => Some((NeverLess, Term::FALSE)),
            (Sign::Signed, Some(a), Some(b)) => Some((FoldLess, self.truth(a.slt(&b)))),
            (Sign::Unsigned, Some(a), Some(b)) => Some((FoldLess, self.truth(a.ult(&b)))),
            (Sign::Unsigned, _, Some(b)) if b.is_zero() => Some((NeverLess, Term::FALSE)),
            _ => None,
        }
    }

    fn normalise_ite(&self, condition: Term, a: Term, b: Term) -> Rewritten {
        Some(match (condition, a, b) {
            _ if a == b => (SettledChoice, a),
            (Term::TRUE, ..) => (SettledChoice, a),
            (Term::FALSE, ..) => (SettledChoice, b),
            (_, Term::TRUE, _) => (ChoiceOfTruths, self.or(condition, b)),
            (_, _, Term::FALSE) => (ChoiceOfTruths, self.and(condition, a)),
            _ => (NegatedChoice, self.ite(self.negated(condition)?, b, a)),
        })
    }

    fn normalise_extract(&self, a: Term, low: u32, width: u32) -> Rewritten {
        let node = self.node(a);
        match (node.operator, node.operands()) {
            _ if width == node.width => Some((ExtractAll, a)),
            (Operator::Const(_), _) => Some((FoldResize, self.constant(self.value(a)?.extract(low, width)))),
            (Operator::Extract(first), &[inner]) => {
                Some((ExtractTwice, self.extract(inner, first + low, width)))
            }
            (Operator::SignExtend, &[inner]) if low + width <= self.width(inner) => {
                Some((ExtractBelowSign, self.extract(inner, low, width)))
            }
            (Operator::Concat, &[upper, lower]) => {
                let seam = self.width(lower);
                let piece = match () {
                    () if low >= seam => self.extract(upper, low - seam, width),
                    () if low + width <= seam => self.extract(lower, low, width),
                    () => self.concat(
                        self.extract(upper, 0, low + width - seam),
                        self.extract(lower, low, seam - low),
                    ),
                };
                Some((ExtractFromPieces, piece))
            }
            _ => None,
        }
    }

    fn normalise_concat(&self, high: Term, low: Term) -> Rewritten {
        let (upper, lower) = (self.node(high), self.node(low));
        match (upper.operator, lower.operator) {
            (Operator::Const(_), Operator::Const(_)) => {
                Some((FoldResize, self.constant(self.value(high)?.concat(&self.value(low)?))))
            }
            (Operator::Extract(from), Operator::Extract(start))
                if upper.operands == lower.operands && from == start + lower.width =>
            {
                Some((JoinPieces, self.extract(lower.operands[0], start, upper.width + lower.width)))
            }
            _ => None,
        }
    }

    fn normalise_overflow(&self, op: BinaryOp, sign: Sign, a: Term, b: Term) -> Rewritten {
        if op.is_commutative() && self.is_out_of_order(a, b) {
            return Some((Commute, self.overflows(op, sign, b, a)));
        }
        match (self.value(a), self.value(b)) {
            (Some(_), Some(_)) => Some((FoldOverflow, overflow_by_widening(self, op, sign, a, b))),
            (_, Some(b)) if b.is_zero() => Some((NoOverflow, Term::FALSE)),
            (Some(a), _) if a.is_zero() && op != Sub => Some((NoOverflow, Term::FALSE)),
            (_, Some(b)) if b.is_one() && !b.is_negative() && op == Mul => Some((NoOverflow, Term::FALSE)),
            _ => None,
        }
    }
}
