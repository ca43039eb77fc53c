//! An alloca may have other `!tbaa` tags in each of its lives. So the target must part those lives as the source does.

use rustc_hash::{FxHashMap, FxHashSet};
use veriptx_ir::analysis::Root;
use veriptx_ir::intrinsics::Kind;
use veriptx_ir::{Inst, OrderedMap};

use super::Checker;
use crate::rules::simulate::tags::KINDS;
use crate::symbolic::{Point, Side};

fn in_order<'s>(side: &'s Side<'_>) -> impl Iterator<Item = Inst> + 's {
    side.cfg.reverse_postorder().iter().flat_map(|&it| side.function[it].insts.iter().copied())
}

/// The alloca whose life `inst` starts.
fn started(side: &Side<'_>, inst: Inst) -> Option<Inst> {
    let op = &side.function[inst].op;
    op.as_call().filter(|_| op.intrinsic() == Some(Kind::LifetimeStart))?.args[0].as_inst()
}

/// For each instruction, the latest start of `alloca` that stands before it.
fn lives(side: &Side<'_>, alloca: Inst) -> FxHashMap<Inst, Option<Inst>> {
    let step = |latest: &mut Option<Inst>, inst| {
        *latest = Some(inst).filter(|&it| started(side, it) == Some(alloca)).or(*latest);
        Some((inst, *latest))
    };
    in_order(side).scan(None, step).collect()
}

impl Checker<'_> {
    pub(super) fn note_start(&mut self, at: Point, inst: Inst) {
        if started(self.target, inst).is_some() && self.trace.steps[inst].at == Some(at) {
            self.kept_starts.insert(inst);
        }
    }

    /// A tagged access of the target that may share a life with one that the source kept apart from it.
    pub(super) fn tag_of_another_life(&self) -> Option<Inst> {
        let (source, target, function) = (self.source, self.target, self.target.function);
        let mut starts = OrderedMap::<Inst, Vec<Inst>>::default();
        for inst in in_order(source).filter(|_| self.hints.is_unaided()) {
            started(source, inst).into_iter().for_each(|it| starts.entry(it).or_default().push(inst));
        }
        let repeats = |&it: &Inst| source.parents[it].is_some_and(|it| source.header_of(it).is_some());
        starts.retain(|&alloca, all| target.parents[alloca].is_some() && (all.len() > 1 || repeats(&all[0])));
        let tags = |inst: Inst| KINDS.map(|it| function[inst].metadata.get(it));
        starts.iter().find_map(|(&alloca, all)| {
            let object = Root::Alloca(alloca);
            let may_reach = |pointer| {
                let root = target.escapes().root(function, pointer);
                function.type_of(pointer).holds_pointer()
                    && root.map_or(target.escapes().has_escaped(&object), |it| it == object)
            };
            let touches = |&it: &Inst| {
                tags(it) != [None; 2] && function[it].op.operands().into_iter().any(|&it| may_reach(it))
            };
            let accesses = Vec::from_iter(in_order(target).filter(touches));
            let kinds = FxHashSet::from_iter(accesses.iter().map(|&it| tags(it)));
            // One `!tbaa.struct` may be of fields that a moved copy puts on one another.
            (kinds.len() > 1 || kinds.iter().any(|it| it[1].is_some())).then_some(())?;
            let [old, new] = [source, target].map(|it| lives(it, alloca));
            let is_kept =
                all.iter().all(|it| self.kept_starts.contains(it) && started(target, *it) == Some(alloca));
            accesses.into_iter().find(|it| !is_kept || old.get(it).is_none_or(|life| *life != new[it]))
        })
    }
}
