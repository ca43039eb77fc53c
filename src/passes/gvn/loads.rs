//! Where a load's bytes come from: a store that made them, or else the last write that may have changed them.

use std::cell::{OnceCell, RefCell};

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;
use veriptx_ir::analysis::Flow;
use veriptx_ir::intrinsics::Kind;
use veriptx_ir::{BinaryOp, Block, CastOp, Function, Inst, Op, Type, Value};

use crate::analysis::alias::Clobbers;
use crate::analysis::memory_ssa::{Access, AccessKind, MemorySsa};
use crate::passes::builder::Builder;
use crate::rewrite::Edit;

/// How many writes and joins one load looks through.
const MAX_STEPS: usize = 48;

pub(super) enum Source {
    /// Those of a stored value, from an offset on.
    Store {
        store: Inst,
        value: Value,
        offset: u64,
    },
    Memory(Access),
}

pub(super) struct Loads<'a> {
    clobbers: Clobbers<'a>,
    flow: &'a Flow,
    ssa: &'a MemorySsa,
    parents: SecondaryMap<Inst, Option<Block>>,
    stops_at_joins: bool,
    /// What may change memory in the loop of each header.
    writers: RefCell<FxHashMap<Block, Vec<Inst>>>,
    /// What writes to each private object.
    fillers: OnceCell<FxHashMap<Value, Vec<Inst>>>,
}

impl<'a> Loads<'a> {
    pub fn new(clobbers: Clobbers<'a>, flow: &'a Flow, ssa: &'a MemorySsa, stops_at_joins: bool) -> Self {
        Self {
            clobbers,
            flow,
            ssa,
            parents: clobbers.function.parents(),
            stops_at_joins,
            writers: RefCell::default(),
            fillers: OnceCell::new(),
        }
    }

    /// `None` unless `load` is plain.
    pub fn source(&self, load: Inst) -> Option<Source> {
        let (_, location) = self.clobbers.place(load)?;
        let reaching = self.ssa.inputs(self.ssa.access(load, location)?)[0];
        let clobber = self.clobber(load, reaching, &mut { MAX_STEPS });
        let stored =
            if let AccessKind::Def(write) = self.ssa.kind(clobber) { self.stored(write, load) } else { None };
        Some(stored.or_else(|| self.only_store(load)).unwrap_or(Source::Memory(clobber)))
    }

    /// The one store to a pointer that is kept in an alloca, however far away. Until that pointer is out of memory, what it
    /// points to has escaped, and its address space is unknown.
    fn only_store(&self, load: Inst) -> Option<Source> {
        let (function, (_, location)) = (self.clobbers.function, self.clobbers.place(load)?);
        let object =
            location.private_object().filter(|_| !self.stops_at_joins && function[load].ty == Type::PTR)?;
        let fillers = self.fillers.get_or_init(|| self.find_fillers()).get(&object)?;
        let mut writes =
            fillers.iter().copied().filter(|&it| self.clobbers.aliasing.may_change(it, location));
        let store = writes.next().filter(|_| writes.next().is_none())?;
        let (from, to) = (self.parents[store]?, self.parents[load]?);
        // Outside loops, no lifetime starts again between the two.
        (from != to
            && self.flow.dominators.dominates(from, to)
            && self.flow.cycles.innermost(from).is_none())
        .then_some(())?;
        self.stored(store, load)
    }

    fn find_fillers(&self) -> FxHashMap<Value, Vec<Inst>> {
        let (function, mut found) = (self.clobbers.function, FxHashMap::<Value, Vec<Inst>>::default());
        let is_marker = |op: &Op| matches!(op.intrinsic(), Some(Kind::LifetimeStart | Kind::LifetimeEnd));
        for inst in function.insts().filter(|&it| !is_marker(&function[it].op)) {
            let objects = self
                .clobbers
                .aliasing
                .footprint(inst)
                .changed_locations()
                .filter_map(|it| it.private_object());
            objects.for_each(|object| found.entry(object).or_default().push(inst));
        }
        found
    }

    fn clobber(&self, load: Inst, mut access: Access, steps: &mut usize) -> Access {
        while let Some(left) = steps.checked_sub(1) {
            *steps = left;
            access = match self.ssa.kind(access) {
                AccessKind::Def(write) if self.clobbers.misses(write, load) => self.ssa.inputs(access)[0],
                AccessKind::Def(write) => {
                    return self.before_copy(write, access, load, steps).unwrap_or(access);
                }
                AccessKind::Phi if !self.stops_at_joins => {
                    return self.through_join(load, access, steps).unwrap_or(access);
                }
                _ => break,
            };
        }
        access
    }

    /// The clobber before `write`, if that stores what the bytes of `load` held then. Wherever it goes, they stay the same.
    fn before_copy(&self, write: Inst, access: Access, load: Inst, steps: &mut usize) -> Option<Access> {
        let (function, size) = (self.clobbers.function, self.clobbers.place(load)?.1.size()?);
        let Op::Store { value: Value::Inst(earlier), .. } = function[write].op else { return None };
        let is_aligned =
            |it: Inst| function[it].op.access().is_some_and(|it| it.1.is_plain() && it.1.align >= size);
        let is_same = function[earlier].op == function[load].op
            && (&function[earlier].ty, &function[earlier].metadata.get("range"))
                == (&function[load].ty, &None);
        (is_same && size.is_power_of_two() && is_aligned(write) && is_aligned(earlier)).then_some(())?;
        let reaching = self.ssa.inputs(self.ssa.access(earlier, self.clobbers.place(earlier)?.1)?)[0];
        let before = self.clobber(load, self.ssa.inputs(access)[0], steps);
        (before == self.clobber(load, reaching, steps)).then_some(before)
    }

    /// The clobber that all ways to `phi` have.
    fn through_join(&self, load: Inst, phi: Access, steps: &mut usize) -> Option<Access> {
        let (block, function) = (self.ssa.block(phi), self.clobbers.function);
        let mut inputs =
            self.flow.cfg.predecessors(block).iter().zip(self.ssa.inputs(phi)).collect::<Vec<_>>();
        if self.flow.starts_cycle(block) {
            let it = self.flow.loop_at(block)?;
            let is_fixed = |value: Value| {
                value.as_inst().and_then(|it| self.parents[it]).is_none_or(|home| !it.contains(home))
            };
            is_fixed(self.clobbers.place(load)?.0).then_some(())?;
            let writes = |&inst: &Inst| self.clobbers.aliasing.footprint(inst).pieces().any(|piece| piece.1);
            let mut writers = self.writers.borrow_mut();
            let writers = writers.entry(block).or_insert_with(|| it.insts(function).filter(writes).collect());
            writers.iter().all(|&inst| self.clobbers.always_misses(inst, load, is_fixed)).then_some(())?;
            inputs.retain(|input| !it.contains(*input.0));
        }
        let mut found = inputs.into_iter().map(|input| self.clobber(load, *input.1, steps));
        found.next().filter(|&first| found.all(|other| other == first))
    }

    fn stored(&self, write: Inst, load: Inst) -> Option<Source> {
        let (function, layout) = (self.clobbers.function, &self.clobbers.module.layout);
        let Op::Store { value, .. } = function[write].op else { return None };
        let offset = u64::try_from(self.clobbers.distance(write, load)?).ok()?;
        let (from, to) = (function.type_of(value), &function[load].ty);
        let is_number = |ty: &Type| {
            matches!(ty, Type::Int(_) | Type::Float(_)) && layout.scalar_width(ty).is_multiple_of(8)
        };
        let (len, size) = (layout.store_size(to), layout.store_size(from));
        let is_lane = from.scalar() == to && is_number(to) && offset.is_multiple_of(len);
        let is_part =
            !self.stops_at_joins && offset + len <= size && (is_lane || (is_number(from) && is_number(to)));
        ((from == to && offset == 0) || is_part).then_some(Source::Store { store: write, value, offset })
    }
}

/// What `load` reads at `offset` in the stored `value`.
pub(super) fn take_part(
    function: &mut Function,
    edits: &mut Vec<Edit>,
    load: Inst,
    value: Value,
    offset: u64,
) -> Value {
    let (from, to) = (function.type_of(value).clone(), function[load].ty.clone());
    let width = |ty: &Type| ty.int_width().or(ty.float_kind().map(|kind| kind.width())).unwrap_or(8);
    let mut builder = Builder::new(function, load);
    let part = if from == to {
        value
    } else if from.vector_len().is_some() {
        let index = builder.int(32, 8 * offset / u64::from(width(&to)));
        builder.insert(Op::ExtractElement { vector: value, index }, to).into()
    } else {
        let whole = Type::Int(width(&from));
        let (lhs, rhs) =
            (builder.cast(CastOp::Bitcast, value, whole.clone()), builder.int(width(&from), 8 * offset));
        let shifted = if offset == 0 {
            lhs
        } else {
            builder.insert(Op::Binary { op: BinaryOp::LShr, lhs, rhs }, whole).into()
        };
        let bits = builder.cast(CastOp::Trunc, shifted, Type::Int(width(&to)));
        builder.cast(CastOp::Bitcast, bits, to)
    };
    edits.append(&mut builder.edits);
    part
}
