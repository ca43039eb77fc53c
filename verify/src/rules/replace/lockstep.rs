//! Two functions with the same blocks and edges, side by side.
//!
//! An instruction is *kept* if both have it in the same block. Those are in one order, so the *points* just before them
//! are points of both functions. What lies between two points was removed from the source, or is new in the target.

use std::cell::OnceCell;

use cranelift_entity::{EntitySet, SecondaryMap};
use veriptx_ir::analysis::{Cfg, Cycles, Dominators, ModuleEffects};
use veriptx_ir::{Block, Function, Inst, Module, Op, Value};

use crate::rules::instructions::is_phi;
use crate::symbolic::may_be_undef;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    Source,
    Target,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Place {
    pub block: Block,
    /// Among the instructions of the block, on one side.
    pub index: u32,
    /// How many kept instructions of the block, phis aside, come before.
    pub point: u32,
}

pub(super) struct Lockstep<'a> {
    pub module: &'a Module,
    pub effects: &'a ModuleEffects,
    pub source: &'a Function,
    pub target: &'a Function,
    pub cfg: Cfg,
    pub dominators: Dominators,
    cycles: OnceCell<Cycles>,
    places: [SecondaryMap<Inst, Option<Place>>; 2],
    kept: EntitySet<Inst>,
    /// The position in reverse postorder, from 1, of each block that the target's constant branches let run.
    order: SecondaryMap<Block, u32>,
    undefs: [OnceCell<EntitySet<Inst>>; 2],
    /// How often the source uses each instruction.
    uses: OnceCell<SecondaryMap<Inst, u32>>,
}

impl<'a> Lockstep<'a> {
    pub fn new(
        module: &'a Module,
        effects: &'a ModuleEffects,
        [source, target]: [&'a Function; 2],
    ) -> Option<Self> {
        (source.shares_constants_with(target) && source.entry() == target.entry()).then_some(())?;
        let cfg = Cfg::new(source);
        let (places, kept, order, undefs, cycles, uses) = Default::default();
        let dominators = Dominators::new(&cfg);
        let mut this = Self {
            module,
            effects,
            source,
            target,
            cfg,
            dominators,
            cycles,
            places,
            kept,
            order,
            undefs,
            uses,
        };
        let blocks = this.cfg.reverse_postorder().to_vec();
        blocks.iter().try_for_each(|&block| this.line_up(block))?;

        let (mut live, mut pending) = (EntitySet::new(), vec![source.entry()]);
        while let Some(block) = pending.pop() {
            if live.insert(block) {
                pending.extend(this.cfg.successors(block).iter().filter(|&&to| this.may_take(block, to)));
            }
        }
        blocks
            .into_iter()
            .zip(1..)
            .filter(|it| live.contains(it.0))
            .for_each(|(block, at)| this.order[block] = at);
        Some(this)
    }

    /// `block` is reached in the target, since its predecessors have the source's edges.
    fn line_up(&mut self, block: Block) -> Option<()> {
        let (source, target) = (self.source, self.target);
        let has_same_edges = source.terminator(block).successors() == target.terminator(block).successors();
        (has_same_edges && source[block].insts.last() == target[block].insts.last()).then_some(())?;
        for (&inst, index) in source[block].insts.iter().zip(0..) {
            self.places[0][inst] = Some(Place { block, index, point: 0 });
        }
        let mut previous = None;
        for &inst in &target[block].insts {
            if let Some(place) = self.places[0][inst].filter(|it| it.block == block) {
                let is_phi = [source, target].map(|it| is_phi(it, inst));
                (is_phi[0] == is_phi[1] && (is_phi[0] || previous.replace(place.index) < Some(place.index)))
                    .then_some(())?;
                self.kept.insert(inst);
            }
        }
        for (places, function) in self.places.iter_mut().zip([source, target]) {
            let mut point = 0;
            for (&inst, index) in function[block].insts.iter().zip(0..) {
                places[inst] = Some(Place { block, index, point });
                point += u32::from(self.kept.contains(inst) && !is_phi(function, inst));
            }
        }
        Some(())
    }

    fn may_take(&self, from: Block, to: Block) -> bool {
        let known = |value| self.target.as_int(value);
        match self.target.terminator(from) {
            &Op::Branch { condition, then, otherwise } => {
                known(condition).is_none_or(|it| to == if it.is_zero() { otherwise } else { then })
            }
            Op::Switch { value, default, cases } => known(*value).is_none_or(|it| {
                to == cases.iter().find(|case| case.0 == *it).map_or(*default, |case| case.1)
            }),
            _ => true,
        }
    }

    /// Whether the target can run `block`. The source goes where the target does.
    pub fn is_live(&self, block: Block) -> bool {
        self.order[block] != 0
    }

    pub fn is_live_edge(&self, from: Block, to: Block) -> bool {
        self.is_live(from) && self.may_take(from, to)
    }

    pub fn cycles(&self) -> &Cycles {
        self.cycles.get_or_init(|| Cycles::new(&self.cfg))
    }

    pub fn function(&self, side: Side) -> &'a Function {
        if side == Side::Source { self.source } else { self.target }
    }

    /// `None` for an instruction that is in no block that can be reached.
    pub fn place(&self, side: Side, inst: Inst) -> Option<Place> {
        self.places[side as usize][inst]
    }

    /// The place of the source's terminator.
    pub fn end_of(&self, block: Block) -> Option<Place> {
        self.place(Side::Source, *self.source[block].insts.last()?)
    }

    pub fn is_kept(&self, inst: Inst) -> bool {
        self.kept.contains(inst)
    }

    /// An order in which each instruction comes after its operands, phis aside.
    pub fn rank(&self, side: Side, inst: Inst) -> Option<(u32, u32)> {
        self.place(side, inst).map(|it| (self.order[it.block], it.index))
    }

    /// Whether the source has computed `inst` whenever it comes to `here`.
    pub fn precedes(&self, inst: Inst, here: Place) -> bool {
        self.place(Side::Source, inst).is_some_and(|it| match it.block == here.block {
            true => it.index < here.index,
            false => self.dominators.dominates(it.block, here.block),
        })
    }

    /// Whether the target has computed `value` whenever it comes to the point of `here`.
    pub fn is_ready(&self, value: Value, here: Place) -> bool {
        let Value::Inst(inst) = value else { return self.target.owns(value) };
        self.place(Side::Target, inst).is_some_and(|it| match it.block == here.block {
            true => it.point + u32::from(self.is_kept(inst) && !is_phi(self.target, inst)) <= here.point,
            false => self.dominators.dominates(it.block, here.block),
        })
    }

    pub fn is_used_once(&self, value: Value) -> bool {
        let count = || {
            let mut uses = SecondaryMap::new();
            let operands = self.source.insts().flat_map(|it| self.source[it].op.operands());
            operands.filter_map(|it| it.as_inst()).for_each(|it| uses[it] += 1);
            uses
        };
        value.as_inst().is_some_and(|it| self.uses.get_or_init(count)[it] == 1)
    }

    /// Whether two uses of `value` may see different bits.
    pub fn may_be_undef(&self, side: Side, value: Value) -> bool {
        let function = self.function(side);
        match value {
            Value::Param(_) => false,
            Value::Const(constant) => function[constant].has_undef(),
            Value::Inst(inst) => self.undefs[side as usize]
                .get_or_init(|| may_be_undef(self.module, function, &[]))
                .contains(inst),
        }
    }
}
