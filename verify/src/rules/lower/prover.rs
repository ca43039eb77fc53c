//! The equations of the PTX proof. What the decision procedures leave is for a tactic.

use std::cell::RefCell;

use rustc_hash::{FxHashMap, FxHashSet};
use veriptx_ir::BinaryOp;
use veriptx_ir::semantics::{Domain, Sign};

use super::Tactic;
use super::knowledge::Knowledge;
use super::polynomials::Polynomials;
use crate::solver::{Doubt, Premise};
use crate::symbolic::Point;
use crate::term::{Operator, Term, Terms};

const MAX_FACTS: usize = 24;
/// How many operations with constants an index is followed through.
const MAX_CHAIN: usize = 10;
/// How deep a term is looked into for its bounds.
const BOUNDS_DEPTH: u32 = 24;
/// How many operations on a wide register one on a narrow value may stand for.
const NARROWING_DEPTH: u32 = 2;

/// That two terms are equal.
pub struct Equation<'g> {
    pub sides: [Term; 2],
    pub denial: Premise<'g>,
    /// That the source's side is not poison.
    pub unexcused: Premise<'g>,
    /// Gives the path condition, and the source's freedom from undefined behaviour. `None` for a guess.
    pub context: Option<&'g dyn Fn() -> Premise<'g>>,
    /// With no certificate, gives more that holds there, the nearest first.
    pub lemmas: Option<&'g dyn Fn() -> Vec<Premise<'g>>>,
}

/// What is used only for PTX that comes with no certificate.
struct Unaided<'a> {
    knowledge: Knowledge<'a>,
    /// Those that assume nothing.
    always: RefCell<Polynomials<'a>>,
    /// Those of the latest point and excuse.
    latest: RefCell<Option<((Point, Term), Polynomials<'a>)>>,
}

pub(super) struct Prover<'a> {
    terms: &'a Terms,
    tactic: &'a dyn Tactic,
    /// In the order of the source.
    facts: &'a [(Point, Term)],
    stated: FxHashSet<(Point, Term)>,
    unaided: Option<Unaided<'a>>,
}

impl Terms {
    /// `term`, with unknowns for all that lies more than `depth` levels down.
    fn top(&self, term: Term, depth: u32, tops: &mut FxHashMap<Term, Term>) -> Term {
        let node = self.node(term);
        if let Some(&known) = tops.get(&term).or(node.operands().is_empty().then_some(&term)) {
            return known;
        }
        let top = depth.checked_sub(1).map_or_else(
            || self.unknown(node.width),
            |below| {
                let operands: Vec<_> = node.operands().iter().map(|&it| self.top(it, below, tops)).collect();
                self.make(node.operator, node.width, &operands)
            },
        );
        tops.insert(term, top);
        top
    }

    /// The conditions under which an extension would not distribute over the operations with constants that give `term`.
    fn hazards(&self, term: Term) -> impl Iterator<Item = Term> {
        let inner = |&term: &Term| match (self.node(term).operator, self.node(term).operands()) {
            (Operator::SignExtend, &[word]) => Some(word),
            (Operator::Concat, &[high, word]) if self.is_constant(high) => Some(word),
            (Operator::Binary(_), &[word, constant]) if self.is_constant(constant) => Some(word),
            _ => None,
        };
        let own = |term: Term| match (self.node(term).operator, self.node(term).operands()) {
            (Operator::Binary(op @ (BinaryOp::Add | BinaryOp::Mul)), &[a, b]) => {
                [Sign::Signed, Sign::Unsigned].map(|sign| self.overflows(op, sign, a, b)).to_vec()
            }
            (Operator::Binary(BinaryOp::Or), &[a, b]) => vec![self.not(self.is_zero(self.and(a, b)))],
            _ => Vec::new(),
        };
        let chain = std::iter::successors(Some(term), inner).take(MAX_CHAIN);
        let narrow = chain.filter(move |&it| {
            self.width(it) < self.width(term) || self.operands_of(BinaryOp::Or, it).is_some()
        });
        narrow.flat_map(move |it| own(it).into_iter().chain([self.is_negative(it)]))
    }
}

impl<'a> Prover<'a> {
    pub fn new(terms: &'a Terms, tactic: &'a dyn Tactic, facts: &'a [(Point, Term)]) -> Self {
        Self { terms, tactic, facts, stated: facts.iter().copied().collect(), unaided: None }
    }

    pub fn with(self, knowledge: Knowledge<'a>) -> Self {
        let always = Polynomials::assuming(self.terms, &[]).into();
        Self { unaided: Some(Unaided { knowledge, always, latest: None.into() }), ..self }
    }

    /// Asks of the polynomials that hold at `at` unless `excuse` does.
    fn by_polynomials<T>(
        &self,
        at: Point,
        excuse: Term,
        ask: impl FnOnce(&mut Polynomials<'a>) -> T,
    ) -> Option<T> {
        let Unaided { knowledge, latest, .. } = self.unaided.as_ref()?;
        let mut latest = latest.borrow_mut();
        latest.take_if(|it| it.0 != (at, excuse));
        let new = || ((at, excuse), Polynomials::assuming(self.terms, &knowledge.literals(at, excuse)));
        Some(ask(&mut latest.get_or_insert_with(new).1))
    }

    /// `a - b` at `at` unless `excuse` holds, if that is plainly a constant. Both have 64 bits.
    pub fn distance(&self, at: Point, a: Term, b: Term, excuse: Term) -> Option<i64> {
        let plain = self.terms.difference(a, b, excuse).and_then(|it| it.to_i64());
        plain.or_else(|| Some(self.by_polynomials(at, excuse, |it| it.difference(a, b))?? as i64))
    }

    /// Whether two terms are equal unless `excuse` holds, if that needs no query. Otherwise gives the terms to ask about.
    fn compare(&self, sides: [Term; 2], excuse: Term) -> Result<bool, [Term; 2]> {
        let (t, [a, b]) = (self.terms, sides);
        if let Some(distance) = t.difference(a, b, excuse) {
            return Ok(distance.is_zero());
        }
        let narrowed = |depth| sides.map(|it| t.narrowed(it, depth));
        let is_other = |depth| matches!(narrowed(depth), [x, y] if x == b || y == a || x == y);
        if (1..=NARROWING_DEPTH).any(is_other)
            || t.are_wired_alike(a, b)
            || self.unaided.as_ref().is_some_and(|it| it.always.borrow_mut().are_equal(a, b))
        {
            return Ok(true);
        }
        Err(narrowed(NARROWING_DEPTH))
    }

    /// Whether two terms are equal whatever happens, as far as a few small queries show.
    pub fn are_equal(&self, a: Term, b: Term) -> bool {
        self.compare([a, b], Term::FALSE).unwrap_or_else(|sides| self.ask(sides, Term::FALSE, None).is_ok())
    }

    /// Proves that `new` equals `old`, or `excuse` holds, when the target is at `at`.
    pub fn equal(&self, at: Point, old: Term, new: Term, excuse: Term) -> Result<(), Doubt> {
        if old == new || excuse == Term::TRUE || at.reach == Term::FALSE {
            return Ok(());
        }
        let [old, new] = match self.compare([old, new], excuse) {
            Ok(true) => return Ok(()),
            Ok(false) => [old, new],
            Err(narrowed) => narrowed,
        };
        let closer =
            |it: &mut Polynomials<'a>| if it.are_equal(old, new) { old } else { it.in_terms_of(old, new) };
        match self.by_polynomials(at, excuse, closer).unwrap_or(new) {
            new if new == old => Ok(()),
            new => self.ask([old, new], excuse, Some(at)),
        }
    }

    /// Proves that `new`, which is `old` with its constants multiplied out, equals it anywhere unless `poison` holds.
    pub fn distributes(&self, old: Term, new: Term, poison: Term) -> Result<(), Doubt> {
        let t = self.terms;
        let is_plain = |excuse| t.difference(old, new, excuse).is_some_and(|it| it.is_zero());
        // What cannot happen may be added to an excuse, and then tells the comparison of sums as much as a flag does.
        let mut tops = FxHashMap::default();
        let is_impossible = |&hazard: &Term| t.are_contradictory(&[t.top(hazard, BOUNDS_DEPTH, &mut tops)]);
        if is_plain(poison) || is_plain(t.or(t.any(t.hazards(old).filter(is_impossible)), poison)) {
            return Ok(());
        }
        self.equal(Point { reach: Term::TRUE, last: t.int(32, 0) }, old, new, poison)
    }

    pub fn holds(&self, at: Point, goal: Term, excuse: Term) -> Result<(), Doubt> {
        if goal == Term::TRUE || self.stated.contains(&(at, goal)) {
            Ok(())
        } else {
            self.equal(at, Term::TRUE, goal, excuse)
        }
    }

    /// An event may never return, so what goes wrong in the source after its next step excuses nothing.
    fn facts_at(&self, at: Point) -> Term {
        let t = self.terms;
        let is_past = |there: Point| t.at_most(Sign::Unsigned, there.last, at.last);
        let here = self.facts.iter().filter(|fact| fact.0.reach == at.reach);
        let before = self.facts.iter().rev().filter(|fact| fact.0.reach < at.reach);
        // The target may join a path on which the source is undefined with others.
        let dead_ends = self.facts.iter().filter(|fact| fact.0.reach > at.reach && fact.1 == Term::FALSE);
        let facts =
            here.chain(before).chain(dead_ends).filter(|fact| is_past(fact.0) != Term::FALSE).take(MAX_FACTS);
        t.all(facts.map(|&(there, condition)| t.implies(t.and(is_past(there), there.reach), condition)))
    }

    fn ask(&self, sides: [Term; 2], excuse: Term, at: Option<Point>) -> Result<(), Doubt> {
        let t = self.terms;
        let [denial, unexcused] = [t.ne(sides[0], sides[1]), t.not(excuse)].map(|it| Premise::new(t, it));
        let context = at.map(|at| move || Premise::new(t, t.and(at.reach, self.facts_at(at))));
        let lemmas = at.zip(self.unaided.as_ref()).map(|(at, Unaided { knowledge, .. })| {
            let premise = |(term, truth)| Premise::new(t, if truth { term } else { t.not(term) });
            move || knowledge.literals(at, excuse).into_iter().map(premise).collect()
        });
        let (context, lemmas) = (context.as_ref().map(|it| it as _), lemmas.as_ref().map(|it| it as _));
        self.tactic.equate(&Equation { sides, denial, unexcused, context, lemmas }).map(drop)
    }
}
