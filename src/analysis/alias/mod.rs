//! Alias analysis: which bytes each instruction touches, and whether two instructions touch the same.
//!
//! Two locations are told apart by their address spaces, then by their objects, then by their offsets from
//! one base. Type-based and scoped metadata are not in the validator's model, so they are never consulted.

mod address;
mod alignment;
mod clobbers;
mod footprint;
mod location;
mod pointers;

use std::cell::RefCell;

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;
use veriptx_ir::analysis::{
    Allocator, Cfg, Cycles, Dominators, Effects, Escapes, Exposure, ModuleEffects, Region,
};
use veriptx_ir::intrinsics::Kind;
use veriptx_ir::{Block, Call, Function, Inst, Module, Op, Value};

pub use self::alignment::{Alignment, Alignments};
pub use self::clobbers::Clobbers;
pub use self::footprint::Footprint;
use self::location::Extent;
pub use self::location::{Location, Overlap};
use self::pointers::Pointers;

pub struct Aliasing {
    footprints: SecondaryMap<Inst, Option<Box<Footprint>>>,
    parents: SecondaryMap<Inst, Option<Block>>,
    cycles: Cycles,
    exposure: Exposure,
    /// What each pointer that was asked about is a constant offset from.
    bases: RefCell<FxHashMap<Value, Value>>,
}

impl Aliasing {
    pub fn new(
        module: &Module,
        effects: &ModuleEffects,
        function: &Function,
        cfg: &Cfg,
        escapes: &Escapes,
    ) -> Self {
        let (parents, cycles) = (function.parents(), Cycles::new(cfg));
        let runs_once = &|inst: Inst| parents[inst].is_some_and(|block| cycles.innermost(block).is_none());
        let pointers = Pointers::new(module, function, cfg, escapes, runs_once);
        let survey = Survey { module, function, pointers, runs_once };
        let post_dominators = Dominators::post(cfg);
        let mut footprints: SecondaryMap<Inst, Option<Box<Footprint>>> = SecondaryMap::new();
        for &block in cfg.reverse_postorder() {
            // A loop with no way out is as much the end of the function as `ret` is.
            let is_endless = !post_dominators.dominates(block, block);
            for &inst in &function[block].insts {
                let op = &function[inst].op;
                let mut footprint = survey.footprint(inst, effects.of(module, function, inst));
                footprint.is_last = matches!(op, Op::Return { .. }) || (is_endless && op.is_terminator());
                if footprint.matters() {
                    footprints[inst] = Some(Box::new(footprint));
                }
            }
        }
        let roots = footprints.values().flatten().filter_map(|it| it.written.as_ref()?.shareable_root());
        let exposure = Exposure::new(function, cfg, &cycles, escapes, roots);
        Self { footprints, parents, cycles, exposure, bases: RefCell::default() }
    }

    pub fn footprint(&self, inst: Inst) -> &Footprint {
        static EMPTY: Footprint = Footprint::EMPTY;
        self.footprints[inst].as_deref().unwrap_or(&EMPTY)
    }

    /// Whether `inst` may read `location`, or let others read it, other than through its operands.
    pub fn publishes(&self, inst: Inst, location: &Location) -> bool {
        let footprint = self.footprint(inst);
        let never_escapes =
            || location.shareable_root().is_some_and(|root| self.exposure.never_escapes(&root));
        // After a fence, even a relaxed atomic or a shuffle can hand a new object over to another thread.
        let hands_over = footprint.passes_on_addresses && location.shareable_root().is_some();
        ((footprint.publishes(location) || hands_over) && !self.is_unescaped_at(inst, location))
            || (footprint.is_last && location.outlives_function() && !never_escapes())
    }

    /// Whether the bytes of `location` may be different after `inst`, given that no leaf has changed.
    pub fn may_change(&self, inst: Inst, location: &Location) -> bool {
        let footprint = self.footprint(inst);
        (footprint.lets_others_change(location) && !self.is_unescaped_at(inst, location))
            || footprint.changed_locations().any(|changed| location.overlap(changed) != Overlap::None)
    }

    /// Whether `load` is through a pointer that was made before the object of `location` escaped.
    pub fn comes_too_early(&self, load: Inst, location: &Location) -> bool {
        location.shareable_root().is_some_and(|root| self.exposure.is_unescaped_at(&root, load))
    }

    /// The validator keeps an object that has not escaped yet from events, and not from calls that only read.
    fn is_unescaped_at(&self, inst: Inst, location: &Location) -> bool {
        let root = location.shareable_root().filter(|_| self.footprint(inst).is_event);
        root.is_some_and(|root| self.exposure.is_unescaped_at(&root, inst))
    }

    /// Whether `block` starts an iteration of a loop that computes one of `values` anew. From there on, an
    /// address made of them names other bytes than it did.
    pub fn renews(&self, block: Block, values: impl IntoIterator<Item = Value>) -> bool {
        self.cycles.entered_at(block).is_some_and(|cycle| {
            let mut homes = values.into_iter().filter_map(|value| self.parents[value.as_inst()?]);
            homes.any(|home| self.cycles.contains(cycle, home))
        })
    }
}

/// Works out footprints.
struct Survey<'f> {
    module: &'f Module,
    function: &'f Function,
    pointers: Pointers<'f>,
    runs_once: &'f dyn Fn(Inst) -> bool,
}

impl Survey<'_> {
    fn footprint(&self, inst: Inst, effects: Effects) -> Footprint {
        let data = &self.function[inst];
        let Effects { is_event, publishes, changes, .. } = effects;
        let mut footprint =
            Footprint { is_event, passes_on_addresses: is_event, publishes, changes, ..Footprint::EMPTY };
        let holding = |pointer: Value, value: Value| {
            let size = self.module.layout.store_size(self.function.type_of(value));
            self.location(pointer, Extent::Bytes(size))
        };
        match data.op {
            Op::Load { pointer, .. } => footprint.read.push(holding(pointer, inst.into())),
            Op::Store { pointer, value, access } if access.is_plain() => {
                footprint.written = Some(holding(pointer, value));
            }
            Op::Store { pointer, value, .. }
            | Op::AtomicRmw { pointer, value, .. }
            | Op::CmpXchg { pointer, new: value, .. } => footprint.read.push(holding(pointer, value)),
            Op::VaArg { list } => footprint.read.push(self.location(list, Extent::Anywhere)),
            Op::Call(ref call) => return self.of_call(inst, call, effects, footprint),
            _ => {}
        }
        if is_event {
            footprint.changed = footprint.read.clone();
        }
        footprint
    }

    fn of_call(&self, inst: Inst, call: &Call, effects: Effects, mut footprint: Footprint) -> Footprint {
        let allocator = Allocator::of(self.module, call);
        footprint.passes_on_addresses &= allocator.is_none();
        match (call.callee.intrinsic().map(|intrinsic| intrinsic.kind), call.args.as_slice()) {
            (Some(kind @ (Kind::Memset | Kind::Memcpy | Kind::Memmove)), &[to, from, length, _])
                if !effects.is_event =>
            {
                let bytes = self.function.as_int(length).and_then(|length| length.to_u64());
                let extent = bytes.map_or(Extent::Dynamic(length), Extent::Bytes);
                footprint.written = Some(self.location(to, extent));
                footprint.read.extend((kind != Kind::Memset).then(|| self.location(from, extent)));
            }
            (Some(Kind::LifetimeStart), &[object]) => {
                footprint.changed.push(self.location(object, Extent::Anywhere));
            }
            (Some(Kind::LifetimeEnd), &[object]) => {
                let mut location = self.location(object, Extent::Anywhere);
                location.fills_object = self.single_alloca(&location).is_some();
                footprint.ended = Some(location);
            }
            (_, &[block]) if allocator == Some(Allocator::Free) => {
                footprint.ended = Some(self.location(block, Extent::Object));
            }
            _ if allocator.is_some() => footprint.changed.push(self.location(inst.into(), Extent::Object)),
            _ if effects.publishes == Region::Nothing && effects.changes == Region::Nothing => {}
            (_, args) => {
                for (index, &arg) in args.iter().enumerate() {
                    let access = ModuleEffects::argument(self.module, call, index);
                    if access.reads() && self.function.type_of(arg).holds_pointer() {
                        let location = self.location(arg, Extent::Anywhere);
                        let changes = access.writes() && effects.changes != Region::Nothing;
                        footprint.changed.extend(changes.then(|| location.clone()));
                        footprint.read.push(location);
                    }
                }
            }
        }
        footprint
    }

    fn location(&self, pointer: Value, extent: Extent) -> Location {
        let mut location = Location { pointer: self.pointers.get(pointer), extent, fills_object: false };
        let sizes =
            location.size().zip(self.single_alloca(&location).and_then(|alloca| self.size_of(alloca)));
        location.fills_object = sizes.is_some_and(|(size, object)| size >= object);
        location
    }

    /// The `alloca` that `location` starts at, unless it stands in a loop and so makes many objects.
    fn single_alloca(&self, location: &Location) -> Option<Inst> {
        let location::Object::Stack { root, .. } = location.pointer.object else { return None };
        root.as_inst().filter(|&alloca| location.pointer.address.is_exactly(root) && (self.runs_once)(alloca))
    }

    fn size_of(&self, alloca: Inst) -> Option<u64> {
        let Op::Alloca { element, count, .. } = &self.function[alloca].op else { return None };
        self.function.as_int(*count)?.to_u64()?.checked_mul(self.module.layout.alloc_size(element))
    }
}
