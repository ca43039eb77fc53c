//! Whether two terms are equal as polynomials. A back end multiplies addresses out, widens them, and turns an index into a
//! pointer that moves. z3 does not finish on that once two variables are multiplied.
//!
//! Each term is read as an integer, modulo 2^64. Where arithmetic may wrap, the result is an *atom*: the number, of
//! that width and sign, that is congruent to some polynomial. What shows that it does not wrap is an equation, which is
//! solved for one of its atoms. Every step puts equals for equals, so any limit here can only cost a proof.
//!
//! This is trusted. Its tests compare it with evaluation.

mod polynomial;
#[cfg(test)]
mod tests;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::smallvec;
use veriptx_ir::BinaryOp::{self, Add, And, LShr, Mul, Or, SDiv, SRem, Shl, Sub, UDiv, URem, Xor};
use veriptx_ir::OrderedSet;
use veriptx_ir::semantics::Domain;
use veriptx_ir::semantics::Sign::{self, Signed, Unsigned};

use self::polynomial::{Polynomial, low_mask};
use crate::term::{Literal, Operator, Ranges, Term, Terms};

const MAX_MONOMIALS: usize = 256;
const MAX_DEGREE: usize = 6;
/// For one normal form.
const MAX_REWRITES: usize = 512;
/// How many comparisons narrow the ranges of terms.
const MAX_COMPARISONS: usize = 48;
/// How many pairs of operands one comparison of terms may descend to.
const MAX_PAIRS: u32 = 96;
const MAX_REPLACED_DEPTH: u32 = 8;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Atom {
    /// Its unsigned value.
    Term(Term),
    /// The number of this sign and width that is congruent to the polynomial.
    Wrapped(Sign, u32, Polynomial),
    /// The polynomial as an unsigned number of 64 bits, shifted down.
    Shifted(Polynomial, u32),
}

/// An atom times 2^`power` is `value`, modulo 2^`bits`.
struct Solution {
    power: u32,
    value: Polynomial,
    bits: u32,
}

pub(super) struct Polynomials<'t> {
    t: &'t Terms,
    ranges: Ranges<'t>,
    atoms: OrderedSet<Atom>,
    solutions: FxHashMap<usize, Solution>,
    /// The pairs that are assumed to have no bit in common.
    disjoint: FxHashSet<[Term; 2]>,
    values: FxHashMap<(Term, Sign), Polynomial>,
    slices: FxHashMap<(Term, u32, u32), Polynomial>,
}

fn deeper<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(64 << 10, 1 << 20, work)
}

impl<'t> Polynomials<'t> {
    /// Its answers hold wherever all of `literals` do.
    pub fn assuming(t: &'t Terms, literals: &[Literal]) -> Self {
        let is_comparison = |it: &&Literal| {
            matches!(t.node(it.0).operator, Operator::Less(_) | Operator::Eq | Operator::Extract(_))
        };
        let mut comparisons =
            Vec::from_iter(literals.iter().filter(is_comparison).take(MAX_COMPARISONS).copied());
        comparisons.sort_unstable();
        let (atoms, solutions, disjoint, values, slices) = Default::default();
        let mut this =
            Self { t, ranges: Ranges::new(t, &comparisons), atoms, solutions, disjoint, values, slices };
        // An inner operation first, so that what is known of it is there when an outer one is named.
        let mut literals = literals.to_vec();
        literals.sort_unstable();
        // And equations before all, since an atom that is named too early is not the one that is named later.
        literals.iter().filter(|it| t.node(it.0).operator == Operator::Eq).for_each(|&it| this.assume(it));
        (this.values, this.slices) = Default::default();
        literals.into_iter().for_each(|it| this.assume(it));
        this
    }

    fn assume(&mut self, (term, truth): Literal) {
        let (t, node) = (self.t, self.t.node(term));
        let (left, right) = match (node.operator, node.operands(), truth) {
            (_, operands, _) if operands.iter().any(|&it| t.width(it) > 64) => return,
            (Operator::Overflows(op, sign), &[a, b], false) => {
                let Some(exact) = self.arithmetic(op, sign, a, b) else { return };
                (self.wrapped(sign, t.width(a), exact.clone()), exact)
            }
            (Operator::Extract(bit), &[word], false) if bit + 1 == t.width(word) => {
                (self.value(word, Signed), self.value(word, Unsigned))
            }
            (Operator::Eq, &[a, b], true) => {
                if let Some([x, y]) = t.operands_of(And, a).filter(|_| b == t.like(b, 0)) {
                    self.disjoint.extend([[x, y], [y, x]]);
                }
                let sides = (self.value(a, Unsigned), self.value(b, Unsigned));
                // The test that has ended a loop gives the number of its iterations, which is such an unknown.
                let is_count = |atom: &Atom| matches!(*atom, Atom::Term(it) if t.width(it) == 64 && matches!(t.node(it).operator, Operator::Unknown(_)));
                if t.width(a) < 64 {
                    self.solve(sides.0.clone().minus(&sides.1), t.width(a), is_count);
                }
                sides
            }
            _ => return,
        };
        self.equate(left, &right);
    }

    /// `a - b`, if that is a constant.
    pub fn difference(&mut self, a: Term, b: Term) -> Option<u64> {
        let width = Some(self.t.width(a)).filter(|&it| it <= 64 && it == self.t.width(b))?;
        let difference = self.value(a, Unsigned).minus(&self.value(b, Unsigned));
        self.normal(difference, width).as_constant()
    }

    pub fn are_equal(&mut self, a: Term, b: Term) -> bool {
        self.are_congruent(a, b, &mut MAX_PAIRS.clone(), &mut FxHashMap::default())
    }

    /// They are one polynomial, or one operation on operands that are equal.
    fn are_congruent(
        &mut self,
        a: Term,
        b: Term,
        fuel: &mut u32,
        seen: &mut FxHashMap<[Term; 2], bool>,
    ) -> bool {
        let (t, x, y) = (self.t, self.t.node(a), self.t.node(b));
        if a == b || x.width != y.width || *fuel == 0 {
            return a == b;
        }
        if let Some(&known) = seen.get(&[a, b]) {
            return known;
        }
        *fuel -= 1;
        let is_equal = match (self.difference(a, b), x.operands(), y.operands()) {
            (Some(difference), ..) => difference == 0,
            (_, [], _) => false,

            (_, old, new) if x.operator != y.operator || old.len() != new.len() => false,
            (_, &[p, q], &[r, s]) if x.operator == Operator::Eq && t.width(p) == t.width(r) => {
                [t.sub(r, s), t.sub(s, r)].into_iter().any(|it| self.difference(t.sub(p, q), it) == Some(0))
            }
            (_, old, new) => {
                let commutes = matches!(x.operator, Operator::Binary(op) if op.is_commutative());
                let mut are_alike = |(&a, &b)| self.are_congruent(a, b, fuel, seen);
                old.iter().zip(new).all(&mut are_alike)
                    || (commutes && old.iter().rev().zip(new).all(are_alike))
            }
        };
        seen.insert([a, b], is_equal);
        is_equal
    }

    /// A term that equals `new`, with parts of `old` in place of its own where they are one polynomial.
    pub fn in_terms_of(&mut self, old: Term, new: Term) -> Term {
        let (t, mut parts, mut known) = (self.t, OrderedSet::from_iter([old]), FxHashMap::default());
        for index in 0..MAX_PAIRS as usize {
            let Some(&part) = parts.get_index(index) else { break };
            parts.extend(t.node(part).operands());
            if let Some(form) = self.form(part) {
                known.entry(form).or_insert(part);
            }
        }
        self.replaced(new, &known, &mut parts.into_iter().map(|it| (it, it)).collect(), MAX_REPLACED_DEPTH)
    }

    fn form(&mut self, term: Term) -> Option<(u32, Polynomial)> {
        let width = Some(self.t.width(term)).filter(|&it| it <= 64)?;
        let value = self.value(term, Unsigned);
        Some((width, self.normal(value, width)))
    }

    fn replaced(
        &mut self,
        term: Term,
        known: &FxHashMap<(u32, Polynomial), Term>,
        done: &mut FxHashMap<Term, Term>,
        depth: u32,
    ) -> Term {
        let (t, node) = (self.t, self.t.node(term));
        if let Some(&result) = done.get(&term).or((depth == 0 || node.operands().is_empty()).then_some(&term))
        {
            return result;
        }
        let result = self.form(term).and_then(|it| known.get(&it).copied()).unwrap_or_else(|| {
            let operands =
                Vec::from_iter(node.operands().iter().map(|&it| self.replaced(it, known, done, depth - 1)));
            t.make(node.operator, node.width, &operands)
        });
        done.insert(term, result);
        result
    }

    fn atom(&mut self, atom: Atom) -> Polynomial {
        Polynomial::of(smallvec![self.atoms.insert_full(atom).0], 1)
    }

    /// A polynomial that is congruent to `given` modulo 2^`bits`, with no atom that is known to be something else.
    fn normal(&self, mut given: Polynomial, bits: u32) -> Polynomial {
        let (mut normal, mut fuel) = (Polynomial::default(), MAX_REWRITES);
        while let Some((mut monomial, coefficient)) = given.0.pop_last() {
            let (coefficient, zeros) = (coefficient & low_mask(bits), coefficient.trailing_zeros());
            let meaning = |(position, atom): (usize, &usize)| match &self.atoms[*atom] {
                Atom::Wrapped(_, width, inner) if width + zeros >= bits => {
                    Some((position, inner, coefficient))
                }
                _ => {
                    let applies = |it: &&Solution| it.power <= zeros && it.bits + zeros - it.power >= bits;
                    self.solutions
                        .get(atom)
                        .filter(applies)
                        .map(|it| (position, &it.value, coefficient >> it.power))
                }
            };
            match monomial.iter().enumerate().find_map(meaning).filter(|_| fuel > 0) {
                _ if coefficient == 0 => {}
                Some((position, meaning, factor)) => {
                    monomial.remove(position);
                    given = given.plus(&Polynomial::of(monomial, factor).times(meaning), 1);
                    fuel -= 1;
                }
                None => normal.add_monomial(monomial, coefficient),
            }
        }
        normal.0.retain(|_, it| {
            *it &= low_mask(bits);
            *it != 0
        });
        normal
    }

    /// Notes that two polynomials are equal, if that can be solved for an atom other than a term.
    fn equate(&mut self, left: Polynomial, right: &Polynomial) {
        self.solve(left.minus(right), 64, |atom| !matches!(atom, Atom::Term(_)));
    }

    /// Notes that `zero` is a multiple of 2^`bits`, if that can be solved for an atom that `is_wanted`.
    fn solve(&mut self, zero: Polynomial, bits: u32, is_wanted: impl Fn(&Atom) -> bool) {
        let mut zero = self.normal(zero, bits);
        let later = self.rewritten_to(&zero);
        let is_alone = |atom: usize| {
            !later.contains(&atom) && zero.0.keys().filter(|it| it.contains(&atom)).count() == 1
        };
        let solvable = zero.0.iter().filter_map(|(monomial, &coefficient)| match monomial[..] {
            [atom] if is_wanted(&self.atoms[atom]) && is_alone(atom) => Some((atom, coefficient)),
            _ => None,
        });
        let best = solvable.max_by_key(|&(atom, it)| (std::cmp::Reverse(it.trailing_zeros()), atom));
        let Some((atom, coefficient)) = best else { return };
        let (power, odd) = (coefficient.trailing_zeros(), coefficient >> coefficient.trailing_zeros());
        // Newton's method, which doubles the bits that are right.
        let inverse = (0..5).fold(odd, |it, _| it.wrapping_mul(2u64.wrapping_sub(odd.wrapping_mul(it))));
        zero.0.remove(&[atom][..]);
        let value = Polynomial::default().plus(&zero, inverse.wrapping_neg());
        self.solutions.insert(atom, Solution { power, value, bits });
    }

    /// The atoms that a normal form of any width may put for those of `given`. A solution for one would go round in circles.
    fn rewritten_to(&self, given: &Polynomial) -> FxHashSet<usize> {
        let (mut found, mut pending) = (FxHashSet::default(), Vec::from_iter(given.0.keys().flatten()));
        while let Some(atom) = pending.pop() {
            let value = self.solutions.get(atom).into_iter().flat_map(|it| it.value.0.keys().flatten());
            pending.extend(value.filter(|&&it| found.insert(it)));
        }
        found
    }

    fn wrapped(&mut self, sign: Sign, width: u32, given: Polynomial) -> Polynomial {
        if width == 64 {
            return given;
        }
        let inner = self.normal(given, width);
        if let Some(value) = inner.as_constant() {
            let is_negative = sign == Signed && value >> (width - 1) == 1;
            return Polynomial::constant(if is_negative { value | !low_mask(width) } else { value });
        }
        let room = width - u32::from(sign == Signed);
        let is_narrow = |atom: usize| matches!(self.atoms[atom], Atom::Term(it) if self.t.width(it) <= room);
        let is_itself = inner.0.len() == 1
            && inner.0.iter().all(|it| matches!((&it.0[..], it.1), (&[atom], 1) if is_narrow(atom)));
        if is_itself { inner } else { self.atom(Atom::Wrapped(sign, width, inner)) }
    }

    /// The integer that `term` is, which has at most 64 bits.
    fn value(&mut self, term: Term, sign: Sign) -> Polynomial {
        if let Some(known) = self.values.get(&(term, sign)) {
            return known.clone();
        }
        let (congruent, is_exact) = match deeper(|| self.expand(term, sign)) {
            Some(found) if found.0.0.len() <= MAX_MONOMIALS => found,
            _ => (self.atom(Atom::Term(term)), sign == Unsigned),
        };
        let value = self.wrapped(sign, self.t.width(term), congruent.clone());
        if is_exact {
            self.equate(value.clone(), &congruent);
        }
        if sign == Signed && self.ranges.of(term, Signed)[0] >= 0 {
            let unsigned = self.value(term, Unsigned);
            self.equate(value.clone(), &unsigned);
        }
        self.values.insert((term, sign), value.clone());
        value
    }

    /// The result among all integers.
    fn arithmetic(&mut self, op: BinaryOp, sign: Sign, a: Term, b: Term) -> Option<Polynomial> {
        let (a, b) = (self.value(a, sign), self.value(b, sign));
        let degree = |it: &Polynomial| {
            let inner = |&atom: &usize| match &self.atoms[atom] {
                Atom::Wrapped(.., inner) => inner.0.keys().map(|it| it.len()).max().unwrap_or(0),
                _ => 1,
            };
            it.0.keys().map(|it| it.iter().map(inner).sum()).max().unwrap_or(0)
        };
        match op {
            Add => Some(a.plus(&b, 1)),
            Sub => Some(a.minus(&b)),
            Mul if a.0.len() * b.0.len() <= MAX_MONOMIALS && degree(&a) + degree(&b) <= MAX_DEGREE => {
                Some(a.times(&b))
            }
            _ => None,
        }
    }

    fn are_disjoint(&mut self, a: Term, b: Term) -> bool {
        self.disjoint.contains(&[a, b])
            || self.ranges.zeros(a) | self.ranges.zeros(b) == low_mask(self.t.width(a))
    }

    /// A polynomial that is congruent to `term` in its width, and whether it is its value too.
    fn expand(&mut self, term: Term, sign: Sign) -> Option<(Polynomial, bool)> {
        let (t, node) = (self.t, self.t.node(term));
        Some(match (node.operator, node.operands()) {
            (_, operands) if operands.iter().any(|&it| t.width(it) > 64) => return None,
            (Operator::Const(_), _) => (Polynomial::constant(t.value(term)?.to_u64()?), false),
            (Operator::Unknown(_), _) => (self.value(t.definition(term)?, sign), true),
            (Operator::Binary(op @ (Add | Sub | Mul)), &[a, b]) => {
                (self.arithmetic(op, sign, a, b)?, node.width < 64 && self.ranges.cannot_wrap(op, sign, a, b))
            }
            (Operator::Binary(Xor), &[a, b]) if t.value(b).is_some_and(|it| it.is_ones()) => {
                (self.arithmetic(Sub, sign, b, a)?, true)
            }
            (Operator::Binary(Or | Xor), &[a, b]) if self.are_disjoint(a, b) => {
                (self.arithmetic(Add, sign, a, b)?, true)
            }
            (Operator::Binary(op @ (SRem | URem)), &[a, b]) => {
                let quotient = t.binary(if op == SRem { SDiv } else { UDiv }, a, b);
                (self.value(a, sign).minus(&self.arithmetic(Mul, sign, quotient, b)?), false)
            }
            (Operator::SignExtend, &[word]) => (self.value(word, Signed), sign == Signed),
            (Operator::Concat, &[high, low]) => {
                (self.value(low, Unsigned).plus_shifted(&self.value(high, sign), t.width(low)), true)
            }
            (Operator::Extract(0), &[word]) if sign == Signed => {
                let ([least, most], half) = (self.ranges.of(word, Signed), 1 << (node.width - 1));
                (self.value(word, Signed), -half <= least && most < half)
            }
            (Operator::Ite, &[condition, a, b]) => match self.ranges.of(condition, Unsigned) {
                [1, _] => (self.value(a, sign), true),
                [_, 0] => (self.value(b, sign), true),
                _ => {
                    t.distance(a, b)?;
                    let (step, test) = (self.arithmetic(Sub, sign, a, b)?, self.value(condition, Unsigned));
                    (self.value(b, sign).plus(&test.times(&step), 1), true)
                }
            },
            _ => (self.moved(term, 0, node.width)?, sign == Unsigned),
        })
    }

    /// The number that the bits of `term` from `low` up to `high` make.
    fn slice(&mut self, term: Term, low: u32, high: u32) -> Polynomial {
        let high = high.min(self.t.width(term));
        if low >= high || !self.ranges.zeros(term) & low_mask(high) & !low_mask(low) == 0 {
            return Polynomial::default();
        }
        if let Some(known) = self.slices.get(&(term, low, high)) {
            return known.clone();
        }
        let slice = deeper(|| self.moved(term, low, high)).unwrap_or_else(|| {
            self.shifted(term, low)
                .plus(&self.shifted(term, high), 1u64.unbounded_shl(high - low).wrapping_neg())
        });
        if low == 0 && high < self.t.width(term) {
            // The low bits of arithmetic are also that arithmetic on fewer bits.
            let whole = self.value(term, Unsigned);
            let wrapped = self.wrapped(Unsigned, high, whole);
            self.equate(wrapped, &slice);
        }
        self.slices.insert((term, low, high), slice.clone());
        slice
    }

    fn shifted(&mut self, term: Term, count: u32) -> Polynomial {
        let whole = self.value(term, Unsigned);
        if count == 0 {
            return whole;
        }
        let [least, most] = self.ranges.of(term, Unsigned);
        if least >> count == most >> count {
            return Polynomial::constant((least >> count) as u64);
        }
        // Multiples of 2^`count` do not change the bits that are lost, and so can be divided apart.
        let (mut rest, mut quotient) = (Polynomial::default(), Polynomial::default());
        for (monomial, factor) in self.normal(whole, 64).0 {
            match factor.trailing_zeros() >= count {
                true => quotient.add_monomial(monomial, factor >> count),
                false => rest.add_monomial(monomial, factor),
            }
        }
        let rest = match rest.as_constant() {
            Some(it) => Polynomial::constant(it >> count),
            None => self.atom(Atom::Shifted(rest, count)),
        };
        if quotient.0.is_empty() { rest } else { self.wrapped(Unsigned, 64 - count, rest.plus(&quotient, 1)) }
    }

    /// The slice, if `term` only moves, sets or flips bits.
    fn moved(&mut self, term: Term, low: u32, high: u32) -> Option<Polynomial> {
        let (t, node) = (self.t, self.t.node(term));
        let above = |this: &mut Self, word: Term, seam: u32| {
            let part = this.slice(word, low.saturating_sub(seam), high.saturating_sub(seam));
            Polynomial::default().plus_shifted(&part, seam.saturating_sub(low))
        };
        let constant = |term: Term| t.value(term)?.to_u64();
        let count = |term: Term| constant(term).filter(|&it| it < 64).map(|it| it as u32);
        Some(match (node.operator, node.operands()) {
            (_, operands) if operands.iter().any(|&it| t.width(it) > 64) => return None,
            (Operator::Const(_), _) => Polynomial::constant((constant(term)? & low_mask(high)) >> low),
            (Operator::Extract(from), &[word]) => self.slice(word, from + low, from + high),
            (Operator::SignExtend, &[word]) if high <= t.width(word) => self.slice(word, low, high),
            (Operator::Concat, &[upper, lower]) => {
                above(self, upper, t.width(lower)).plus(&self.slice(lower, low, high), 1)
            }
            (Operator::Binary(Mul), &[word, by]) => {
                above(self, word, constant(by).filter(|it| it.is_power_of_two())?.trailing_zeros())
            }
            (Operator::Binary(Shl), &[word, by]) => above(self, word, count(by)?),
            (Operator::Binary(LShr), &[word, by]) => self.slice(word, count(by)? + low, count(by)? + high),
            (Operator::Binary(Or | Xor | Add), &[a, b]) if self.are_disjoint(a, b) => {
                self.slice(a, low, high).plus(&self.slice(b, low, high), 1)
            }
            (Operator::Binary(op @ (And | Or | Xor)), &[word, mask]) => {
                let (mask, mut sum, mut start) = (constant(mask)?, Polynomial::default(), low);
                while start < high {
                    let is_set = mask >> start & 1 == 1;
                    let end = high.min(start + (if is_set { !mask } else { mask } >> start).trailing_zeros());
                    let ones = Polynomial::constant(low_mask(end - start));
                    let run = match (op, is_set) {
                        (And, false) => Polynomial::default(),
                        (Or, true) => ones,
                        (Xor, true) => ones.minus(&self.slice(word, start, end)),
                        _ => self.slice(word, start, end),
                    };
                    (sum, start) = (sum.plus_shifted(&run, start - low), end);
                }
                sum
            }
            _ => return None,
        })
    }
}
