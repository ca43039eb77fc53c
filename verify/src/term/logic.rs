//! What follows from truths by `and`, `or` and `not` alone.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};
use veriptx_ir::BinaryOp::{And, Or, Xor};

use super::{Operator, Term, Terms};

/// Only the newest consequences are kept, so that a long path costs no more than a short one.
const MAX_CONSEQUENCES: usize = 192;

/// A truth value, and whether it is to hold.
pub type Literal = (Term, bool);

#[derive(Default)]
pub(super) struct Memo {
    consequences: FxHashMap<Literal, Rc<[Literal]>>,
    extremes: FxHashMap<Term, [u64; 2]>,
}

fn deeper<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(64 << 10, 1 << 20, work)
}

impl Terms {
    /// Literals that together say the same. None if it cannot be taken apart.
    pub fn conjuncts(&self, (term, truth): Literal) -> SmallVec<[Literal; 2]> {
        if let Some([inner, Term::TRUE]) = self.operands_of(Xor, term) {
            return smallvec![(inner, !truth)];
        }
        self.operands_of(if truth { And } else { Or }, term)
            .into_iter()
            .flatten()
            .map(|it| (it, truth))
            .collect()
    }

    /// Literals of which it says that one holds. None if it cannot be taken apart.
    pub fn disjuncts(&self, (term, truth): Literal) -> SmallVec<[Literal; 2]> {
        self.conjuncts((term, !truth)).into_iter().map(|(part, truth)| (part, !truth)).collect()
    }

    /// `literal` and some that follow from it, in ascending order.
    pub fn consequences(&self, literal: Literal) -> Rc<[Literal]> {
        if let Some(known) = self.logic.borrow().consequences.get(&literal) {
            return known.clone();
        }
        let of = |part| deeper(|| self.consequences(part));
        let mut all: Vec<Literal> = match self.disjuncts(literal)[..] {
            [a, b] => {
                let (a, b) = (of(a), of(b));
                a.iter().copied().filter(|it| b.binary_search(it).is_ok()).collect()
            }
            _ => self.conjuncts(literal).into_iter().flat_map(|part| of(part).to_vec()).collect(),
        };
        all.push(literal);
        all.sort_unstable();
        all.dedup();
        let all: Rc<[_]> = all[all.len().saturating_sub(MAX_CONSEQUENCES)..].into();
        self.logic.borrow_mut().consequences.insert(literal, all.clone());
        all
    }

    /// Whether one of `literals` is false if the others are true.
    pub fn clash(&self, literals: &[Literal]) -> bool {
        let mut denied = FxHashMap::from_iter(literals.iter().map(|&(term, truth)| ((term, !truth), true)));
        denied.extend([((Term::FALSE, true), true), ((Term::TRUE, false), true)]);
        let mut seen = FxHashSet::default();
        literals.iter().any(|&it| seen.insert(it) && self.is_denied(it, &mut denied))
    }

    fn is_denied(&self, literal: Literal, denied: &mut FxHashMap<Literal, bool>) -> bool {
        if let Some(&known) = denied.get(&literal) {
            return known;
        }
        let mut is_denied = |part| deeper(|| self.is_denied(part, denied));
        let found = match self.disjuncts(literal)[..] {
            [a, b] => is_denied(a) && is_denied(b),
            _ => self.conjuncts(literal).into_iter().any(is_denied),
        };
        denied.insert(literal, found);
        found
    }

    /// The least and the greatest of the constants that `term` chooses among, or else of all numbers.
    pub fn extremes(&self, term: Term) -> [u64; 2] {
        if let Some(&known) = self.logic.borrow().extremes.get(&term) {
            return known;
        }
        let node = self.node(term);
        let found = match (node.operator, node.operands()) {
            (Operator::Ite, &[_, a, b]) => {
                let [a, b] = [a, b].map(|it| deeper(|| self.extremes(it)));
                [a[0].min(b[0]), a[1].max(b[1])]
            }
            _ => self.value(term).and_then(|it| it.to_u64()).map_or([0, u64::MAX], |it| [it, it]),
        };
        self.logic.borrow_mut().extremes.insert(term, found);
        found
    }
}
