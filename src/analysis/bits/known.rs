//! Known bits of every integer in a function, in one pass forward.
//!
//! The validator proves each fact again from a few definitions round its use. So no fact rests on a long
//! chain of instructions, on an earlier iteration of a loop, or on a branch or an `assume`.

use cranelift_entity::SecondaryMap;
use veriptx_ir::analysis::Cfg;
use veriptx_ir::intrinsics::Kind;
use veriptx_ir::{Attributes, Bits, Block, Function, Inst, Module, Value};

use super::lanes::{Flow, each_lane, is_tracked, lane_of_each, regroup};
use super::{Known, Lanes, constant_lanes};

/// The longest chain of instructions that a fact may rest on.
const MAX_DEPTH: u8 = 6;

#[derive(Clone)]
struct Facts {
    best: Lanes<Known>,
    /// The length of the chain that `best` rests on.
    depth: u8,
    /// What the instruction alone says, for users that would make the chain too long.
    shallow: Lanes<Known>,
}

pub struct KnownBits<'f> {
    module: &'f Module,
    function: &'f Function,
    /// `None` where nothing is known.
    facts: SecondaryMap<Inst, Option<Box<Facts>>>,
}

impl<'f> KnownBits<'f> {
    pub fn new(module: &'f Module, function: &'f Function, cfg: &Cfg) -> Self {
        let mut this = Self { module, function, facts: SecondaryMap::new() };
        let mut is_done: SecondaryMap<Block, bool> = SecondaryMap::new();
        for &block in cfg.reverse_postorder() {
            let starts_loop = cfg.predecessors(block).iter().any(|&from| !is_done[from]);
            let loop_phis = if starts_loop { function.phis(block).count() } else { 0 };
            for &inst in
                function[block].insts[loop_phis..].iter().filter(|&&inst| is_tracked(&function[inst].ty))
            {
                this.facts[inst] = this.deduce(inst).map(Box::new);
            }
            is_done[block] = true;
        }
        this
    }

    pub fn of(&self, value: Value) -> Lanes<Known> {
        self.within(value, MAX_DEPTH).0
    }

    /// What follows from a chain of at most `limit` instructions, and the length that it takes.
    fn within(&self, value: Value, limit: u8) -> (Lanes<Known>, u8) {
        let ty = self.function.type_of(value);
        let lanes = match value {
            Value::Inst(inst) => match &self.facts[inst] {
                Some(facts) if facts.depth <= limit => return (facts.best.clone(), facts.depth),
                Some(facts) if limit > 0 => return (facts.shallow.clone(), 1),
                _ => each_lane(ty, Known::nothing),
            },
            Value::Param(index) => each_lane(ty, |width| {
                within_attribute(self.function.attributes.param(index as usize), width)
                    .unwrap_or_else(|| Known::nothing(width))
            }),
            Value::Const(constant) => {
                let lanes =
                    constant_lanes(&self.function[constant]).into_iter().zip(each_lane(ty, Known::nothing));
                lanes.map(|(lane, nothing)| lane.map_or(nothing, Known::constant)).collect()
            }
        };
        (lanes, 0)
    }

    fn deduce(&self, inst: Inst) -> Option<Facts> {
        let flow = Flow::of(self.function, inst);
        let (best, depth) = self.evaluate(inst, &flow, MAX_DEPTH - 1);
        if best.iter().all(|lane| lane.mask().is_zero()) {
            return None;
        }
        let shallow = if depth == 0 { best.clone() } else { self.evaluate(inst, &flow, 0).0 };
        Some(Facts { depth: if best == shallow { 1 } else { depth + 1 }, best, shallow })
    }

    /// What follows from operands that each rest on at most `limit` instructions, and the most that one does.
    fn evaluate(&self, inst: Inst, flow: &Flow, limit: u8) -> (Lanes<Known>, u8) {
        let data = &self.function[inst];
        let mut lanes = each_lane(&data.ty, Known::nothing);
        let width = lanes[0].width();
        let operands = data.op.operands().into_iter().filter(|_| !matches!(flow, Flow::Opaque));
        let (operands, depths): (Vec<_>, Vec<_>) =
            operands.map(|&operand| self.within(operand, limit)).unzip();
        match flow {
            Flow::Lanewise(op) => {
                lanes =
                    (0..lanes.len()).map(|lane| op.known(width, &lane_of_each(&operands, lane))).collect();
            }
            Flow::Routed(sources) => {
                for (lane, source) in lanes.iter_mut().zip(sources) {
                    if let Some(known) = source.and_then(|(position, lane)| operands.get(position)?.get(lane))
                    {
                        *lane = known.clone();
                    }
                }
            }
            Flow::Bitcast => {
                let zeros = regroup(operands[0].iter().map(|lane| &lane.zeros), width);
                let ones = regroup(operands[0].iter().map(|lane| &lane.ones), width);
                lanes = zeros.into_iter().zip(ones).map(|(zeros, ones)| Known { zeros, ones }).collect();
            }
            Flow::Phi => {
                let either =
                    |a: Lanes<Known>, b: Lanes<Known>| a.iter().zip(&b).map(|(a, b)| a.either(b)).collect();
                lanes = operands.into_iter().reduce(either).unwrap_or(lanes);
            }
            Flow::Opaque => {}
        }
        for promised in self.promised(inst, width) {
            lanes.iter_mut().for_each(|lane| *lane = lane.both(&promised));
        }
        (lanes, depths.into_iter().max().unwrap_or(0))
    }

    /// What the hardware, `!range` and `range` say of a result.
    fn promised(&self, inst: Inst, width: u32) -> impl Iterator<Item = Known> {
        let data = &self.function[inst];
        let bounds = match data.op.intrinsic() {
            Some(Kind::Register(register)) => register.bounds(),
            _ => None,
        };
        let register = bounds
            .map(|(least, greatest)| Known::between(&Bits::new(width, least), &Bits::new(width, greatest)));
        let metadata = self.module.attached_ints(&data.metadata, "range").and_then(|bounds| {
            let ranges = bounds.chunks_exact(2).map(|range| within_range(range[0], range[1], width));
            ranges.reduce(|a, b| Some(a?.either(&b?)))?
        });
        let attribute = data.op.as_call().and_then(|call| within_attribute(&call.attributes.result, width));
        [register, metadata, attribute].into_iter().flatten()
    }
}

fn within_attribute(attributes: &Attributes, width: u32) -> Option<Known> {
    attributes.range().and_then(|(start, end)| within_range(start, end, width))
}

fn within_range(start: &Bits, end: &Bits, width: u32) -> Option<Known> {
    let fits = start.width() == width && end.width() == width;
    fits.then(|| Known::between(start, &end.sub(&Bits::new(width, 1))))
}
