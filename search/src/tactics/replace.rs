//! Chooses how much of a goal of the `replace` rule the solver sees.
//!
//! A small question is quick, and is the same text wherever the same shape comes up again.

use cranelift_entity::EntityRef;
use rustc_hash::FxHashSet;
use veriptx_ir::Inst;
use veriptx_verify::rules::replace::{Aid, Leaf, Obligation, Side, Tactic};
use veriptx_verify::solver::{Doubt, Premise, Proof, Shape};
use veriptx_verify::term::{Name, Operator, Term};

use super::Tactics;

/// How many instructions are opened in search of the leaves that the two expressions share.
const MAX_SEARCH: usize = 96;
/// How often the leaves are opened after a failure.
const MAX_DEPTH: usize = 8;
/// No more is opened once this much is.
const MAX_OPENED: usize = 160;

type Opened = FxHashSet<(Side, Inst)>;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Effort {
    Brief,
    Full,
}

fn is_lone(leaf: &&Leaf) -> bool {
    leaf.by_new != leaf.by_old
}

/// The latest leaf that only one side reaches, while the new expression has a leaf that the old one lacks.
fn towards_shared(leaves: &[Leaf]) -> Option<&Leaf> {
    leaves.iter().any(|it| !it.by_old).then(|| leaves.iter().filter(is_lone).max_by_key(|it| it.rank))?
}

impl Tactic for Tactics<'_> {
    fn replace(&self, goal: &Obligation<'_>) -> Result<(), String> {
        let mut opened = Opened::default();
        for _ in 0..if goal.is_fact() { 0 } else { MAX_SEARCH } {
            let Err(leaves) = goal.attempt(&opened, |_, _| None) else { return Ok(()) };
            let Some(next) = towards_shared(&leaves) else { break };
            opened.insert((next.side, next.inst));
        }
        let mut doubt = None;
        for _ in 0..MAX_DEPTH {
            let Err(leaves) = self.attempt(goal, &opened, Effort::Brief, &mut doubt) else { return Ok(()) };
            if leaves.is_empty() || opened.len() > MAX_OPENED || doubt.is_some() {
                break;
            }
            // What only one side uses is the likeliest to matter.
            let has_lone = leaves.iter().any(|it| is_lone(&it)) && opened.len() < 2;
            opened.extend(leaves.iter().filter(|it| !has_lone || is_lone(it)).map(|it| (it.side, it.inst)));
        }
        if doubt.take().is_some() && self.attempt(goal, &opened, Effort::Full, &mut doubt).is_ok() {
            return Ok(());
        }
        Err(doubt.map_or("the solver has values for which it fails".into(), |it| it.to_string()))
    }
}

impl Tactics<'_> {
    /// Leaves in `doubt` the last limit that was reached.
    fn attempt(
        &self,
        goal: &Obligation<'_>,
        opened: &Opened,
        effort: Effort,
        doubt: &mut Doubt,
    ) -> Result<(), Vec<Leaf>> {
        goal.attempt(opened, |premises, aid| {
            let t = premises[0].terms();
            let wraps =
                (0..t.count()).any(|it| matches!(t.node(Term::new(it)).operator, Operator::Overflows(..)));
            let mut ask = |knows_overflow| {
                self.ask(premises, knows_overflow, effort).map_err(|it| *doubt = it.or(*doubt)).ok()
            };
            match aid {
                Aid::Withheld => (effort == Effort::Brief && !goal.is_fact()).then(|| ask(false))?,
                Aid::Given => ask(false).or_else(|| wraps.then(|| ask(true))?),
            }
        })
    }

    /// Whether an operation overflows is a variable, unless `knows_overflow`: a product of twice the width is dear.
    fn ask<'g>(
        &self,
        premises: &[Premise<'g>],
        knows_overflow: bool,
        effort: Effort,
    ) -> Result<Proof<'g>, Doubt> {
        let t = premises[0].terms();
        let shape = |term| match t.node(term).operator {
            Operator::Overflows(..) if knows_overflow => Shape::Defined,
            Operator::Overflows(..) => Shape::Variable,
            Operator::Apply(_) if matches!(t.name(term), Some(Name::Float(_))) => Shape::Ieee,
            _ => Shape::Itself,
        };
        // A wide divider takes z3 long to give up on, and the integers often settle it at once.
        let divides_widely = |term: Term| match (t.node(term).operator, t.node(term).operands()) {
            (Operator::Binary(op), &[_, divisor]) => {
                op.is_division() && t.node(term).width > 32 && !t.is_constant(divisor)
            }
            _ => false,
        };
        if effort == Effort::Brief
            && (0..t.count()).map(Term::new).any(divides_widely)
            && let outcome @ (Ok(_) | Err(None)) = self.solver.decide_division(premises, shape)
        {
            return outcome;
        }
        match effort {
            Effort::Full => self.solver.decide(premises, shape, true),
            Effort::Brief => self.solver.decide_briefly(premises, shape),
        }
    }
}
