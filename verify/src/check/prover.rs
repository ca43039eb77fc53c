//! Turns an obligation into small queries.
//!
//! A query shows only what lies near the goal: beyond a few values that both functions share, terms become
//! variables. That can only add counterexamples, so the first query with none is a proof, and one with a
//! counterexample is tried again with more shown.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;

use cranelift_entity::EntitySet;
use veriptx_ir::semantics::{Domain, overflow_by_widening};
use veriptx_ir::{BinaryOp, OrderedMap};

use super::context::{Context, Horizon};
use super::floats::{self, Floats};
use super::lemmas::{Claim, Lemmas};
use super::suggest::suggest;
use crate::Solver;
use crate::execute::Point;
use crate::model::{Lane, Memories, Place, Pointer};
use crate::refute::Suggestion;
use crate::solver::sample::{self, Sample};
use crate::solver::{Answer, Limit, Shape};
use crate::term::{Operator, Term, Terms};

/// One attempt at a goal.
#[derive(Clone, Copy)]
pub(super) struct Effort {
    /// How many shared values, or writes to memory, to look through.
    depth: u32,
    /// Whether to use the path condition, and the source's freedom from undefined behaviour.
    in_context: bool,
    /// Whether to use what hints claim of the values that are shown.
    with_lemmas: bool,
    horizon: Horizon,
    floats: Floats,
    /// Whether to show only choices and their conditions, with all arithmetic as variables.
    is_logic: bool,
    max_terms: usize,
}

impl Effort {
    const fn alone(depth: u32) -> Self {
        Self {
            depth,
            in_context: false,
            with_lemmas: true,
            horizon: Horizon::Relevant,
            floats: Floats::Uninterpreted,
            max_terms: 1500,
            is_logic: false,
        }
    }

    const fn in_context(depth: u32, max_terms: usize) -> Self {
        Self { in_context: true, max_terms, ..Self::alone(depth) }
    }

    const fn without_lemmas(self) -> Self {
        Self { with_lemmas: false, ..self }
    }

    const fn as_logic(self) -> Self {
        Self { is_logic: true, with_lemmas: false, max_terms: 6000, ..self }
    }

    const fn widened(self, horizon: Horizon) -> Self {
        Self { horizon, ..self }
    }

    const fn with_floats(self, operations: usize) -> Self {
        Self { floats: Floats::Nearest(operations), ..self }
    }

    /// For a claim that the proof can do without.
    pub const LOCAL: &[Self] = &[
        Self::alone(0).without_lemmas(),
        Self::alone(0),
        Self::alone(2),
        Self::alone(8),
        Self::in_context(8, 1500),
        Self::in_context(8, 1500).with_floats(0),
        Self::alone(0).with_floats(2),
    ];
    /// For a claim about path conditions, with nothing assumed.
    pub const PATHS: &[Self] = &[Self::alone(2).as_logic(), Self::alone(64).as_logic()];

    /// For a claim that turns on the path: that a phi with other edges is the same, or that the source comes here too.
    pub const CHOICE: &[Self] = &[
        Self::in_context(2, 0).as_logic(),
        Self::in_context(64, 0).as_logic(),
        Self::in_context(3, 1500),
        Self::in_context(8, 1500),
        Self::in_context(8, 1500).with_floats(2),
    ];

    /// For two ways to add up an address.
    pub const SUMS: &[Self] = &[
        Self::alone(1).without_lemmas(),
        Self::alone(2).without_lemmas(),
        Self::alone(3).without_lemmas(),
        Self::alone(6).without_lemmas(),
    ];

    /// For showing that two accesses are apart.
    pub const ADDRESSES: &[Self] = &[Self::alone(2).without_lemmas(), Self::in_context(8, 1500)];
    /// For an obligation.
    pub const FULL: &[Self] = &[
        Self::alone(1),
        Self::alone(4),
        Self::in_context(6, 3000),
        Self::in_context(u32::MAX, 12_000).widened(Horizon::Nearby),
        Self::in_context(u32::MAX, 12_000).widened(Horizon::Nearby).with_floats(0),
        Self::in_context(6, 3000).with_floats(1),
        Self::in_context(6, 3000).with_floats(6),
    ];
    /// For an obligation that the first iteration of a loop ahead may discharge. The goal must hold whichever
    /// iteration that loop's unknowns stand for, so it cannot be one that a value is replaced by.
    pub const HOISTED: &[Self] = &[
        Self::in_context(16, 0).as_logic().widened(Horizon::FirstIterations),
        Self::alone(4),
        Self::in_context(6, 3000).widened(Horizon::FirstIterations),
        Self::in_context(u32::MAX, 12_000).widened(Horizon::FirstIterations),
    ];
    /// For a claim about one instruction, given those about its operands.
    pub const LEMMA: &[Self] = &[Self::alone(1), Self::alone(2)];
    pub const LEMMA_IN_CONTEXT: &[Self] = &[Self::in_context(2, 1500), Self::in_context(4, 1500)];
    /// For a guess, of which there are many.
    pub const GUESS: &[Self] = &[Self::in_context(12, 2000).widened(Horizon::Nearby)];
}

/// Why a goal is not proved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Doubt {
    /// The last query has a model, which may not be a real execution.
    Candidate,
    Limit(Limit),
}

pub(super) struct Prover<'a> {
    terms: &'a Terms,
    memories: &'a Memories<'a>,
    pub context: Context<'a>,
    solver: &'a Solver,
    /// The terms that the target has for its values. Below them, the two functions do not differ.
    shared: RefCell<EntitySet<Term>>,
    /// The last formula of the latest goal that had a model.
    candidate: Cell<Option<(Term, Effort)>>,
}

/// The terms that a query shows, nearest first.
pub(super) type Slice = OrderedMap<Term, Shape>;

struct Attempt {
    at: Point,
    effort: Effort,
    /// That the goal is false, and what may be assumed.
    formulas: [Term; 2],
    slice: Slice,
    /// Whether the proof cannot do without the goal.
    is_needed: bool,
}

impl<'a> Prover<'a> {
    pub fn new(context: Context<'a>, solver: &'a Solver) -> Self {
        Self {
            terms: context.world.terms,
            memories: &context.world.memories,
            context,
            solver,
            shared: RefCell::default(),
            candidate: Cell::default(),
        }
    }

    pub fn share(&self, terms: impl IntoIterator<Item = Term>) {
        self.shared.borrow_mut().extend(terms);
    }

    pub fn share_lane(&self, lane: Lane) {
        self.share([lane.bits, lane.poison, lane.provenance]);
    }

    /// Proves that `goal` holds when the target is at `at`. `place` only guides the choice of facts.
    pub fn prove(&self, at: Point, place: Place, goal: Term, efforts: &[Effort]) -> Result<(), Doubt> {
        self.prove_given(at, place, goal, efforts, self.context.lemmas.map(|lemmas| (lemmas, None)))
    }

    /// The same, with the claims of `lemmas`: all of them, or those before a place.
    pub fn prove_given(
        &self,
        at: Point,
        place: Place,
        goal: Term,
        efforts: &[Effort],
        lemmas: Option<(&Lemmas<'_>, Option<Place>)>,
    ) -> Result<(), Doubt> {
        let t = self.terms;
        if goal == Term::TRUE || at.reach == Term::FALSE {
            return Ok(());
        }
        let (mut doubt, mut has_floats) = (Doubt::Candidate, false);
        self.candidate.set(None);
        for &effort in efforts.iter().filter(|effort| effort.in_context || goal != Term::FALSE) {
            if effort.floats != Floats::Uninterpreted && !has_floats {
                break;
            }
            let (denial, mut context) = (t.not(goal), if effort.in_context { at.reach } else { Term::TRUE });
            let depth = if effort.in_context { effort.depth.min(8) } else { effort.depth };
            let mut slice = self.slice(&[denial, context], Effort { depth, ..effort });
            let lemmas = lemmas.filter(|_| effort.with_lemmas);
            let claims = lemmas.map(|(lemmas, before)| lemmas.about(slice.keys().copied(), before));
            if effort.in_context {
                context =
                    t.and(context, self.context.about(slice.keys().copied(), at, place, effort.horizon));
                let shown = self.slice(&[denial, context], effort);
                context = t.and(
                    context,
                    t.all(shown.keys().filter_map(|&term| self.context.world.axiom_about(term))),
                );
                slice = self.slice(&[denial, context], effort);
            }
            if t.and(denial, context) == Term::FALSE {
                return Ok(());
            }
            has_floats = has_floats || floats::are_in(t, &slice);
            let attempt = Attempt {
                at,
                effort,
                formulas: [denial, context],
                slice,
                is_needed: efforts.iter().any(|effort| effort.depth == u32::MAX),
            };
            let answer = match lemmas.zip(claims) {
                Some(((lemmas, _), claims)) if !claims.is_empty() => {
                    self.ask_with_claims(&attempt, lemmas, &claims)
                }
                _ => self.ask(&attempt, &[]),
            };
            doubt = match answer {
                Answer::Unsatisfiable => return Ok(()),
                Answer::Satisfiable(_) => Doubt::Candidate,
                Answer::Undecided(limit) if effort.in_context => return Err(Doubt::Limit(limit)),
                Answer::Undecided(limit) => Doubt::Limit(limit),
            };
        }
        Err(doubt)
    }

    /// The attempt's formulas with `known` among them, and the terms to show of them.
    fn with(&self, attempt: &Attempt, known: &[Term]) -> (Vec<Term>, Slice) {
        let (effort, [denial, context], mut slice) =
            (attempt.effort, attempt.formulas, attempt.slice.clone());
        // A lemma is there so that the solver need not see below its value.
        for &fact in known {
            self.extend(&mut slice, &[fact], Effort { depth: 0, max_terms: 2 * effort.max_terms, ..effort });
        }
        ([&[denial], known, &[context]].concat(), floats::interpreted(self.terms, slice, effort.floats))
    }

    fn ask(&self, attempt: &Attempt, known: &[Term]) -> Answer {
        let (formulas, slice) = self.with(attempt, known);
        let shape = |term| slice.get(&term).copied().unwrap_or(Shape::Variable);
        let answer = self.solver.decide(self.terms, &formulas, shape, attempt.is_needed);
        if let Answer::Satisfiable(_) = answer {
            self.candidate.set(Some((self.terms.all(formulas), attempt.effort)));
        }
        answer
    }

    /// A claim costs a proof of its own, and that of those which it rests on. So those that seem to matter go first.
    fn ask_with_claims(&self, attempt: &Attempt, lemmas: &Lemmas<'_>, claims: &[Claim]) -> Answer {
        let t = self.terms;
        let (formulas, slice) =
            self.with(attempt, &Vec::from_iter(claims.iter().map(|claim| claim.condition)));
        let shape = |term| slice.get(&term).copied().unwrap_or(Shape::Variable);
        let mut literals = sample::literals(t, &attempt.formulas, shape);
        let kept = literals.len();
        literals.extend(claims.iter().map(|claim| (claim.condition, true)));
        let Sample::Conflicts(mut choices) = sample::search(t, &literals, kept, shape) else {
            self.candidate.set(Some((t.all(formulas), attempt.effort)));
            return Answer::Satisfiable(Vec::new());
        };
        let proved = |choice: &[usize]| -> Vec<Term> {
            let facts = choice[kept..].iter().filter_map(|&literal| lemmas.settle(claims[literal - kept]));
            facts.map(|fact| fact.seen_from(t, attempt.at)).collect()
        };
        choices.retain(|choice| choice.len() < literals.len());
        match choices.iter().any(|choice| self.ask(attempt, &proved(choice)) == Answer::Unsatisfiable) {
            true => Answer::Unsatisfiable,
            false => self.ask(attempt, &proved(&Vec::from_iter(0..literals.len()))),
        }
    }

    /// Inputs that may break the latest goal, which was not proved.
    pub fn suggestions(&self) -> Vec<Suggestion> {
        let Some((formula, effort)) = self.candidate.get() else { return Vec::new() };
        let slice = floats::interpreted(self.terms, self.slice(&[formula], effort), effort.floats);
        suggest(self.terms, self.solver, formula, &slice).into_iter().collect()
    }

    fn slice(&self, roots: &[Term], effort: Effort) -> Slice {
        let mut slice = Slice::default();
        self.extend(&mut slice, roots, effort);
        slice
    }

    /// A breadth-first walk from `roots`, in which only shared values and reads count as a step.
    fn extend(&self, slice: &mut Slice, roots: &[Term], effort: Effort) {
        let (mut level, mut next, mut depth) = (VecDeque::from(roots.to_vec()), VecDeque::new(), 0);
        loop {
            let Some(term) = level.pop_front() else {
                if next.is_empty() || depth == effort.depth {
                    next.into_iter().for_each(|term| _ = slice.entry(term).or_insert(Shape::Variable));
                    return;
                }
                (level, next, depth) = (next, level, depth + 1);
                continue;
            };
            if slice.len() >= effort.max_terms {
                return;
            }
            if slice.contains_key(&term) {
                continue;
            }
            let shape =
                if effort.is_logic && !self.is_logic(term) { Shape::Variable } else { self.shape(term) };
            slice.insert(term, shape);
            let node = self.terms.node(term);
            let below = match &shape {
                Shape::Variable => &[],
                Shape::Itself | Shape::Ieee => node.operands(),
                Shape::Defined(definition) => std::slice::from_ref(definition),
            };
            for &operand in below {
                if self.is_a_step(operand) { next.push_back(operand) } else { level.push_back(operand) }
            }
        }
    }

    fn is_logic(&self, term: Term) -> bool {
        let node = self.terms.node(term);
        matches!(node.operator, Operator::Const(_) | Operator::Ite | Operator::Eq)
            || (node.width == 1 && matches!(node.operator, Operator::Binary(_)))
    }

    fn is_a_step(&self, term: Term) -> bool {
        let node = self.terms.node(term);
        // Offsets and constant pieces cost the solver nothing, and addresses make no sense without them.
        let is_cheap = matches!(node.operator, Operator::Binary(BinaryOp::Add) | Operator::Concat)
            && node.operands().iter().any(|&operand| self.terms.is_constant(operand));
        // The normaliser takes other pieces of such a value straight from the whole.
        let is_piece = matches!(node.operator, Operator::Extract(_))
            && matches!(
                self.terms.node(node.operands()[0]).operator,
                Operator::Unknown(_) | Operator::Read(..)
            );
        matches!(node.operator, Operator::Read(..))
            || (!is_cheap && !is_piece && self.shared.borrow().contains(term))
    }

    fn shape(&self, term: Term) -> Shape {
        let node = self.terms.node(term);
        match (node.operator, node.operands()) {
            (Operator::Overflows(op, sign), &[a, b]) => {
                Shape::Defined(overflow_by_widening(self.terms, op, sign, a, b))
            }
            (Operator::Read(memory, _), &[provenance, address]) => {
                let len = (node.width - Terms::packed_width(0)) / 8;
                Shape::Defined(self.memories.unfold_read(memory, Pointer { provenance, address }, len))
            }
            (Operator::Veil | Operator::IsUndef, _) => Shape::Variable,
            _ => Shape::Itself,
        }
    }
}
