//! What hints claim of the source's values, proved when a query first has a use for it.
//!
//! Each claim is proved from those about its operands, so a query sees one instruction and not the chain of
//! products behind it. A claim about a loop's phi is assumed at first, and must be confirmed by induction before
//! the proof counts.

use std::cell::RefCell;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use veriptx_ir::semantics::{Domain, Sign};
use veriptx_ir::{Block, Function, Inst, OrderedSet};

use super::Tactic;
use super::context::{Context, Fact};
use super::prover::{Prover, Purpose};
use crate::Hints;
use crate::model::{Lane, Lanes, Place};
use crate::symbolic::{Head, Point, Site};
use crate::term::{Operator, Term};

pub(super) struct Lemmas<'a> {
    /// For it, every value of the source is a step.
    prover: Prover<'a>,
    hints: &'a Hints,
    /// The instructions with a claim, under the bits of each of their lanes, and under what those are a piece of.
    subjects: FxHashMap<Term, SmallVec<[Inst; 1]>>,
    /// The header and the position of each loop phi with a claim.
    phis: FxHashMap<Inst, (Block, usize)>,
    state: RefCell<State>,
}

#[derive(Default)]
struct State {
    /// `None` for a claim that is not proved.
    settled: FxHashMap<Inst, Option<Fact>>,
    unconfirmed: Vec<Inst>,
    /// The phis whose claims are not inductive.
    banned: FxHashSet<Inst>,
}

impl<'a> Lemmas<'a> {
    pub fn new(context: Context<'a>, source: &'a Function, hints: &'a Hints, tactic: &'a dyn Tactic) -> Self {
        let (subjects, phis, state) = Default::default();
        let mut this = Self { prover: Prover::new(context, tactic), hints, subjects, phis, state };
        for (&header, cycle) in &context.trace.loops {
            this.phis
                .extend(cycle.any.phis.iter().enumerate().map(|(position, it)| (it.0, (header, position))));
        }
        for inst in source.insts() {
            for &lane in this.lanes(inst) {
                this.prover.share_lane(lane);
                if hints.claims_of(inst).is_some() && !context.world.terms.is_constant(lane.bits) {
                    let node = context.world.terms.node(lane.bits);
                    let whole = matches!(node.operator, Operator::Extract(_)).then(|| node.operands()[0]);
                    whole
                        .into_iter()
                        .chain([lane.bits])
                        .for_each(|it| this.subjects.entry(it).or_default().push(inst));
                }
            }
        }
        this
    }

    fn lanes(&self, inst: Inst) -> &'a Lanes {
        let trace = self.prover.context.trace;
        self.phis
            .get(&inst)
            .map_or(&trace.steps[inst].result, |(header, at)| &trace.loops[header].any.phis[*at].1)
    }

    /// What is claimed of `inst`, said of `lanes`.
    fn claim(&self, inst: Inst, lanes: &Lanes) -> Term {
        let t = self.prover.context.world.terms;
        let Some(claims) = self.hints.claims_of(inst) else { return Term::TRUE };
        let of_lane = |(index, lane): (usize, &Lane)| {
            let width = t.width(lane.bits);
            // The extra bit keeps the normaliser from looking into the value.
            let wider = |bits| t.concat(Term::FALSE, bits);
            let bits =
                claims.bits.get(index).filter(|pair| pair.iter().all(|it| it.width() == width)).map(|pair| {
                    let [mask, value] = pair.clone().map(|it| wider(t.constant(it)));
                    t.eq(t.and(wider(lane.bits), mask), value)
                });
            let range =
                claims.range.as_ref().filter(|pair| pair.iter().all(|it| it.width() == width)).map(|pair| {
                    let [least, greatest] = pair.clone().map(|it| t.constant(it));
                    t.and(
                        t.at_most(Sign::Signed, least, lane.bits),
                        t.at_most(Sign::Signed, lane.bits, greatest),
                    )
                });
            t.or(lane.poison, t.all(bits.into_iter().chain(range)))
        };
        t.all(lanes.iter().enumerate().map(of_lane))
    }

    /// The claims about `terms` that have not failed. A proof of a claim gets only those `before` it, which need not
    /// wait for it.
    pub fn about(&self, terms: impl Iterator<Item = Term>, before: Option<Place>) -> Vec<(Inst, Term)> {
        let (state, places) = (self.state.borrow(), &self.prover.context.trace.places);
        let is_early =
            |inst| before.is_none_or(|it| places.get(&Site::Inst(inst)).is_none_or(|&place| place < it));
        let is_open = |inst: &Inst| state.settled.get(inst).map_or_else(|| is_early(*inst), Option::is_some);
        let insts: OrderedSet<Inst> =
            terms.flat_map(|term| self.subjects.get(&term)).flatten().copied().filter(is_open).collect();
        insts.into_iter().map(|inst| (inst, self.claim(inst, self.lanes(inst)))).collect()
    }

    /// The claim as a fact, if it is proved.
    pub fn settle(&self, inst: Inst) -> Option<Fact> {
        if let Some(&settled) = self.state.borrow().settled.get(&inst) {
            return settled;
        }
        self.state.borrow_mut().settled.insert(inst, None);
        // Input decides how long a chain of claims is.
        let fact = stacker::maybe_grow(256 << 10, 4 << 20, || self.decide(inst));
        self.state.borrow_mut().settled.insert(inst, fact);
        fact
    }

    fn decide(&self, inst: Inst) -> Option<Fact> {
        let (Context { world, trace, .. }, lanes) = (self.prover.context, self.lanes(inst));
        let everywhere = Point { reach: Term::TRUE, last: world.terms.int(32, 0) };
        let condition = self.claim(inst, lanes);
        if let Some((header, position)) = self.phis.get(&inst) {
            let mut state = self.state.borrow_mut();
            // A test of one use of an `undef` says nothing of the next.
            // A phi that the loop leaves as it enters has no unknown of its own.
            let is_entering = trace.loops[header].first.phis[*position].1 == *lanes;
            if state.banned.contains(&inst) || is_entering || lanes.iter().any(|lane| lane.undef != 0) {
                return None;
            }
            state.unconfirmed.push(inst);
            // Where the loop is not reached its unknowns are free, and poison meets any claim.
            return Some(Fact { at: everywhere, place: trace.places[&Site::Head(*header)], condition });
        }
        let (at, place) = (trace.steps[inst].at?, *trace.places.get(&Site::Inst(inst))?);
        let holds = |&(at, purpose): &(Point, _)| {
            self.prover.prove_given(at, place, condition, purpose, Some((self, Some(place)))).is_ok()
        };
        let (at, _) =
            [(everywhere, Purpose::Lemma), (at, Purpose::LemmaInContext)].into_iter().find(holds)?;
        Some(Fact { at, place, condition })
    }

    /// Whether each claim about a phi that was assumed holds on entry and on the back edges. If not, all that was
    /// proved with the help of lemmas is void, and that claim is not assumed again.
    pub fn confirm(&self) -> bool {
        let trace = self.prover.context.trace;
        loop {
            let Some(phi) = self.state.borrow_mut().unconfirmed.pop() else { return true };
            let (header, position) = self.phis[&phi];
            let holds_at = |site, head: &Head| {
                let goal = self.claim(phi, &head.phis[position].1);
                let (at, place) = (head.state.at, trace.places[&site]);
                self.prover.prove_given(at, place, goal, Purpose::LemmaInContext, Some((self, None))).is_ok()
            };
            let cycle = &trace.loops[&header];
            let is_inductive = holds_at(Site::Head(header), &cycle.first)
                && cycle.next.as_ref().is_some_and(|next| holds_at(Site::Latch(header), next));
            if !is_inductive {
                let mut state = self.state.borrow_mut();
                state.banned.insert(phi);
                *state = State { banned: std::mem::take(&mut state.banned), ..State::default() };
                return false;
            }
        }
    }
}
