//! An obligation of the `simulate` rule, as a tactic sees it.

use std::cell::RefCell;

use cranelift_entity::EntitySet;
use veriptx_ir::semantics::{Domain, Scalar};
use veriptx_ir::{Inst, Value};

use super::context::{Context, Fact};
use super::invariants::{Invariant, LoopHead, Relation};
use super::lemmas::Lemmas;
use crate::model::{Lane, Place, Pointer};
use crate::solver::{Doubt, Limit, Premise, Proof};
use crate::symbolic::Point;
use crate::term::{Operator, Term, Terms};

/// The scalars that the target has computed. A phi of the loop in hand has its value on entry.
pub type Values<'a> = &'a dyn Fn(Value) -> Option<Scalar<Term>>;

pub trait Tactic {
    fn simulate<'g>(&self, goal: &Obligation<'g>) -> Result<Proof<'g>, Doubt>;

    /// What the target's `phi` may be, the likeliest first.
    fn relations(&self, head: &LoopHead<'_>, phi: Inst, values: Values<'_>) -> Vec<Relation>;

    /// What may hold of the source at the head of a loop, the likeliest first. A thorough search follows a failure.
    fn invariants(&self, head: &LoopHead<'_>, is_thorough: bool) -> Vec<Invariant>;

    /// Asks leave to run so many instructions.
    fn spend(&self, instructions: usize) -> Result<(), Limit>;

    /// The goal that failed last has ended the sweep.
    fn note_failure(&self, terms: &Terms);
}

/// What a goal is for, which tells a tactic how hard to try.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// The proof cannot do without it.
    Needed,
    /// The same, and the first iteration of a loop ahead may discharge it. The goal must hold whichever iteration that
    /// loop's unknowns stand for, so it cannot be one that a value is replaced by.
    Hoisted,
    /// A claim that the proof can do without.
    Local,
    /// A claim that may well be false, and that a later goal can make up for.
    Probe,
    /// A claim about path conditions, with nothing assumed.
    Paths,
    /// A claim that turns on the path: that a phi with other edges is the same, or that the source comes here too.
    Choice,
    /// That two ways to add up an address agree.
    Sums,
    /// That two accesses are apart.
    Addresses,
    /// A claim about one instruction, given those about its operands.
    Lemma,
    LemmaInContext,
    /// A guess at an invariant, of which there are many.
    Guess,
}

pub(super) struct Prover<'a> {
    pub context: Context<'a>,
    pub tactic: &'a dyn Tactic,
    /// The terms that the target has for its values. Below them, the two functions do not differ.
    shared: RefCell<EntitySet<Term>>,
    /// What invariants say of those of the target's phis that have unknowns of their own.
    pub links: RefCell<Vec<Term>>,
}

pub struct Obligation<'g> {
    pub purpose: Purpose,
    pub denial: Premise<'g>,
    /// The condition for coming to it.
    pub reach: Premise<'g>,
    /// Where it stands among the facts.
    pub place: Place,
    at: Point,
    prover: &'g Prover<'g>,
    /// With the place before which they may be used.
    lemmas: Option<(&'g Lemmas<'g>, Option<Place>)>,
}

/// What a hint says of one value of the source. It may not be proved yet.
#[derive(Clone, Copy)]
pub struct Claim<'g> {
    pub condition: Term,
    inst: Inst,
    goal: Premise<'g>,
}

impl<'g> Obligation<'g> {
    /// The conditions under which the source has no undefined behaviour, in order of place.
    pub fn facts(&self) -> &'g [Fact] {
        &self.prover.context.trace.facts.all
    }

    /// What holds at the head of the source's loops, in order of place.
    pub fn invariants(&self) -> &'g [Fact] {
        self.prover.context.invariants
    }

    /// What the facts and the invariants at these positions say here. With `looks_ahead`, that takes in the first
    /// iterations of the loops ahead, if the purpose allows it.
    pub fn assume(&self, facts: &[usize], invariants: &[usize], looks_ahead: bool) -> Premise<'g> {
        let looks_ahead = looks_ahead && self.purpose == Purpose::Hoisted;
        let assumed = self.prover.context.assumed([facts, invariants], self.at, self.place, looks_ahead);
        let (t, links) = (self.denial.terms(), self.prover.links.borrow());
        Premise::new(t, t.and(assumed, t.all(links.iter().copied())))
    }

    /// What is true of any object, for those whose addresses are among `terms`.
    pub fn axioms_about(&self, terms: impl Iterator<Item = Term>) -> Premise<'g> {
        let world = self.prover.context.world;
        Premise::new(world.terms, world.terms.all(terms.filter_map(|term| world.axiom_about(term))))
    }

    pub fn claims_about(&self, terms: impl Iterator<Item = Term>) -> Vec<Claim<'g>> {
        let found = self.lemmas.map(|(lemmas, before)| lemmas.about(terms, before));
        found
            .into_iter()
            .flatten()
            .map(|(inst, condition)| Claim { condition, inst, goal: self.denial })
            .collect()
    }

    /// The claim as a premise, if it is proved.
    pub fn settle(&self, claim: Claim<'g>) -> Option<Premise<'g>> {
        let (t, fact) = (claim.goal.terms(), self.lemmas?.0.settle(claim.inst)?);
        Some(Premise::new(t, fact.seen_from(t, self.at)))
    }

    /// Whether both functions have `term` for a value.
    pub fn is_shared(&self, term: Term) -> bool {
        self.prover.shared.borrow().contains(term)
    }

    /// Gives a read of memory its [definition](Terms::definition), which looks through one write.
    pub fn unfold(&self, read: Term) {
        let (world, node) = (self.prover.context.world, self.denial.terms().node(read));
        if let (Operator::Read(memory, _), &[provenance, address]) = (node.operator, node.operands()) {
            let len = (node.width - Terms::packed_width(0)) / 8;
            world
                .terms
                .define(read, world.memories.unfold_read(memory, Pointer { provenance, address }, len));
        }
    }
}

impl<'a> Prover<'a> {
    pub fn new(context: Context<'a>, tactic: &'a dyn Tactic) -> Self {
        Self { context, tactic, shared: RefCell::default(), links: RefCell::default() }
    }

    pub fn share(&self, terms: impl IntoIterator<Item = Term>) {
        self.shared.borrow_mut().extend(terms);
    }

    pub fn share_lane(&self, lane: Lane) {
        self.share([lane.bits, lane.poison, lane.provenance]);
    }

    /// Proves that `goal` holds when the target is at `at`. `place` only guides the choice of facts.
    pub fn prove(&self, at: Point, place: Place, goal: Term, purpose: Purpose) -> Result<(), Doubt> {
        self.prove_given(at, place, goal, purpose, self.context.lemmas.map(|lemmas| (lemmas, None)))
    }

    /// The same, with the claims of `lemmas`: all of them, or those before a place.
    pub fn prove_given(
        &self,
        at: Point,
        place: Place,
        goal: Term,
        purpose: Purpose,
        lemmas: Option<(&Lemmas<'_>, Option<Place>)>,
    ) -> Result<(), Doubt> {
        let t = self.context.world.terms;
        if goal == Term::TRUE || at.reach == Term::FALSE {
            return Ok(());
        }
        let [denial, reach] = [t.not(goal), at.reach].map(|it| Premise::new(t, it));
        self.tactic
            .simulate(&Obligation { purpose, denial, reach, place, at, prover: self, lemmas })
            .map(drop)
    }
}
