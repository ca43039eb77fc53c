//! A function in another shape, with what must still be true of it.
//!
//! Equal paths are not quite equal meaning. The threads that meet at a convergent operation are those in the
//! same iterations of the loops round it, and an object is dead on entry if its lifetime starts anywhere at all.
//! Taking edges away can change either.

use rustc_hash::{FxHashMap, FxHashSet};
use veriptx_ir::analysis::{Cfg, Cycles, LoopMark, ModuleEffects, underlying_object};
use veriptx_ir::intrinsics::Kind;
use veriptx_ir::{Block, Function, Inst, Metadata, Module, Op, Value};

use super::unfold::MAX_COPIED;

/// A search for shapes takes time in proportion to size for each loop.
pub(super) const MAX_LOOPS: usize = 80;

#[derive(Clone)]
pub(super) struct Variant {
    pub function: Function,
    /// The block beyond which this says nothing of the original.
    pub halt: Option<Block>,
    /// Each convergent operation, with the number of loops whose iterations must tell its instances apart.
    pub convergent: FxHashMap<Inst, usize>,
    /// Whether some instances of a convergent operation go by another id or iteration than in the original.
    pub renames_instances: bool,
    /// The most instructions that an unfolding may add.
    pub room: usize,
    /// The calls that are `noduplicate`.
    pub unique: FxHashSet<Inst>,
    /// The marks of the loops that have to make progress.
    pub progressing: FxHashSet<Metadata>,
    pub mortal: FxHashSet<Value>,
}

/// The objects that are dead until their lifetime starts.
fn mortal_objects(function: &Function) -> FxHashSet<Value> {
    let ops = function.insts().map(|inst| &function[inst].op);
    let starts = ops.filter(|op| op.intrinsic() == Some(Kind::LifetimeStart));
    starts.map(|op| underlying_object(function, *op.operands()[0])).collect()
}

/// Each instruction, with the number of loops round it.
fn depths<'a>(function: &'a Function, cycles: &'a Cycles) -> impl Iterator<Item = (Inst, usize)> {
    function.layout.iter().flat_map(|&block| {
        let depth = cycles.enclosing(block).count();
        function[block].insts.iter().map(move |&inst| (inst, depth))
    })
}

impl Variant {
    /// `None` if `function` has to stay as it is.
    pub fn new(module: &Module, effects: &ModuleEffects, function: &Function) -> Option<Self> {
        let cycles = Cycles::new(&Cfg::new(function));
        let convergent: FxHashMap<_, _> = depths(function, &cycles)
            .filter(|&(inst, _)| effects.of(module, function, inst).convergent)
            .collect();
        // Which threads meet in an irreducible cycle depends on the order of its edges.
        let has_named_instances = convergent.is_empty() || cycles.iter().all(|(_, it)| it.entries.len() == 1);
        let is_unique = |inst: &Inst| {
            function[*inst].op.as_call().is_some_and(|call| {
                let callee = call.callee.name().and_then(|name| module.functions.get(name));
                call.attributes.function.has("noduplicate")
                    || callee.is_some_and(|it| it.attributes.function.has("noduplicate"))
            })
        };
        let marks = function.layout.iter().filter_map(|&block| LoopMark::at(function, block));
        has_named_instances.then(|| Self {
            function: function.clone(),
            halt: None,
            convergent,
            renames_instances: false,
            room: MAX_COPIED,
            unique: function.insts().filter(is_unique).collect(),
            progressing: marks.filter(|mark| LoopMark::new(module, mark).must_progress()).cloned().collect(),
            mortal: mortal_objects(function),
        })
    }

    pub fn cycles(&self) -> Cycles {
        Cycles::new(&Cfg::new(&self.function))
    }

    pub fn loop_count(&self) -> usize {
        self.cycles().iter().count()
    }

    pub fn size_of(&self, blocks: &[Block]) -> usize {
        blocks.iter().map(|&block| self.function[block].insts.len()).sum()
    }

    pub fn size(&self) -> usize {
        self.size_of(&self.function.layout)
    }

    pub fn returns(&self) -> bool {
        self.function.layout.iter().any(|&block| matches!(self.function.terminator(block), Op::Return { .. }))
    }

    /// Whether nothing was lost with the edges that were taken away.
    pub fn is_faithful(&self) -> bool {
        self.keeps_meetings() && self.mortal.is_subset(&mortal_objects(&self.function))
    }

    /// That is enough for a result that may be more defined than the original.
    pub fn keeps_meetings(&self) -> bool {
        let is_in_place =
            |(inst, depth)| self.convergent.get(&inst).is_none_or(|&expected| expected == depth);
        depths(&self.function, &self.cycles()).all(is_in_place)
    }
}
