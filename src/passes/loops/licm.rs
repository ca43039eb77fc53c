//! Loop-invariant code motion: hoisting, sinking, and promotion of a location to a register.

use cranelift_entity::{EntitySet, SecondaryMap};
use veriptx_ir::analysis::Loop;
use veriptx_ir::intrinsics::Kind;
use veriptx_ir::{Block, Function, Inst, Op, Value};
use veriptx_verify::Rule;

use super::promotion;
use crate::analysis::alias::Clobbers;
use crate::analysis::cost;
use crate::analysis::uses::Users;
use crate::passes::graph::last_of;
use crate::passes::{Context, Pass};
use crate::rewrite::Proposal;

pub struct Licm;

/// One loop, as code moves out of it.
pub(super) struct Motion<'a> {
    pub context: Context<'a>,
    /// Its function is as it was before anything moved.
    pub clobbers: Clobbers<'a>,
    pub it: &'a Loop<'a>,
    pub preheader: Block,
    pub parents: &'a mut SecondaryMap<Inst, Option<Block>>,
    /// What a run-time test has shown to share no byte.
    pub tested: &'a [(Inst, Inst)],
    /// The instructions that the first iteration runs before it can leave, or come to an event or an inner loop.
    pub sure: EntitySet<Inst>,
    /// Those that touch memory or are events.
    pub accesses: Vec<Inst>,
    /// All that it had before anything moved.
    members: EntitySet<Inst>,
}

impl<'a> Motion<'a> {
    pub fn new(
        context: Context<'a>,
        clobbers: Clobbers<'a>,
        function: &Function,
        it: &'a Loop<'a>,
        parents: &'a mut SecondaryMap<Inst, Option<Block>>,
    ) -> Option<Self> {
        let (flow, footprint) = (it.flow, |inst| clobbers.aliasing.footprint(inst));
        let ends: Vec<Block> =
            it.blocks.iter().copied().filter(|&block| it.leaves_at(block)).chain(it.latches()).collect();
        let (mut sure, mut quiet) = (EntitySet::new(), EntitySet::new());
        for &block in it.blocks.iter().filter(|&&block| flow.cycles.innermost(block) == Some(it.cycle)) {
            if block == it.header || flow.cfg.predecessors(block).iter().all(|&from| quiet.contains(from)) {
                // An object that dies or is born in the loop is not sure to be there before it.
                let marks_life = |inst: Inst| {
                    matches!(function[inst].op.intrinsic(), Some(Kind::LifetimeStart | Kind::LifetimeEnd))
                };
                let insts = &function[block].insts;
                let count =
                    insts.iter().take_while(|&&inst| !footprint(inst).is_event && !marks_life(inst)).count();
                quiet.extend((count == insts.len()).then_some(block));
                if ends.iter().all(|&end| flow.dominators.dominates(block, end)) {
                    sure.extend(insts[..count].iter().copied());
                }
            }
        }
        let mut members = EntitySet::new();
        members.extend(it.insts(clobbers.function));
        let accesses = it.insts(function).filter(|&inst| footprint(inst).matters()).collect();
        Some(Self {
            context,
            clobbers,
            it,
            preheader: it.preheader()?,
            parents,
            tested: &[],
            sure,
            accesses,
            members,
        })
    }

    pub fn is_fixed(&self, value: Value) -> bool {
        value.as_inst().and_then(|inst| self.parents[inst]).is_none_or(|block| !self.it.contains(block))
    }

    pub fn is_tested(&self, a: Inst, b: Inst) -> bool {
        self.tested.contains(&(a, b)) || self.tested.contains(&(b, a))
    }

    /// The instructions of the loop that may change what the plain access `inst` touches.
    pub fn clobbers_of(&self, inst: Inst) -> impl Iterator<Item = Inst> {
        self.accesses.iter().copied().filter(move |&other| {
            !self.is_tested(inst, other)
                && !self.clobbers.always_misses(other, inst, |value| self.was_fixed(value))
        })
    }

    /// Whether the validator sees `value` outside the loop, in the source.
    fn was_fixed(&self, value: Value) -> bool {
        value.as_inst().is_none_or(|inst| !self.members.contains(inst))
    }

    /// The rule under which `inst`, whose operands are all outside the loop, goes there too. Else why it stays.
    fn may_hoist(&self, function: &Function, inst: Inst) -> Result<&'static str, Option<String>> {
        let stays = |why: String| Err(Some(format!("in its loop: {why}")));
        match function[inst].op {
            _ if cost::is_speculatable(function, inst) => Ok("hoisted"),
            Op::Load { access, .. } if access.is_plain() => match self.clobbers_of(inst).next() {
                Some(write) => {
                    stays(format!("{} may change what it reads", self.context.place_of(function, write)))
                }
                None if self.sure.contains(inst) => Ok("hoisted-load"),
                None => stays("the first iteration is not sure to read it".into()),
            },
            _ if !cost::is_pure(function, inst) => Err(None),
            _ if self.sure.contains(inst) => Ok("hoisted"),
            _ => stays("it may be undefined where the loop does not run it".into()),
        }
    }

    pub fn hoist(&mut self, function: &mut Function, proposal: &mut Proposal) {
        for &block in &self.it.blocks {
            let mut moved = Vec::new();
            for &inst in &function[block].insts {
                if function[inst].op.operands().into_iter().all(|&operand| self.is_fixed(operand)) {
                    match self.may_hoist(function, inst) {
                        Ok(rule) if proposal.may(self.context, rule, inst) => {
                            self.parents[inst] = Some(self.preheader);
                            moved.push(inst);
                        }
                        Err(Some(why)) => proposal.keep(self.context, inst, || why),
                        _ => {}
                    }
                }
            }
            function[block].insts.retain(|&inst| self.parents[inst] == Some(block));
            let end = function[self.preheader].insts.len() - 1;
            function[self.preheader].insts.splice(end..end, moved);
        }
    }

    /// Moves what only the code after the loop uses to its one exit.
    fn sink(&mut self, function: &mut Function, users: &Users, proposal: &mut Proposal) {
        let (it, exits) = (self.it, self.it.exits());
        let Some(&exit) = exits.first().filter(|&&exit| exits.len() == 1 && it.owns_exit(exit)) else {
            return;
        };
        for &block in it.blocks.iter().rev().filter(|&&block| it.flow.dominators.dominates(block, exit)) {
            for inst in function[block].insts.clone().into_iter().rev() {
                let is_after = |&user: &Inst| {
                    !matches!(function[user].op, Op::Phi { .. })
                        && self.parents[user].is_some_and(|it| self.it.flow.dominators.dominates(exit, it))
                };
                let is_needless = !users.of(inst).is_empty() && users.of(inst).iter().all(is_after);
                if is_needless
                    && cost::is_pure(function, inst)
                    && cost::is_speculatable(function, inst)
                    && proposal.may(self.context, "sunk", inst)
                {
                    self.parents[inst] = Some(exit);
                    let start = function.phis(exit).count();
                    function[exit].insts.insert(start, inst);
                }
            }
            function[block].insts.retain(|&inst| self.parents[inst] == Some(block));
        }
    }
}

impl Pass for Licm {
    fn name(&self) -> &'static str {
        "licm"
    }

    fn propose(&self, context: Context<'_>, function: &mut Function) -> Proposal {
        let (mut proposal, flow) = (Proposal::by_rule(Rule::Replace), context.flow(function));
        if flow.cycles.is_empty() {
            return proposal;
        }
        let (source, users, mut parents) =
            (function.clone(), Users::new(function, &flow.cfg), function.parents());
        Clobbers::with(context.module, context.effects, &source, &flow.cfg, |clobbers| {
            for it in flow.loops() {
                match Motion::new(context, clobbers, function, &it, &mut parents) {
                    Some(mut motion) => {
                        motion.hoist(function, &mut proposal);
                        motion.sink(function, &users, &mut proposal);
                    }
                    None => proposal.keep(context, last_of(function, it.header), || {
                        "its loop as it is: there is no preheader".into()
                    }),
                }
            }
            // Promotion needs invariants, and those are easier to find in a round of its own.
            for it in flow.loops() {
                if proposal.made.is_empty()
                    && let Some(motion) = Motion::new(context, clobbers, function, &it, &mut parents)
                {
                    proposal.hints.by_rule(Rule::Simulate);
                    promotion::promote(&motion, function, &mut proposal);
                }
            }
        });
        proposal
    }

    fn rules(&self) -> Vec<&'static str> {
        vec!["hoisted", "hoisted-load", "sunk", "promoted"]
    }

    fn rounds(&self) -> usize {
        16
    }
}
