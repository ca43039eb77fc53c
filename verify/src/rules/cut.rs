//! Chooses how much of a goal the solver sees: which instructions are opened, and which premises are given.
//!
//! Whatever is not opened is a variable, so every choice asks about more cases than there are. A small question is
//! quick, and is the same text wherever the same shape comes up again.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;
use veriptx_ir::Inst;
use veriptx_ir::semantics::overflow_by_widening;

use super::Proof;
use super::claims::Lemma;
use super::expression::{Expressions, Reached};
use super::goal::{Goal, Statement};
use super::lockstep::Side;
use crate::model::Name;
use crate::solver::{Answer, Limit, Shape};
use crate::term::{Operator, Term, Terms};

/// How many instructions are opened in search of the leaves that the two expressions share.
const MAX_SEARCH: usize = 96;
/// How often the leaves are opened after a failure.
const MAX_DEPTH: usize = 8;
/// No more is opened once this much is.
const MAX_OPENED: usize = 160;

type Opened = FxHashSet<(Side, Inst)>;
type Lemmas = SmallVec<[Lemma; 4]>;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Effort {
    /// The normaliser alone.
    None,
    Brief,
    Full,
}

/// Why one attempt failed, and where it stopped.
struct Miss {
    limit: Option<Limit>,
    leaves: Vec<((Side, Inst), Reached)>,
}

impl Proof<'_> {
    /// Gives the lemmas that the proof used, or else why there is none.
    pub(super) fn prove(&self, goal: &Goal) -> Result<Lemmas, String> {
        let mut opened = Opened::default();
        if !matches!(goal.statement, Statement::Fact { .. }) {
            for _ in 0..MAX_SEARCH {
                match self.attempt(goal, &opened, Effort::None) {
                    Ok(lemmas) => return Ok(lemmas),
                    Err(miss) => match self.towards_shared(&miss) {
                        Some(next) => _ = opened.insert(next),
                        None => break,
                    },
                }
            }
        }
        let (mut undecided, mut limit) = (Vec::new(), None);
        for _ in 0..MAX_DEPTH {
            let Miss { limit: reached, leaves } = match self.attempt(goal, &opened, Effort::Brief) {
                Ok(lemmas) => return Ok(lemmas),
                Err(miss) => miss,
            };
            undecided.extend(reached.map(|_| opened.clone()));
            if leaves.is_empty() || opened.len() > MAX_OPENED || reached.is_some() {
                break;
            }
            // What only one side uses is the likeliest to matter.
            let is_lone = |it: &&(_, Reached)| it.1.by_new != it.1.by_old;
            let has_lone = leaves.iter().any(|it| is_lone(&it)) && opened.len() < 2;
            opened.extend(leaves.iter().filter(|it| !has_lone || is_lone(it)).map(|it| it.0));
        }
        for opened in undecided {
            match self.attempt(goal, &opened, Effort::Full) {
                Ok(lemmas) => return Ok(lemmas),
                Err(miss) => limit = miss.limit,
            }
        }
        Err(limit.map_or("the solver has values for which it fails".into(), |it| it.to_string()))
    }

    /// The latest leaf that only one side reaches, while the new expression has a leaf that the old one lacks.
    fn towards_shared(&self, miss: &Miss) -> Option<(Side, Inst)> {
        let rank = |&(side, inst): &(Side, Inst)| self.lockstep.rank(side, inst);
        let lone = miss.leaves.iter().filter(|it| it.1.by_new != it.1.by_old);
        miss.leaves.iter().any(|it| !it.1.by_old).then(|| lone.map(|it| it.0).max_by_key(rank))?
    }

    fn attempt(&self, goal: &Goal, opened: &Opened, effort: Effort) -> Result<Lemmas, Miss> {
        let t = &Terms::new(self.solver.options().normalise);
        let mut expressions = Expressions::new(self, t, goal.here, opened.clone());
        let faults = expressions.faults(goal);
        let mut miss =
            Miss { limit: None, leaves: expressions.leaves.iter().map(|(&it, &by)| (it, by)).collect() };
        let Some(mut faults) = faults else { return Err(miss) };
        faults.retain(|fault| !fault.contains(&Term::FALSE));
        if faults.is_empty() {
            return Ok(expressions.lemmas);
        }
        let (given, unaided) = (expressions.given.clone(), expressions.lemmas.clone());
        let has_own_fact = !matches!(goal.statement, Statement::Fact { .. });
        let premises = expressions.premises(goal.towards, goal.site, has_own_fact);
        let mut needs_premises = false;
        for fault in faults {
            let [bare, full] =
                [&given, &[&expressions.given[..], &premises].concat()].map(|it| [&fault[..], it].concat());
            let is_proved = t.are_contradictory(&full) || {
                let wraps = (0..t.count()).any(|it| {
                    matches!(t.node(cranelift_entity::EntityRef::new(it)).operator, Operator::Overflows(..))
                });
                let mut ask = |formulas: &[Term], knows_overflow| {
                    let answer = self.ask(t, formulas, knows_overflow, effort);
                    miss.limit = if let Answer::Undecided(limit) = answer { Some(limit) } else { miss.limit };
                    answer == Answer::Unsatisfiable
                };
                if effort == Effort::Brief && has_own_fact && !premises.is_empty() && ask(&bare, false) {
                    continue;
                }
                effort > Effort::None && (ask(&full, false) || (wraps && ask(&full, true)))
            };
            if !is_proved {
                return Err(miss);
            }
            needs_premises = true;
        }
        Ok(if needs_premises { expressions.lemmas } else { unaided })
    }

    /// Whether an operation overflows is a variable, unless `knows_overflow`: a product of twice the width is dear.
    fn ask(&self, t: &Terms, formulas: &[Term], knows_overflow: bool, effort: Effort) -> Answer {
        let shape = |term| match (t.node(term).operator, t.node(term).operands()) {
            (Operator::Overflows(op, sign), &[a, b]) if knows_overflow => {
                Shape::Defined(overflow_by_widening(t, op, sign, a, b))
            }
            (Operator::Overflows(..), _) => Shape::Variable,
            (Operator::Apply(_), _) if matches!(t.name(term), Some(Name::Float(_))) => Shape::Ieee,
            _ => Shape::Itself,
        };
        match effort {
            Effort::Full => self.solver.decide(t, formulas, shape, true),
            _ => self.solver.decide_briefly(t, formulas, shape),
        }
    }
}
