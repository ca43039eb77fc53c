//! One goal, as a tactic sees it. It chooses which instructions are *opened*, and shown as their operations. Whatever is
//! not opened is a variable, so every choice asks about more cases than there are.

use std::cell::Cell;

use rustc_hash::FxHashSet;
use smallvec::SmallVec;
use veriptx_ir::Inst;

use super::Context;
use super::claims::Lemma;
use super::expression::Expressions;
use super::goal::{Goal, Statement};
use super::lockstep::Side;
use crate::solver::{Premise, Proof};
use crate::term::{Term, Terms};

type Lemmas = SmallVec<[Lemma; 4]>;

pub trait Tactic {
    /// Makes attempts until one succeeds, or else says why none does.
    fn replace(&self, goal: &Obligation<'_>) -> Result<(), String>;
}

pub struct Obligation<'a> {
    context: &'a Context<'a>,
    goal: &'a Goal,
    /// Those that the proof has used, once there is one.
    lemmas: Cell<Option<Lemmas>>,
}

/// An instruction that could be opened next.
#[derive(Clone, Copy)]
pub struct Leaf {
    pub side: Side,
    pub inst: Inst,
    /// Each comes after its operands in this order.
    pub rank: Option<(u32, u32)>,
    /// Which of the two expressions reach it.
    pub by_new: bool,
    pub by_old: bool,
}

/// Whether facts and branches are among the premises. Each fact that a proof is given has to be proved in its turn.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Aid {
    Withheld,
    Given,
}

impl Context<'_> {
    pub(super) fn prove(&self, goal: &Goal, tactic: &dyn Tactic) -> Result<Lemmas, String> {
        let obligation = Obligation { context: self, goal, lemmas: Cell::new(None) };
        tactic.replace(&obligation)?;
        obligation.lemmas.take().ok_or_else(|| "no attempt succeeded".into())
    }
}

impl Obligation<'_> {
    /// Whether it is about one value, and not about two that are to agree.
    pub fn is_fact(&self) -> bool {
        matches!(self.goal.statement, Statement::Fact { .. })
    }

    /// `decide` is given each way in which the goal could be false, unless that is plainly absurd.
    pub fn attempt(
        &self,
        opened: &FxHashSet<(Side, Inst)>,
        mut decide: impl for<'g> FnMut(&[Premise<'g>], Aid) -> Option<Proof<'g>>,
    ) -> Result<(), Vec<Leaf>> {
        let (t, goal) = (&Terms::new(self.context.normalises), self.goal);
        let mut expressions = Expressions::new(self.context, t, goal.here, opened.clone());
        let faults = expressions.faults(goal);
        let leaf = |(&(side, inst), &(by_new, by_old)): (&(Side, Inst), &(bool, bool))| Leaf {
            side,
            inst,
            rank: self.context.lockstep.rank(side, inst),
            by_new,
            by_old,
        };
        let leaves = expressions.leaves.iter().map(leaf).collect();
        let Some(mut faults) = faults else { return Err(leaves) };
        faults.retain(|fault| !fault.contains(&Term::FALSE));
        let (given, unaided) = (expressions.given.clone(), expressions.lemmas.clone());
        let aid = if faults.is_empty() {
            Vec::new()
        } else {
            expressions.premises(goal.towards, goal.site, !self.is_fact())
        };
        let mut decide = |formulas: &[Term], aid| {
            decide(&Vec::from_iter(formulas.iter().map(|&it| Premise::new(t, it))), aid).is_some()
        };
        let mut needs_aid = false;
        for fault in faults {
            let full = [&fault[..], &expressions.given, &aid].concat();
            if !t.are_contradictory(&full) {
                if !aid.is_empty() && decide(&[&fault[..], &given].concat(), Aid::Withheld) {
                    continue;
                }
                if !decide(&full, Aid::Given) {
                    return Err(leaves);
                }
            }
            needs_aid = true;
        }
        self.lemmas.set(Some(if needs_aid { expressions.lemmas } else { unaided }));
        Ok(())
    }
}
