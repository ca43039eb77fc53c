//! Known bits and ranges of every integer in a function, in one pass forward.

use std::cell::OnceCell;

use cranelift_entity::SecondaryMap;
use veriptx_ir::analysis::{Cfg, Dominators};
use veriptx_ir::intrinsics::Kind;
use veriptx_ir::semantics::Sign;
use veriptx_ir::{Attributes, Bits, Block, Function, Inst, Module, Op, Value};
use veriptx_verify::Hints;

use super::conditions::Assumed;
use super::fact::Fact;
use super::lanes::{Flow, each_lane, is_tracked, lane_of_each, regroup};
use super::{Known, Lanes, Range, constant_lanes};
use crate::analysis::undef::Undefs;

pub struct KnownBits<'f> {
    module: &'f Module,
    pub(super) function: &'f Function,
    assumed: Assumed,
    pub undefs: Undefs<'f>,
    /// `None` where nothing is known.
    facts: SecondaryMap<Inst, Option<Box<Fact>>>,
}

impl<'f> KnownBits<'f> {
    pub fn new(module: &'f Module, function: &'f Function, cfg: &Cfg) -> Self {
        let mut this = Self {
            module,
            function,
            assumed: Assumed::new(function, cfg),
            undefs: Undefs::new(module, function),
            facts: SecondaryMap::new(),
        };
        let (mut is_done, dominators) = (SecondaryMap::<Block, bool>::new(), OnceCell::new());
        for &block in cfg.reverse_postorder() {
            let starts_loop = cfg.predecessors(block).iter().any(|&from| !is_done[from]);
            let loop_phis = if starts_loop { function.phis(block).count() } else { 0 };
            for (position, &inst) in function[block].insts.iter().enumerate() {
                let fact = if position < loop_phis {
                    let graph = (cfg, dominators.get_or_init(|| Dominators::new(cfg)));
                    let bounds = this.bound_loop_phi(graph, block, inst, |from| !is_done[from]);
                    bounds.filter(|bounds| !bounds.says_nothing() && !this.undefs.may_be(inst.into()))
                } else {
                    (is_tracked(&function[inst].ty) && !this.assumed.is_statement(inst))
                        .then(|| this.deduce(inst))
                };
                this.facts[inst] = fact.filter(|fact| !fact.says_nothing()).map(Box::new);
            }
            is_done[block] = true;
        }
        this
    }

    pub fn of(&self, value: Value) -> Lanes<Known> {
        self.fact(value).lanes
    }

    /// What `inst` may rely on of each of its operands.
    pub fn of_operands(&self, inst: Inst) -> Vec<Lanes<Known>> {
        self.operand_facts(inst).map(|fact| fact.lanes).collect()
    }

    pub fn range(&self, value: Value) -> Option<Range> {
        self.fact(value).range
    }

    /// Whether each lane of `value` is the extension of its low `width` bits.
    pub fn fits(&self, value: Value, sign: Sign, width: u32) -> bool {
        let (Fact { lanes, range }, free) = (self.fact(value), width - u32::from(sign == Sign::Signed));
        range.is_some_and(|range| range.fits(sign, width))
            || lanes.iter().all(|it| (!&it.zeros).active_bits() <= free)
    }

    /// Whether `inst` states an assumption. What it says would fold it to `true`, and be lost.
    pub fn is_assumption(&self, inst: Inst) -> bool {
        self.assumed.is_statement(inst)
    }

    /// Tells the validator all that is known. It proves only what it turns out to need.
    pub fn add_to(&self, hints: &mut Hints) {
        for (inst, fact) in self.facts.iter().filter_map(|(inst, fact)| Some((inst, fact.as_deref()?))) {
            hints.has_bits(inst, fact.lanes.iter().map(|lane| [lane.mask(), lane.ones.clone()]).collect());
            if let Some(range) = fact.range.filter(|_| fact.range != Fact::of_lanes(fact.lanes.clone()).range)
            {
                let [least, greatest] = range.bounds();
                hints.stays_within(inst, least, greatest);
            }
        }
    }

    /// The range of a value that the pass may not have come to, as far as its operands are known yet.
    pub(super) fn range_ahead(&self, value: Value) -> Option<Range> {
        value
            .as_inst()
            .filter(|&inst| self.facts[inst].is_none())
            .map_or_else(|| self.fact(value), |inst| self.deduce(inst))
            .range
    }

    fn fact(&self, value: Value) -> Fact {
        let ty = self.function.type_of(value);
        match value {
            Value::Inst(inst) => self.facts[inst].as_deref().map_or_else(|| Fact::nothing(ty), Fact::clone),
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

    fn operand_facts(&self, inst: Inst) -> impl Iterator<Item = Fact> {
        let op = &self.function[inst].op;
        op.operands().into_iter().enumerate().map(move |(position, &operand)| match self.fact(operand) {
            fact if fact.says_nothing() || matches!(op, Op::Phi { .. }) => fact,
            _ if self.undefs.is_resampled(inst, position) => Fact::nothing(self.function.type_of(operand)),
            fact => fact,
        })
    }

    fn deduce(&self, inst: Inst) -> Fact {
        let (data, flow) = (&self.function[inst], Flow::of(self.function, inst));
        let count = if matches!(flow, Flow::Opaque) { 0 } else { data.op.operands().len() };
        let (known, ranges): (Vec<_>, Vec<_>) =
            self.operand_facts(inst).take(count).map(|fact| (fact.lanes, fact.range)).unzip();
        let range = ranges.into_iter().collect::<Option<Vec<_>>>().and_then(|ranges| match flow {
            Flow::Lanewise(op) => op.range(data.ty.int_width()?, &ranges),
            Flow::Phi => ranges.into_iter().reduce(Range::either),
            _ => None,
        });
        let fact =
            Fact::of_lanes(known_lanes(each_lane(&data.ty, Known::nothing), &flow, known)).within(range);
        self.assumed.add_to(self.function, inst.into(), self.promised(inst, fact))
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
