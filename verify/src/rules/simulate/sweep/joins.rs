//! Cuts where paths meet. With other edges, the target has other terms for the same path condition, and merges the
//! same memories in another way.

use rustc_hash::FxHashMap;
use veriptx_ir::Inst;
use veriptx_ir::semantics::Domain;

use super::Checker;
use crate::model::{Memory, MemoryNode};
use crate::rules::simulate::prover::Purpose;
use crate::symbolic::{Point, Site, State};
use crate::term::Term;

/// For each merge, the number of the memory that it gives, as a term.
pub(super) type Selectors = FxHashMap<Memory, Term>;

impl Checker<'_> {
    /// Takes over each part of the source's state at `site` that is proved to equal the target's.
    pub(super) fn rejoin(&mut self, site: Site, state: &mut State) {
        let Some(old) = self.trace.states.get(&site) else { return };
        let t = self.terms;
        if !self.is_valid(t.eq(old.at.reach, state.at.reach)) {
            return;
        }
        state.at.reach = old.at.reach;
        let are_equal = |this: &Self, a, b| this.is_valid(t.implies(old.at.reach, t.eq(a, b)));
        if are_equal(self, old.at.last, state.at.last) {
            state.at.last = old.at.last;
        }
        for partition in self.world.partitions.all() {
            let (old, mut new) = (old.cell(partition), state.cell(partition));
            if old == new {
                continue;
            }
            let [ours, theirs] = [old.memory, new.memory].map(|memory| self.selector(memory));
            if !(t.is_constant(ours) && t.is_constant(theirs)) && are_equal(self, ours, theirs) {
                new.memory = old.memory;
            }
            // A constant says that nothing ever dies.
            if !t.is_constant(new.life) && are_equal(self, old.life, new.life) {
                new.life = old.life;
            }
            if are_equal(self, old.span, new.span) {
                new.span = old.span;
            }
            *state.cell_mut(partition) = new;
        }
    }

    /// Adds to the target's path that the source comes to `inst` too, so that it need not be proved again. The runs that
    /// this leaves out are those in which the source has undefined behaviour before its next checkpoint.
    pub(super) fn narrow(&mut self, inst: Inst, at: &mut Point) {
        let (t, op) = (self.terms, &self.target.function[inst].op);
        let has_goals = op.access().is_some() || op.as_call().is_some() || op.successors().len() > 1;
        let Some(there) = self.trace.steps[inst].at.filter(|it| has_goals && it.reach != at.reach) else {
            return;
        };
        let implies = |a, b| t.clash(&[&[(b, false)], &t.consequences((a, true))[..]].concat());
        if !implies(at.reach, there.reach)
            && self.sought.insert([at.reach, there.reach])
            && self.prover.prove(*at, self.place, there.reach, Purpose::Local).is_ok()
        {
            let is_narrower =
                implies(there.reach, at.reach) || self.is_valid(t.implies(there.reach, at.reach));
            at.reach = if is_narrower { there.reach } else { t.and(at.reach, there.reach) };
        }
    }

    /// Whether `goal` holds with nothing assumed.
    fn is_valid(&self, goal: Term) -> bool {
        let anywhere = Point { reach: Term::TRUE, last: self.terms.int(32, 0) };
        self.prover.prove(anywhere, self.place, goal, Purpose::Paths).is_ok()
    }

    fn selector(&mut self, memory: Memory) -> Term {
        let MemoryNode::Merge { arms, .. } = self.world.memories.node(memory) else {
            return self.terms.int(32, memory.as_u32().into());
        };
        if let Some(&known) = self.selectors.get(&memory) {
            return known;
        }
        let mut select = |arm| stacker::maybe_grow(64 << 10, 1 << 20, || self.selector(arm));
        let arms: Vec<_> = arms.iter().map(|&(condition, arm)| (condition, select(arm))).collect();
        let selector = self.terms.cases(arms.into_iter());
        self.prover.share([selector]);
        self.selectors.insert(memory, selector);
        selector
    }
}
