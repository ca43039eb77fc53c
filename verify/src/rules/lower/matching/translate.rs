//! Rewrites the target's terms in those of the source.
//!
//! An unknown of the target becomes what it has been matched with. A term that is proved to equal a value of the source
//! becomes that value, so whatever is computed from it is the same term on both sides again.

use std::cell::RefCell;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};
use veriptx_ir::semantics::{Domain, Sign};
use veriptx_ir::{AddrSpace, BinaryOp};

use super::{Claims, Equality};
use crate::rules::lower::prover::Prover;
use crate::rules::lower::trace::{Definition, Trace, World, ptx_operation};
use crate::symbolic::Point;
use crate::term::{Name, Operator, Term, Terms, cases};

pub(super) struct Translator<'a, 'c> {
    terms: &'a Terms,
    world: World<'a>,
    prover: &'a Prover<'a>,
    claims: &'a RefCell<Box<dyn Claims + 'c>>,
    source: &'a Trace,
    target: &'a Trace,
    meanings: FxHashMap<Term, Term>,
    /// The values of the source that are also a form of one of its choices.
    fixed_forms: FxHashSet<Term>,
    /// The meanings that are a narrow value of the source, under whatever else its register holds.
    padded: FxHashMap<Term, Term>,
    /// The term that each choice of the source is settled as.
    settled: FxHashMap<Term, Term>,
    /// For each space, the newest pointer that a `cvta` was taken to find in it.
    pub newest_within: FxHashMap<AddrSpace, Term>,
    /// The loop of the source that each of the target runs with.
    pub loops: FxHashMap<usize, usize>,
    /// Each event of the source before this step has been matched. A term is translated no later than its first use.
    pub passed: usize,
}

impl<'a, 'c> Translator<'a, 'c> {
    pub fn new(
        world: World<'a>,
        prover: &'a Prover<'a>,
        claims: &'a RefCell<Box<dyn Claims + 'c>>,
        [source, target]: [&'a Trace; 2],
    ) -> Self {
        let fixed_forms =
            source.values.iter().copied().filter(|it| source.choices.contains_key(it)).collect();
        let (meanings, padded, settled, newest_within, loops) = Default::default();
        Self {
            terms: world.terms,
            world,
            prover,
            claims,
            source,
            target,
            meanings,
            fixed_forms,
            padded,
            settled,
            newest_within,
            loops,
            passed: 0,
        }
    }

    /// From now on, `term` of the target means `meaning`.
    pub fn bind(&mut self, term: Term, meaning: Term) {
        self.meanings.insert(term, meaning);
    }

    pub fn translate(&mut self, root: Term) -> Term {
        let mut pending: SmallVec<[Term; 16]> = smallvec![root];
        while let Some(&term) = pending.last() {
            let before = pending.len();
            if !self.meanings.contains_key(&term) {
                let parts = self.parts(term);
                pending.extend(parts.iter().copied().filter(|it| !self.meanings.contains_key(it)));
                if pending.len() > before {
                    continue;
                }
                let meaning = self.meaning(term, &parts);
                self.meanings.insert(term, meaning);
            }
            pending.pop();
        }
        self.meanings[&root]
    }

    /// The low bits of the target's `term`, plus `bias`. A join is taken arm by arm, as the source has it.
    pub fn translate_biased(&mut self, term: Term, bias: Term) -> Term {
        let meaning = self.translate(term);
        self.biased(term, meaning, bias)
    }

    fn biased(&self, term: Term, meaning: Term, bias: Term) -> Term {
        let t = self.terms;
        let view = |bits| t.add(t.extract(bits, 0, t.width(bias)), bias);
        match (view(meaning), self.target.definitions.get(&term)) {
            (whole, Some(Definition::Join(arms))) if whole != meaning => t.joined(
                arms.iter().map(|arm| (self.meanings[&arm.0], view(self.meanings[&arm.1]))).collect(),
            ),
            (whole, _) => whole,
        }
    }

    fn parts(&self, term: Term) -> SmallVec<[Term; 4]> {
        match self.target.definitions.get(&term) {
            Some(Definition::Join(arms)) => arms.iter().flat_map(|arm| [arm.0, arm.1]).collect(),
            Some(Definition::Any(edges)) => edges[..].into(),
            Some(Definition::Cast { linear, .. }) => smallvec![*linear],
            _ => self.terms.node(term).operands().into(),
        }
    }

    fn meaning(&mut self, term: Term, parts: &[Term]) -> Term {
        let (t, node) = (self.terms, self.terms.node(term));
        let parts: SmallVec<[Term; 4]> = parts.iter().map(|it| self.meanings[it]).collect();
        let rebuilt = match self.target.definitions.get(&term) {
            _ if parts.is_empty() => return term,
            Some(Definition::Join(_)) => t.joined(parts.chunks(2).map(|arm| (arm[0], arm[1])).collect()),
            Some(Definition::Any(_)) => t.reached(parts.to_vec()),
            Some(&Definition::Cast { address, space, to_generic, reach, .. }) => {
                let generic =
                    if to_generic { self.restated(term, parts[0]) } else { self.translate(address) };
                if let Some(same) = self.source.casts.narrowed(generic, space).filter(|_| !to_generic) {
                    return same;
                }
                let linear = if to_generic { generic } else { t.sub(generic, self.world.window(space)) };
                return t.ite(self.is_within(generic, space, to_generic, reach), linear, term);
            }
            _ => match t.name(term) {
                Some(Name::Ptx(name)) => ptx_operation(t, name, node.width, &parts),
                _ => self
                    .unpadded(node.operator, &parts)
                    .unwrap_or_else(|| t.make(node.operator, node.width, &parts)),
            },
        };
        let rebuilt = self.source.synonyms.get(&rebuilt).copied().unwrap_or(rebuilt);
        let rebuilt = self.choice_for(rebuilt).unwrap_or(rebuilt);
        self.restated(term, rebuilt)
    }

    /// When `pointer` is known to be in `space`, given the target's path condition `reach`.
    fn is_within(&mut self, pointer: Term, space: AddrSpace, to_generic: bool, reach: Term) -> Term {
        let (t, paths) =
            (self.terms, self.source.casts.paths_within(pointer, space, to_generic, self.passed));
        if paths.is_empty() {
            return Term::FALSE;
        }
        self.newest_within.entry(space).and_modify(|it| *it = pointer.max(*it)).or_insert(pointer);
        if paths.contains(&Term::TRUE) {
            return Term::TRUE;
        }
        let (reach, any) = (self.translate(reach), t.any(paths.iter().copied()));
        let is_implied = paths.contains(&reach)
            || self.prover.holds(Point { reach, last: t.int(32, 0) }, any, Term::FALSE).is_ok();
        if is_implied { Term::TRUE } else { any }
    }

    /// A register under a mask that keeps only bits of its narrow value, with no mention of the rest.
    fn unpadded(&self, operator: Operator, operands: &[Term]) -> Option<Term> {
        let (t, (Operator::Binary(BinaryOp::And), &[register, mask])) = (self.terms, (operator, operands))
        else {
            return None;
        };
        let (value, bits) = (*self.padded.get(&register)?, t.value(mask)?);
        let low = || t.and(value, t.extract(mask, 0, t.width(value)));
        (bits.active_bits() <= t.width(value)).then(|| t.resize(Sign::Unsigned, low(), bits.width()))
    }

    /// A result that the source leaves open may be settled once, as any one of its forms.
    fn choice_for(&mut self, term: Term) -> Option<Term> {
        let choices = self.source.choices.get(&term).filter(|_| !self.fixed_forms.contains(&term))?;
        let choice = *choices.iter().find(|it| self.settled.get(it).is_none_or(|&form| form == term))?;
        self.settled.insert(choice, term);
        Some(choice)
    }

    /// Whether `value` is a join of the target plus `bias`, on each way there. A join is used on no other.
    fn is_each_arm(&mut self, join: Term, value: Term, bias: Term) -> bool {
        let (t, arms) =
            (self.terms, self.target.definitions.get(&join).filter(|_| !self.world.is_described()));
        let Some(Definition::Join(arms)) = arms else { return false };
        let (ways, mut taken) = (self.target.ways.get(&join), Vec::new());
        for (index, arm) in arms.iter().enumerate() {
            // What follows an event is known only on a way that has made it.
            let last = ways.map_or(t.int(32, 0), |it| self.translate(it[index].1));
            let [reach, held] = [arm.0, arm.1].map(|it| self.meanings[&it]);
            let open = self.open_arm(join, value, reach).filter(|it| !taken.contains(it));
            let own = open.unwrap_or_else(|| t.add(t.extract(held, 0, t.width(bias)), bias));
            if self.prover.equal(Point { reach, last }, value, own, Term::FALSE).is_err() {
                return false;
            }
            taken.extend(open);
        }
        self.settled.extend(taken.into_iter().map(|it| (it, join)));
        true
    }

    /// The `undef` that the source's `phi` takes on this way, if it may still be settled as what `join` takes. Both must be
    /// made in the same iteration.
    fn open_arm(&self, join: Term, phi: Term, reach: Term) -> Option<Term> {
        let Definition::Join(arms) = self.source.definitions.get(&phi)? else { return None };
        let unknown = arms.iter().find(|it| it.0 == reach)?.1;
        let within = match *self.target.open.get(&join)? {
            Some(index) => Some(*self.loops.get(&index)?),
            None => None,
        };
        (self.source.open.get(&unknown) == Some(&within) && !self.settled.contains_key(&unknown))
            .then_some(unknown)
    }

    /// `meaning`, as the value of the source that it is claimed and proved to be.
    pub fn restated(&mut self, term: Term, meaning: Term) -> Term {
        let (t, claims, mut found) = (self.terms, self.claims, None);
        claims.borrow_mut().value(term, meaning, &mut |Equality { value, bias, switch }| {
            let (width, whole) = (t.width(value), t.width(meaning));
            if width > whole || t.width(bias) != width {
                return false;
            }
            let own = self.biased(term, meaning, bias);
            let is_equal = own == value
                || switch.is_some_and(|switch| cases::are_equal(t, switch, [value, own]))
                || self.prover.are_equal(value, own)
                || self.is_each_arm(term, value, bias);
            found = is_equal.then(|| t.sub(value, bias)).or(found);
            is_equal
        });
        let Some(low) = found.filter(|&low| low != t.extract(meaning, 0, t.width(low))) else {
            return meaning;
        };
        let spare = t.width(meaning) - t.width(low);
        if spare == 0 {
            return low;
        }
        let whole = t.concat(t.extract(meaning, t.width(low), spare), low);
        self.padded.insert(whole, low);
        whole
    }
}
