//! Matches each step of the target with one of the source.
//!
//! Writes, events and the heads of loops are *ordered*: each side carries the number of the last one that it passed,
//! and the two must come to each with the same number. So both do the same to memory, in the same order, and a read
//! of the target gets what the source's read of those bytes gets. Where the source's value is poison or `undef`, it is
//! taken to be the target's, which only makes the source more defined.

mod accesses;
mod claims;
mod loops;
mod translate;
mod writes;

use std::cell::RefCell;
use std::collections::{BTreeSet, VecDeque};
use std::fmt::Display;

use rustc_hash::{FxHashMap, FxHashSet};
use veriptx_ir::semantics::Domain;
use veriptx_ir::{AddrSpace, OrderedMap, OrderedSet};

pub use self::claims::{Accepts, Bond, Claims, Equality, Partner, Piece};
use self::loops::Partnership;
use self::translate::Translator;
use self::writes::Unfinished;
use super::Tactic;
use super::atomics::is_as_strong;
use super::data::{Data, Lane};
use super::knowledge::Knowledge;
use super::prover::Prover;
use super::trace::{Action, Event, Restatement, Trace, Traced, World};
use crate::Failure;
use crate::solver::Doubt;
use crate::symbolic::Point;
use crate::term::{Term, Terms};
use crate::verdict::Outcome;

/// How many of the source's branches at one point, or of its terms for one point, the target's is compared with.
const MAX_BRANCHES: usize = 3;

/// What the source does under one path condition.
#[derive(Default)]
struct Path<'a> {
    /// Those that are not matched yet, in order.
    ordered: VecDeque<&'a Traced>,
    branches: Vec<&'a Traced>,
    lasts: OrderedSet<Term>,
}

struct Matcher<'a, 'c> {
    t: &'a Terms,
    world: World<'a>,
    source: &'a Trace,
    target: &'a Trace,
    prover: &'a Prover<'a>,
    translator: Translator<'a, 'c>,
    claims: &'a RefCell<Box<dyn Claims + 'c>>,
    paths: OrderedMap<Term, Path<'a>>,
    /// The ordered step that the source takes at each point.
    ordered: FxHashMap<Point, &'a Traced>,
    /// The steps of the source that may not return, and are not matched yet.
    awaited: BTreeSet<usize>,
    /// The points of the target, in the source's terms.
    points: FxHashMap<Point, Point>,
    conditions: FxHashSet<Term>,
    /// Where the back edges of each loop of the source meet.
    latches: FxHashMap<usize, Point>,
    unfinished: Option<Unfinished<'a>>,
    /// For each loop of the target.
    partners: FxHashMap<usize, Partnership>,
    /// The pointers into a space that the source's loops carry, whose registers may hold anything in place of poison.
    strays: Vec<(AddrSpace, Term)>,
    /// The line of PTX in hand.
    line: u32,
}

/// What a failure says is not proved.
type Goal<'g> = &'g dyn Display;

/// An event of the target, and how it must stand to one of the source.
struct Likeness<'g> {
    name: &'g str,
    relation: &'g str,
    line: u32,
}

impl Display for Likeness<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "the `{}` {} line {} of the IR", self.name, self.relation, self.line)
    }
}

pub(super) fn prove(world: World<'_>, traces: [&Trace; 2], tactic: &dyn Tactic) -> Outcome {
    let (t, [source, target], claims) = (world.terms, traces, &RefCell::new(tactic.claims(world, &traces)));
    // The facts were computed from the restated operands, so a wrong one could make them contradictory.
    let [prover, without_facts] = [&source.facts[..], &[]].map(|facts| Prover::new(t, tactic, facts));
    let prover = if world.is_described() { prover } else { prover.with(Knowledge::new(t, source)) };
    for &Restatement { old, new, line } in &source.restatements {
        without_facts.distributes(old.bits, new, old.poison).map_err(|_| {
            Failure::unknown(format!(
                "it is not proved that line {line} of the IR has the certificate's operands"
            ))
        })?;
    }
    let (paths, ordered, awaited, points, conditions, latches, unfinished, partners, strays, line) =
        Default::default();
    let translator = Translator::new(world, &prover, claims, traces);
    let mut matcher = Matcher {
        t,
        world,
        source,
        target,
        prover: &prover,
        translator,
        claims,
        paths,
        ordered,
        awaited,
        points,
        conditions,
        latches,
        unfinished,
        partners,
        strays,
        line,
    };
    source.steps.iter().for_each(|step| matcher.index(step));
    for &(at, _) in &source.facts {
        matcher.paths.entry(at.reach).or_default().lasts.insert(at.last);
    }
    target.steps.iter().try_for_each(|step| matcher.step(step))?;
    matcher.casts_no_stray()
}

impl<'a, 'c> Matcher<'a, 'c> {
    fn index(&mut self, step: &'a Traced) {
        self.awaited.extend((step.may_not_return() && step.at.reach != Term::FALSE).then_some(step.index));
        let path = self.paths.entry(step.at.reach).or_default();
        path.lasts.insert(step.at.last);
        match (&step.action, step.number) {
            (_, Some(_)) => {
                path.ordered.push_back(step);
                self.ordered.insert(step.at, step);
            }
            (&Action::Repeat(index), _) => _ = self.latches.insert(index, step.at),
            (Action::Branch { condition, .. }, _) => {
                path.branches.push(step);
                self.conditions.extend([condition.bits, self.t.not(condition.bits)]);
            }
            _ => {}
        }
    }

    fn failure(&self, what: Goal<'_>, doubt: Doubt) -> Failure {
        let why = doubt.map_or(String::new(), |limit| format!(": {limit}"));
        Failure::unknown(format!("on line {} of the PTX, it is not proved that {what}{why}", self.line))
    }

    fn demand(&self, holds: bool, what: Goal<'_>) -> Outcome {
        if holds { Ok(()) } else { Err(self.failure(what, None)) }
    }

    /// Proves that the target's `new`, which is translated already, may stand for `old`.
    fn refines(&self, at: Point, old: Lane, new: Term, what: Goal<'_>) -> Outcome {
        self.prover.equal(at, old.bits, new, old.excuse(self.t)).map_err(|doubt| self.failure(what, doubt))
    }

    /// The same for each bit that the source says something of.
    fn refines_all(&mut self, at: Point, old: &Data, new: &Data, what: Goal<'_>) -> Outcome {
        self.demand(old.width == new.width, what)?;
        let extension = old.extension;
        old.pieces().try_for_each(|(start, old)| {
            let low = self.translator.translate(new.lane(self.t, start, self.t.width(old.bits)).bits);
            self.refines(at, old, low, what)?;
            extension.map_or(Ok(()), |sign| {
                let whole = self.translator.translate(new.lane(self.t, 0, new.width as u32).bits);
                self.refines(at, Lane::of(self.t.resize(sign, low, new.width as u32)), whole, what)
            })
        })
    }

    /// Binds the target's unknowns in `new` to the same bits of `old`.
    fn receive(&mut self, old: &Data, new: &Data) {
        for (start, Lane { bits, .. }) in new.pieces() {
            self.translator.bind(bits, old.lane(self.t, start, self.t.width(bits)).bits);
        }
    }

    /// `at` in the source's terms, and if possible as a point of the source.
    fn locate(&mut self, at: Point) -> Point {
        if let Some(&known) = self.points.get(&at) {
            return known;
        }
        let (mut reach, mut last) = (self.translator.translate(at.reach), self.translator.translate(at.last));
        if reach != Term::FALSE && !self.paths.contains_key(&reach) {
            let own = reach;
            self.claims.borrow_mut().path(own, &mut |other| {
                let is_same = self.t.width(other) == 1 && self.prover.are_equal(other, own);
                reach = if is_same { other } else { reach };
                is_same
            });
            self.translator.bind(at.reach, reach);
        }
        if let Some(path) = self.paths.get(&reach) {
            self.claims.borrow_mut().reached(reach);
            if !path.lasts.contains(&last) && !self.t.is_constant(last) {
                let is_same = |&&other: &&Term| {
                    self.prover.equal(Point { reach, last }, other, last, Term::FALSE).is_ok()
                };
                let mut joins =
                    path.lasts.iter().filter(|&&other| !self.t.is_constant(other)).take(MAX_BRANCHES);
                last = joins.find(is_same).copied().unwrap_or(last);
            }
        }
        self.points.insert(at, Point { reach, last });
        Point { reach, last }
    }

    /// Proves that the source's path condition `reach` holds whenever the target is at `here`.
    fn is_on(&self, here: Point, reach: Term) -> Result<(), Doubt> {
        self.prover.holds(here, if here.reach == reach { Term::TRUE } else { reach }, Term::FALSE)
    }

    /// Proves that the source is at `there` whenever the target is at `here`.
    fn is_with(&self, here: Point, there: Point, what: Goal<'_>) -> Outcome {
        let outcome = self.is_on(here, there.reach);
        let outcome = outcome.and_then(|()| self.prover.equal(here, there.last, here.last, Term::FALSE));
        outcome.map_err(|doubt| self.failure(what, doubt))
    }

    /// The ordered step that the source is about to take.
    fn next_ordered(&mut self, at: Point) -> Outcome<&'a Traced> {
        let what = &"the IR does anything here";
        let is_due = |path: &Path<'_>| path.ordered.front().is_some_and(|next| next.at.last == at.last);
        let mut path = self.paths.get_index_of(&at.reach).filter(|&it| !self.paths[it].ordered.is_empty());
        if path.is_none() {
            // One condition may have several terms.
            let mut due = self.paths.values().enumerate().filter(|it| is_due(it.1)).take(MAX_BRANCHES);
            path = due.find(|it| self.is_with(at, it.1.ordered[0].at, what).is_ok()).map(|it| it.0);
        }
        let next = path.and_then(|path| self.paths[path].ordered.pop_front());
        let next = next.ok_or_else(|| self.failure(what, None))?;
        self.is_with(
            at,
            next.at,
            &format_args!("all that comes before line {} of the IR has been done", next.line),
        )?;
        self.awaited.remove(&next.index);
        Ok(next)
    }

    fn step(&mut self, step: &'a Traced) -> Outcome {
        self.line = step.line;
        if self.unfinished.is_none() {
            self.translator.passed = self.awaited.first().copied().unwrap_or(usize::MAX);
        }
        if let Action::Branch { condition, taken } = step.action {
            let meaning = self.branch(step.at, condition.bits);
            self.translator.bind(taken, meaning);
            return Ok(());
        }
        let at = self.locate(step.at);
        let unreached = |this: &Self| this.prover.holds(at, Term::FALSE, Term::FALSE).is_ok();
        let last = match self.act(at, step) {
            Ok(last) => last,
            // What the target does is its own affair where the source is undefined.
            Err(_) if unreached(self) => at.last,
            Err(failure) => return Err(failure),
        };
        step.number.into_iter().for_each(|number| self.translator.bind(number, last));
        Ok(())
    }

    /// Gives the `last` of what follows.
    fn act(&mut self, at: Point, step: &'a Traced) -> Outcome<Term> {
        match &step.action {
            _ if at.reach == Term::FALSE || self.source.dead_ends.contains(&at) => {}
            Action::Access(access) => return self.access(at, step, access),
            Action::Require(condition) => {
                let (condition, what) =
                    (self.translator.translate(*condition), &"the instruction is defined");
                self.prover.holds(at, condition, Term::FALSE).map_err(|doubt| self.failure(what, doubt))?
            }
            _ if self.unfinished.is_some() => self.is_complete_unless(false)?,
            Action::Event(event) => return self.event(at, step, event),
            Action::Enter(index) => return self.enter(at, step, *index),
            Action::Repeat(index) => self.repeat(at, *index)?,
            Action::Return(result) => {
                let Some(Traced { at: there, action: Action::Return(old), .. }) = self.source.steps.last()
                else {
                    return Err(self.failure(&"the IR returns", None));
                };
                self.is_with(at, *there, &"the IR returns after doing the same")?;
                self.refines_all(at, old, result, &"the same value is returned")?
            }
            Action::Branch { .. } => {}
        }
        Ok(at.last)
    }

    /// What a branch of the target may be taken to test.
    fn branch(&mut self, at: Point, condition: Term) -> Term {
        let (t, condition) = (self.t, self.translator.translate(condition));
        if self.conditions.contains(&condition) || t.is_constant(condition) {
            return condition;
        }
        let at = self.locate(at);
        let branches = self.paths.get(&at.reach).into_iter().flat_map(|path| &path.branches);
        let tests = branches.filter(|step| step.at == at).filter_map(|step| match step.action {
            Action::Branch { condition: old, .. } => Some([old, Lane { bits: t.not(old.bits), ..old }]),
            _ => None,
        });
        let likely = tests.flatten().filter(|&old| self.claims.borrow_mut().may_be(old, condition));
        // The source is at its branch too, so if that is on poison it is undefined already.
        let is_it = |old: &Lane| self.prover.equal(at, old.bits, condition, old.excuse(t)).is_ok();
        likely.take(2 * MAX_BRANCHES).find(is_it).map_or(condition, |it| it.bits)
    }

    /// Whether two steps are in loops that run together. With one partner each, the same threads then meet at them.
    fn is_in_same_loop(&self, old: &Traced, new: &Traced) -> bool {
        new.within.map(|index| self.partners.get(&index).map(|it| it.partner)) == old.within.map(Some)
    }

    fn event(&mut self, at: Point, step: &Traced, new: &Event) -> Outcome<Term> {
        // A fence before an atomic access only makes its ordering stronger.
        let is_atomic =
            |it: &&Traced| matches!(&it.action, Action::Event(old) if old.name.starts_with("atomic "));
        if new.name == "fence" && new.atomicity.is_some() && self.ordered.get(&at).is_some_and(is_atomic) {
            return Ok(at.last);
        }
        let partner = self.next_ordered(at)?;
        let (Action::Event(old), Some(number)) = (&partner.action, partner.number) else {
            return Err(
                self.failure(&format_args!("line {} of the IR is a `{}`", partner.line, new.name), None)
            );
        };
        let what = |relation| Likeness { name: &new.name, relation, line: partner.line };
        let shape =
            |it: &Event| (it.place.is_some(), it.atomicity.is_some(), it.operands.len(), it.reply.width);
        self.demand(old.name == new.name && shape(old) == shape(new), &what("is the operation on"))?;
        self.demand(self.is_in_same_loop(partner, step), &what("is in the same loops as"))?;
        self.demand(
            new.passing.is_empty() || new.passing == old.passing,
            &what("passes its arguments as does"),
        )?;
        let is_strong = new.atomicity.zip(old.atomicity).is_none_or(|(new, old)| is_as_strong(new, old));
        self.demand(is_strong, &what("has the ordering and the scope of"))?;
        if let Some((old, new)) = old.place.zip(new.place) {
            let address = self.translator.translate(new.address.bits);
            self.refines(at, old.address, address, &what("has the address of"))?;
            self.may_access(at, old, new, 0)?;
        }
        for (old, new) in old.operands.iter().zip(&new.operands) {
            self.refines_all(at, old, new, &what("has the operands of"))?;
        }
        self.receive(&old.reply, &new.reply);
        Ok(number)
    }
}
