//! Cuts allocas into slices, and gives each a type. Allocas that are copied to each other are cut alike.

use std::collections::BTreeSet;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use veriptx_ir::{Constant, Function, Inst, Module, Op, Type, Value};
use veriptx_verify::may_be_undef;
use veriptx_verify::rules::replace::may_store_tied_bytes;

use super::touches::{Manner, Objects, Touch, moved_type, scalars};

/// The most bytes in a slice that no load or store gives a type.
const WORD: u64 = 8;

pub(super) struct Slice {
    pub alloca: Inst,
    pub bytes: Range<u64>,
    pub ty: Type,
    /// Whether it may hold bytes that were copied from other memory, each with a poison and a provenance of its own.
    is_raw: bool,
}

pub(super) struct Slicing {
    /// Those of each alloca stand together, in order.
    pub slices: Vec<Slice>,
    of_alloca: FxHashMap<Inst, Range<usize>>,
}

/// Allocas that have to stay in memory, each with the reason.
type Unfit = Vec<(Inst, &'static str)>;

/// An alloca, and a touch of it.
type End = (Inst, Touch);

/// The copies between two of `objects`: the destination, and the source.
fn inner_copies(objects: &Objects) -> Vec<[End; 2]> {
    let ends = |manner| {
        let all =
            objects.iter().flat_map(|(&alloca, it)| it.touches.iter().map(move |&touch| (alloca, touch)));
        all.filter(move |end| end.1.manner == manner)
    };
    let sources: FxHashMap<Inst, End> = ends(Manner::CopyOut).map(|end| (end.1.inst, end)).collect();
    ends(Manner::CopyIn).filter_map(|to| Some([to, *sources.get(&to.1.inst)?])).collect()
}

/// The scalars that a load or a store moves, by their bytes in the alloca.
fn typed_parts(module: &Module, function: &Function, touch: &Touch) -> Vec<(Range<u64>, Type)> {
    let ty = matches!(touch.manner, Manner::Load | Manner::Store).then(|| moved_type(function, touch.inst));
    let place = |(offset, ty): (u64, Type)| {
        (touch.offset + offset..touch.offset + offset + module.layout.store_size(&ty), ty)
    };
    ty.into_iter().flat_map(|ty| scalars(module, ty)).map(place).collect()
}

fn cuts(
    module: &Module,
    function: &Function,
    objects: &Objects,
    copies: &[[End; 2]],
) -> FxHashMap<Inst, BTreeSet<u64>> {
    let mut cuts: FxHashMap<Inst, BTreeSet<u64>> = FxHashMap::default();
    for (&alloca, object) in objects {
        let typed =
            object.touches.iter().flat_map(|touch| typed_parts(module, function, touch)).map(|it| it.0);
        let runs = object.touches.iter().map(|touch| touch.offset..touch.offset + touch.len).chain(typed);
        cuts.insert(alloca, runs.flat_map(|run| [run.start, run.end]).collect());
    }
    let spread = |cuts: &mut FxHashMap<Inst, BTreeSet<u64>>| loop {
        let mut has_grown = false;
        for [(a, ours), (b, theirs)] in copies.iter().flat_map(|&[to, from]| [[to, from], [from, to]]) {
            let moved: Vec<u64> = cuts[&a]
                .range(ours.offset..ours.offset + ours.len)
                .map(|it| it - ours.offset + theirs.offset)
                .collect();
            moved.into_iter().for_each(|cut| has_grown |= cuts.entry(b).or_default().insert(cut));
        }
        if !has_grown {
            break;
        }
    };
    spread(&mut cuts);
    // What is left between the scalars is padding, or is only copied. It is cut into words.
    for (&alloca, object) in objects {
        let typed: Vec<_> =
            object.touches.iter().flat_map(|it| typed_parts(module, function, it)).map(|it| it.0).collect();
        let own = cuts.entry(alloca).or_default();
        let runs: Vec<_> = own.iter().zip(own.iter().skip(1)).map(|(&from, &to)| from..to).collect();
        for mut run in runs.into_iter().filter(|run| !typed.contains(run)) {
            while !run.is_empty() {
                run.start += 1 << (run.end - run.start).min(WORD).ilog2();
                own.insert(run.start);
            }
        }
    }
    spread(&mut cuts);
    cuts
}

impl Slicing {
    pub fn new(module: &Module, function: &Function, objects: &Objects) -> Result<Self, Unfit> {
        let copies = inner_copies(objects);
        let (cuts, mut this) = (
            cuts(module, function, objects, &copies),
            Self { slices: Vec::new(), of_alloca: FxHashMap::default() },
        );
        for &alloca in objects.keys() {
            let first = this.slices.len();
            this.slices.extend(
                cuts[&alloca].iter().zip(cuts[&alloca].iter().skip(1)).map(|(&from, &to)| Slice {
                    alloca,
                    bytes: from..to,
                    ty: Type::Void,
                    is_raw: false,
                }),
            );
            this.of_alloca.insert(alloca, first..this.slices.len());
        }
        let is_inner: FxHashSet<Inst> = copies.iter().map(|copy| copy[0].1.inst).collect();
        let ends =
            || objects.iter().flat_map(|(&alloca, it)| it.touches.iter().map(move |touch| (alloca, touch)));
        let (mut unfit, mut split) = (Unfit::new(), Vec::new());
        for (alloca, touch) in ends() {
            let parts = typed_parts(module, function, touch);
            let mut is_split = touch.manner == Manner::Store
                && module.layout.leaves(moved_type(function, touch.inst)).len() < parts.len();
            for (bytes, ty) in parts {
                match this.within(alloca, bytes) {
                    one if one.len() == 1 => unfit.extend(this.slices[one.start].meet(&ty).err()),
                    _ if ty.holds_pointer() => unfit.push((alloca, "a pointer in it is accessed in parts")),
                    _ => is_split |= touch.manner == Manner::Store,
                }
            }
            split.extend(is_split.then_some((alloca, touch.inst)));
            for index in this
                .of(alloca, touch)
                .filter(|_| touch.manner == Manner::CopyIn && !is_inner.contains(&touch.inst))
            {
                this.slices[index].is_raw = true;
            }
        }
        this.unify(&copies, &mut unfit);

        for (alloca, touch) in
            ends().filter(|it| it.1.manner == Manner::CopyOut && !is_inner.contains(&it.1.inst))
        {
            // A register would spread the poison of one byte to the others, and lose a pointer among them.
            let passes_bytes = this.of(alloca, touch).any(|index| this.slices[index].is_raw);
            unfit.extend(passes_bytes.then_some((alloca, "bytes are copied into it and out again")));
        }
        if unfit.is_empty() {
            let joined = this.split_and_joined(function, objects, &copies);
            unfit.extend(with_undef(module, function, objects, split, joined));
        }
        if unfit.is_empty() { Ok(this) } else { Err(unfit) }
    }

    /// The copies from other memory, and the stores, that fill several slices of which one is read along with another.
    fn split_and_joined(
        &self,
        function: &Function,
        objects: &Objects,
        copies: &[[End; 2]],
    ) -> Vec<(Inst, Inst)> {
        let is_inner: FxHashSet<Inst> = copies.iter().map(|copy| copy[0].1.inst).collect();
        let ends =
            objects.iter().flat_map(|(&alloca, it)| it.touches.iter().map(move |touch| (alloca, touch)));
        let wide = ends
            .filter(|(alloca, touch)| !is_inner.contains(&touch.inst) && self.of(*alloca, touch).len() > 1);
        let is_read = |it: &(Inst, &Touch)| matches!(it.1.manner, Manner::Load | Manner::CopyOut);
        let (reads, writes): (Vec<_>, Vec<_>) = wide.partition(is_read);
        let mut origins = FxHashMap::<usize, Vec<usize>>::default();
        for (to, from) in self.copied_slices(copies) {
            origins.entry(to).or_default().push(from);
        }
        let mut pending: Vec<usize> =
            reads.into_iter().flat_map(|(alloca, touch)| self.of(alloca, touch)).collect();
        let mut is_joined = vec![false; self.slices.len()];
        while let Some(slice) = pending.pop() {
            is_joined[slice] = true;
            pending.extend(origins.remove(&slice).into_iter().flatten());
        }
        let is_constant = |touch: &Touch| match function[touch.inst].op {
            Op::Store { value, .. } => value.as_inst().is_none(),
            _ => touch.manner != Manner::CopyIn,
        };
        let joined = writes
            .into_iter()
            .filter(|(alloca, touch)| !is_constant(touch) && self.of(*alloca, touch).any(|it| is_joined[it]));
        joined.map(|(alloca, touch)| (alloca, touch.inst)).collect()
    }

    /// The destination and the source of each slice that is copied.
    fn copied_slices(&self, copies: &[[End; 2]]) -> Vec<(usize, usize)> {
        copies.iter().flat_map(|[to, from]| self.of(to.0, &to.1).zip(self.of(from.0, &from.1))).collect()
    }

    /// Gives the slices that are copied to each other one type, and the rest an integer's.
    fn unify(&mut self, copies: &[[End; 2]], unfit: &mut Unfit) {
        let pairs = self.copied_slices(copies);
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) && unfit.is_empty() {
            for &(to, from) in &pairs {
                // Bytes flow with the copy, and types both ways.
                has_changed |=
                    self.slices[from].is_raw && !std::mem::replace(&mut self.slices[to].is_raw, true);
                for (here, there) in [(to, from), (from, to)] {
                    let [before, ty] = [here, there].map(|it| self.slices[it].ty.clone());
                    unfit.extend(self.slices[here].meet(&ty).err());
                    has_changed |= before != self.slices[here].ty;
                }
            }
        }
        for slice in self.slices.iter_mut().filter(|slice| slice.ty == Type::Void) {
            slice.ty = slice.as_integer();
        }
    }

    /// The slices that make up some bytes.
    pub fn within(&self, alloca: Inst, bytes: Range<u64>) -> Range<usize> {
        let own = self.of_alloca[&alloca].clone();
        let position =
            |offset| own.start + self.slices[own.clone()].partition_point(|it| it.bytes.start < offset);
        position(bytes.start)..position(bytes.end)
    }

    pub fn of(&self, alloca: Inst, touch: &Touch) -> Range<usize> {
        self.within(alloca, touch.offset..touch.offset + touch.len)
    }
}

impl Slice {
    pub fn as_integer(&self) -> Type {
        Type::Int(8 * (self.bytes.end - self.bytes.start) as u32)
    }

    /// Makes room for a value of type `ty`.
    fn meet(&mut self, ty: &Type) -> Result<(), (Inst, &'static str)> {
        self.ty = match (&self.ty, ty) {
            (Type::Ptr(ours), Type::Ptr(theirs)) if ours != theirs => {
                return Err((self.alloca, "it holds pointers to two address spaces"));
            }
            (Type::Void, _) | (_, Type::Ptr(_)) => ty.clone(),
            (ours, _) if ours == ty || ours.holds_pointer() || *ty == Type::Void => ours.clone(),
            _ => self.as_integer(),
        };
        Ok(())
    }
}

/// The allocas that would let each part of a value pick other bits for an `undef`: by a store of a scalar that is `split`,
/// or by a write whose parts are `joined` again.
fn with_undef(
    module: &Module,
    function: &Function,
    objects: &Objects,
    split: Vec<(Inst, Inst)>,
    joined: Vec<(Inst, Inst)>,
) -> Unfit {
    if split.is_empty() && joined.is_empty() {
        return Unfit::new();
    }
    let tainted = may_be_undef(module, function, &objects.keys().copied().collect::<Vec<_>>());
    let is_tainted = |value: Value| match value {
        Value::Inst(inst) => tainted.contains(inst),
        _ => function.as_constant(value).is_some_and(Constant::has_undef),
    };
    let may_move_undef = |write: Inst| match function[write].op {
        Op::Store { value, .. } => value.as_inst().is_some_and(|it| tainted.contains(it)),
        _ => true,
    };
    let may_be_tied = !joined.is_empty() && may_store_tied_bytes(function, is_tainted);
    let writes = split.into_iter().chain(joined.into_iter().filter(|_| may_be_tied));
    writes.filter(|it| may_move_undef(it.1)).map(|it| (it.0, "it may hold `undef`, in parts")).collect()
}
