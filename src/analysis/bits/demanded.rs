//! Demanded bits of every value in a function: the least fixed point, from effects and terminators backward.

use std::collections::BTreeSet;

use cranelift_entity::SecondaryMap;
use veriptx_ir::analysis::Cfg;
use veriptx_ir::{Bits, Function, Inst, Module, Value};

use super::lanes::{Flow, each_lane, lane_of_each, regroup};
use super::{Known, KnownBits, LaneOp, Lanes};
use crate::analysis::promises::has_promise;
use crate::analysis::uses::reachable_insts;

#[derive(Clone, Default)]
struct State {
    /// It has an effect, or something live needs some of it.
    is_live: bool,
    masks: Lanes<Bits>,
    visits: usize,
}

pub struct DemandedBits<'f> {
    module: &'f Module,
    function: &'f Function,
    known: &'f KnownBits<'f>,
    states: SecondaryMap<Inst, State>,
}

impl<'f> DemandedBits<'f> {
    /// An instruction that has been visited `max_visits` times, and needs another, has all its bits demanded.
    pub fn new(
        module: &'f Module,
        function: &'f Function,
        cfg: &Cfg,
        known: &'f KnownBits<'f>,
        has_effect: impl Fn(Inst) -> bool,
        max_visits: usize,
    ) -> Self {
        let mut this = Self { module, function, known, states: SecondaryMap::new() };
        let order: Vec<Inst> = reachable_insts(function, cfg).collect();
        let mut places = SecondaryMap::new();
        for (place, &inst) in order.iter().enumerate() {
            places[inst] = Some(place);
            let masks = each_lane(&function[inst].ty, Bits::zero);
            this.states[inst] = State { is_live: has_effect(inst), masks, visits: 0 };
        }

        // Whole sweeps from the end up, so that a value hears from all its users before it is visited.
        let mut pending: BTreeSet<usize> =
            (0..order.len()).filter(|&place| this.is_live(order[place])).collect();
        let mut cursor = order.len();
        while let Some(&place) = pending.range(..cursor).next_back().or(pending.last()) {
            pending.remove(&place);
            cursor = place;
            let inst = order[place];
            let state = &mut this.states[inst];
            if state.visits >= max_visits {
                state.masks = each_lane(&function[inst].ty, Bits::ones);
            }
            state.visits += 1;
            for (operand, masks) in function[inst].op.operands().into_iter().zip(this.of_operands(inst)) {
                let Some((operand, place)) = operand.as_inst().and_then(|inst| Some((inst, places[inst]?)))
                else {
                    continue;
                };
                if this.states[operand].add(&masks) {
                    pending.insert(place);
                }
            }
        }
        this
    }

    pub fn is_live(&self, inst: Inst) -> bool {
        self.states[inst].is_live
    }

    /// The demanded bits of each lane.
    pub fn of(&self, inst: Inst) -> &[Bits] {
        &self.states[inst].masks
    }

    /// Whether `inst` has bits that may change unnoticed.
    pub fn has_slack(&self, inst: Inst) -> bool {
        !self.of(inst).iter().all(Bits::is_ones)
    }

    /// What a live instruction demands of each of its operands.
    pub fn of_operands(&self, inst: Inst) -> Vec<Lanes<Bits>> {
        let (operands, wanted) = (self.function[inst].op.operands(), self.of(inst));
        let each = |mask: fn(u32) -> Bits| -> Vec<_> {
            operands.iter().map(|&&operand| each_lane(self.function.type_of(operand), mask)).collect()
        };
        match Flow::of(self.function, inst) {
            Flow::Lanewise(op) if !self.callee_makes_promises(inst) => {
                let (mut demands, known) = (each(Bits::zero), self.known.of_operands(inst));
                for (lane, wanted) in wanted.iter().enumerate() {
                    for (lanes, mask) in
                        demands.iter_mut().zip(op.demands(wanted, &lane_of_each(&known, lane)))
                    {
                        let lane = lane % lanes.len();
                        lanes[lane] = &lanes[lane] | &mask;
                    }
                }
                // Of `and (and x, 255), 255`, either mask can go, but not both.
                if let Some(position) = passed_through(op, wanted, &known) {
                    include(&mut demands[position], wanted);
                }
                demands
            }
            Flow::Routed(sources) => {
                let mut demands = each(Bits::zero);
                for (source, wanted) in sources.into_iter().zip(wanted) {
                    if let Some(mask) =
                        source.and_then(|(position, lane)| demands.get_mut(position)?.get_mut(lane))
                    {
                        *mask = &*mask | wanted;
                    }
                }
                demands
            }
            Flow::Bitcast => {
                each(Bits::zero).iter().map(|lanes| regroup(wanted.iter(), lanes[0].width())).collect()
            }
            Flow::Phi => vec![wanted.iter().cloned().collect(); operands.len()],
            Flow::Lanewise(_) | Flow::Opaque => each(Bits::ones),
        }
    }

    /// An operand that can stand in for `inst` wherever the bits of `masks` are all that matters.
    pub fn stand_in(&self, inst: Inst, masks: &[Bits]) -> Option<Value> {
        let Flow::Lanewise(op) = Flow::of(self.function, inst) else { return None };
        passed_through(op, masks, &self.known.of_operands(inst))
            .map(|position| *self.function[inst].op.operands()[position])
    }

    /// Whether a declaration says something of the values of a call, which no edit of the call takes back.
    fn callee_makes_promises(&self, inst: Inst) -> bool {
        let name = self.function[inst].op.as_call().and_then(|call| call.callee.name());
        name.and_then(|name| self.module.functions.get(name))
            .is_some_and(|callee| has_promise(&callee.attributes))
    }
}

impl State {
    /// Whether this is news.
    fn add(&mut self, masks: &[Bits]) -> bool {
        // A value without lanes is needed whole.
        let is_news = include(&mut self.masks, masks) || (masks.is_empty() && !self.is_live);
        self.is_live |= is_news;
        is_news
    }
}

/// Adds `more` to `masks`, and says whether they grew.
fn include(masks: &mut [Bits], more: &[Bits]) -> bool {
    let mut grew = false;
    for (mask, more) in masks.iter_mut().zip(more) {
        grew |= !more.is_subset_of(mask);
        *mask = &*mask | more;
    }
    grew
}

/// The position of an operand that equals the result in the wanted bits of every lane.
fn passed_through(op: LaneOp, wanted: &[Bits], known: &[Lanes<Known>]) -> Option<usize> {
    (0..known.len()).find(|&position| {
        let mut lanes = wanted.iter().enumerate();
        lanes.all(|(lane, wanted)| op.passes_through(position, wanted, &lane_of_each(known, lane)))
    })
}
