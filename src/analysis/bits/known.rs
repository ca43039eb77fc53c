//! Known bits and ranges of every integer in a function, in one pass forward.
//!
//! The validator proves each fact again from a few definitions round its use. So no fact rests on a long
//! chain of instructions, and one that rests on the bounds of a loop's phi says so.

use std::cell::OnceCell;

use cranelift_entity::SecondaryMap;
use veriptx_ir::analysis::{Cfg, Dominators};
use veriptx_ir::intrinsics::Kind;
use veriptx_ir::semantics::Sign;
use veriptx_ir::{Attributes, Bits, Block, Function, Inst, Module, Value};

use super::conditions::Assumed;
use super::fact::Fact;
use super::lanes::{Flow, each_lane, is_tracked, lane_of_each, regroup};
use super::{Known, Lanes, Range, constant_lanes};

/// The longest chain of instructions that a fact may rest on, and the most loop phis.
const MAX_DEPTH: u8 = 6;
const MAX_PREMISES: usize = 6;

#[derive(Clone)]
struct Facts {
    best: Fact,
    /// What the instruction alone says, for users that would make the chain too long.
    shallow: Fact,
}

pub struct KnownBits<'f> {
    module: &'f Module,
    function: &'f Function,
    assumed: Assumed,
    /// `None` where nothing is known.
    facts: SecondaryMap<Inst, Option<Box<Facts>>>,
}

impl<'f> KnownBits<'f> {
    pub fn new(module: &'f Module, function: &'f Function, cfg: &Cfg) -> Self {
        let mut this =
            Self { module, function, assumed: Assumed::new(function, cfg), facts: SecondaryMap::new() };
        let (mut is_done, dominators) = (SecondaryMap::<Block, bool>::new(), OnceCell::new());
        for &block in cfg.reverse_postorder() {
            let starts_loop = cfg.predecessors(block).iter().any(|&from| !is_done[from]);
            let loop_phis = if starts_loop { function.phis(block).count() } else { 0 };
            let (phis, others) = function[block].insts.split_at(loop_phis);
            for &phi in phis {
                let graph = (cfg, dominators.get_or_init(|| Dominators::new(cfg)));
                let fact = this.bound_loop_phi(graph, block, phi, |from| !is_done[from]);
                let fact = fact.filter(|fact| !fact.says_nothing() && fact.premises.len() <= MAX_PREMISES);
                this.facts[phi] = fact.map(|best| Box::new(Facts { shallow: best.clone(), best }));
            }
            for &inst in others.iter().filter(|&&inst| is_tracked(&function[inst].ty)) {
                this.facts[inst] = this.deduce(inst).map(Box::new);
            }
            is_done[block] = true;
        }
        this
    }

    pub(super) fn function(&self) -> &'f Function {
        self.function
    }

    pub fn of(&self, value: Value) -> Lanes<Known> {
        self.within(value, MAX_DEPTH).lanes
    }

    pub fn range(&self, value: Value) -> Option<Range> {
        self.within(value, MAX_DEPTH).range
    }

    /// Whether each lane of `value` is the extension of its low `width` bits.
    pub fn fits(&self, value: Value, sign: Sign, width: u32) -> bool {
        let Fact { lanes, range, .. } = self.within(value, MAX_DEPTH);
        let free = width - u32::from(sign == Sign::Signed);
        range.is_some_and(|range| range.fits(sign, width))
            || lanes.iter().all(|it| (!&it.zeros).active_bits() <= free)
    }

    /// The loop phis whose ranges the facts about `value` rest on. The validator needs those as hints.
    pub fn premises(&self, value: Value) -> impl Iterator<Item = (Inst, Range)> {
        let phis =
            value.as_inst().and_then(|inst| self.facts[inst].as_ref()).map(|facts| &facts.best.premises);
        phis.into_iter().flatten().filter_map(|&phi| Some((phi, self.range(phi.into())?)))
    }

    /// What is known of a value that the pass may not have come to.
    pub(super) fn ahead_of_time(&self, value: Value) -> Fact {
        match value.as_inst().filter(|&inst| self.facts[inst].is_none()) {
            Some(inst) => self.evaluate(inst, &Flow::of(self.function, inst), MAX_DEPTH - 1),
            None => self.within(value, MAX_DEPTH),
        }
    }

    /// What follows from a chain of at most `limit` instructions.
    fn within(&self, value: Value, limit: u8) -> Fact {
        let ty = self.function.type_of(value);
        match value {
            Value::Inst(inst) => match &self.facts[inst] {
                Some(facts) if limit == 0 && !facts.shallow.premises.is_empty() => Fact::nothing(ty),
                Some(facts) if facts.best.depth <= limit => facts.best.clone(),
                Some(facts) if limit > 0 => facts.shallow.clone(),
                _ => Fact::nothing(ty),
            },
            Value::Param(index) => {
                let fact =
                    within_attribute(Fact::nothing(ty), self.function.attributes.param(index as usize));
                self.assumed.add_to(self.function, value, fact)
            }
            Value::Const(constant) => {
                let lanes =
                    constant_lanes(&self.function[constant]).into_iter().zip(each_lane(ty, Known::nothing));
                Fact::of_lanes(lanes.map(|(lane, nothing)| lane.map_or(nothing, Known::constant)).collect())
            }
        }
    }

    fn deduce(&self, inst: Inst) -> Option<Facts> {
        let flow = Flow::of(self.function, inst);
        let best = self.evaluate(inst, &flow, MAX_DEPTH - 1);
        if best.says_nothing() || self.assumed.is_statement(inst) {
            return None;
        }
        let is_shallow = best.depth == 0 && best.premises.is_empty();
        let shallow =
            Fact { depth: 1, ..if is_shallow { best.clone() } else { self.evaluate(inst, &flow, 0) } };
        let is_worse = best.says_the_same(&shallow) || best.premises.len() > MAX_PREMISES;
        Some(Facts {
            best: if is_worse { shallow.clone() } else { Fact { depth: best.depth + 1, ..best } },
            shallow,
        })
    }

    /// What follows from operands that each rest on at most `limit` instructions. Its depth is that of the deepest.
    fn evaluate(&self, inst: Inst, flow: &Flow, limit: u8) -> Fact {
        let data = &self.function[inst];
        let operands = data.op.operands().into_iter().filter(|_| !matches!(flow, Flow::Opaque));
        let operands: Vec<Fact> = operands.map(|&operand| self.within(operand, limit)).collect();
        let ranges: Option<Vec<Range>> = operands.iter().map(|operand| operand.range).collect();
        let range = ranges.and_then(|ranges| match flow {
            Flow::Lanewise(op) => op.range(data.ty.int_width()?, &ranges),
            Flow::Phi => ranges.into_iter().reduce(Range::either),
            _ => None,
        });
        let known: Vec<Lanes<Known>> = operands.iter().map(|operand| operand.lanes.clone()).collect();
        let fact =
            Fact::of_lanes(known_lanes(each_lane(&data.ty, Known::nothing), flow, known)).within(range);
        self.assumed.add_to(self.function, inst.into(), self.promised(inst, fact)).resting_on(&operands)
    }

    /// `fact`, and what the hardware, the launch bounds, `!range` and `range` say of a result.
    fn promised(&self, inst: Inst, mut fact: Fact) -> Fact {
        let data = &self.function[inst];
        if let Some(Kind::Register(register)) = data.op.intrinsic() {
            let bounds = register.bounds_in(self.function);
            fact = fact
                .within(bounds.and_then(|(least, greatest)| Range::new(32, least.into(), greatest.into())));
        }
        if let Some(bounds) = self.module.attached_ints(&data.metadata, "range") {
            // The ranges are in order, so one from the first start to the last end holds them all.
            if let [start, .., end] = bounds[..] {
                fact = within_bounds(fact, start, end);
            }
        }
        data.op.as_call().into_iter().fold(fact, |fact, call| within_attribute(fact, &call.attributes.result))
    }
}

/// `lanes` is a result of which nothing is known.
fn known_lanes(mut lanes: Lanes<Known>, flow: &Flow, operands: Vec<Lanes<Known>>) -> Lanes<Known> {
    let Some(width) = lanes.first().map(Known::width) else { return lanes };
    match flow {
        Flow::Lanewise(op) => {
            (0..lanes.len()).map(|lane| op.known(width, &lane_of_each(&operands, lane))).collect()
        }
        Flow::Routed(sources) => {
            for (lane, source) in lanes.iter_mut().zip(sources) {
                if let Some(known) = source.and_then(|(position, lane)| operands.get(position)?.get(lane)) {
                    *lane = known.clone();
                }
            }
            lanes
        }
        Flow::Bitcast => {
            let zeros = regroup(operands[0].iter().map(|lane| &lane.zeros), width);
            let ones = regroup(operands[0].iter().map(|lane| &lane.ones), width);
            zeros.into_iter().zip(ones).map(|(zeros, ones)| Known { zeros, ones }).collect()
        }
        Flow::Phi => {
            let either =
                |a: Lanes<Known>, b: Lanes<Known>| a.iter().zip(&b).map(|(a, b)| a.either(b)).collect();
            operands.into_iter().reduce(either).unwrap_or(lanes)
        }
        Flow::Opaque => lanes,
    }
}

fn within_attribute(fact: Fact, attributes: &Attributes) -> Fact {
    attributes.range().into_iter().fold(fact, |fact, (start, end)| within_bounds(fact, start, end))
}

/// From `start` up to `end`, which is left out.
fn within_bounds(fact: Fact, start: &Bits, end: &Bits) -> Fact {
    if fact.lanes.first().is_none_or(|lane| [start.width(), end.width()] != [lane.width(); 2]) {
        return fact;
    }
    let last = end.sub(&Bits::new(end.width(), 1));
    fact.with_known(&Known::between(start, &last)).within(Range::between(start, &last))
}
