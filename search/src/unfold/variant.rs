//! A function in another shape, with the steps that led to it.
//!
//! The kernel refuses a step after which other threads meet. This keeps count of that too, so as not to propose one.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use veriptx_ir::analysis::{Cfg, Cycles, LoopMark, ModuleEffects};
use veriptx_ir::{Block, Function, Inst, Module, Op};
use veriptx_verify::certificate::Copies;
use veriptx_verify::comparison::{Reshape, Shape};
use veriptx_verify::rules::copy::is_noduplicate;

use super::copier::MAX_COPIED;

/// A search for shapes takes time in proportion to size for each loop.
pub(crate) const MAX_LOOPS: usize = 80;

#[derive(Clone)]
pub(crate) struct Variant<'m> {
    pub module: &'m Module,
    pub effects: &'m ModuleEffects,
    pub function: Rc<Function>,
    pub steps: Vec<Reshape>,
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
}

/// Each instruction, with the number of loops round it.
fn depths<'a>(function: &'a Function, cycles: &'a Cycles) -> impl Iterator<Item = (Inst, usize)> {
    function.layout.iter().flat_map(|&block| {
        let depth = cycles.enclosing(block).count();
        function[block].insts.iter().map(move |&inst| (inst, depth))
    })
}

impl<'m> Variant<'m> {
    /// `None` if `function` has to stay as it is.
    pub fn new(module: &'m Module, effects: &'m ModuleEffects, mut function: Function) -> Option<Self> {
        // What else a mark promises of a loop need not hold of its copies.
        for inst in function.insts().collect::<Vec<_>>() {
            let mark = function[inst].metadata.get(LoopMark::KIND);
            if mark.is_some_and(|it| !LoopMark::new(module, it).is_otherwise_advice()) {
                function[inst].metadata.remove(&[LoopMark::KIND]);
            }
        }
        let cycles = Cycles::new(&Cfg::new(&function));
        let convergent: FxHashMap<_, _> = depths(&function, &cycles)
            .filter(|&(inst, _)| effects.of(module, &function, inst).convergent)
            .collect();
        // Which threads meet in an irreducible cycle depends on the order of its edges.
        let has_named_instances = convergent.is_empty() || cycles.iter().all(|(_, it)| it.entries.len() == 1);
        has_named_instances.then(|| Self {
            module,
            effects,
            steps: Vec::new(),
            halt: None,
            convergent,
            renames_instances: false,
            room: MAX_COPIED,
            unique: function.insts().filter(|&it| is_noduplicate(module, &function, it)).collect(),
            function: function.into(),
        })
    }

    pub fn shape(&self) -> Shape {
        Shape { function: self.function.clone(), halt: self.halt }
    }

    /// Takes a step to `function`. With no `copies`, only edges have changed.
    pub fn step_to(&mut self, function: Function, copies: Option<Copies>) {
        self.function = function.into();
        self.steps.push(Reshape { shape: self.shape(), copies: copies.map(Rc::new) });
    }

    /// The same, as the start of other steps.
    pub fn restarted(&self) -> Self {
        Self { steps: Vec::new(), ..self.clone() }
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

    /// Whether no convergent operation has left a loop with the edges that were taken away.
    pub fn keeps_meetings(&self) -> bool {
        let is_in_place =
            |(inst, depth)| self.convergent.get(&inst).is_none_or(|&expected| expected == depth);
        depths(&self.function, &self.cycles()).all(is_in_place)
    }
}
