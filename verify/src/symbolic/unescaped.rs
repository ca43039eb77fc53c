//! Objects that have not escaped yet. An event neither publishes nor changes them, and no other pointer loads from them.
//!
//! Taking an object for known to all is always safe, so only those whose writes have changed are followed.

use veriptx_ir::analysis::{Exposure, Root};
use veriptx_ir::intrinsics::Kind;
use veriptx_ir::{AddrSpace, Inst, Op, OrderedSet};

use super::{Machine, Partition, Partitions, Role, Side, Site};
use crate::model::{Extent, ObjectKind};
use crate::term::Term;

pub(super) struct Unescaped {
    roots: OrderedSet<Root>,
    /// In the source, and in the target. An object counts only where it has escaped in neither.
    exposures: [Exposure; 2],
}

impl Unescaped {
    pub fn new(sides @ [source, target]: [&Side<'_>; 2], partitions: &Partitions) -> Self {
        let written = |inst: Inst| match (&source.function[inst].op, source.function[inst].op.intrinsic()) {
            (Op::Store { pointer, .. }, _) => Some(*pointer),
            (Op::Call(call), Some(Kind::Memset | Kind::Memcpy | Kind::Memmove)) => Some(call.args[0]),
            _ => None,
        };
        let has_changed = |&inst: &Inst| {
            target.parents[inst].is_none() || source.function[inst].op != target.function[inst].op
        };
        let pointers = source.function.insts().filter(has_changed).filter_map(written);
        let roots: OrderedSet<Root> = pointers
            .filter(|&pointer| partitions.of(source, pointer) == Partition::OPEN)
            .filter_map(|pointer| source.escapes().root(source.function, pointer))
            .filter(|root| matches!(root, Root::Alloca(_) | Root::Heap(_)))
            .collect();
        let exposures =
            sides.map(|it| Exposure::new(it.function, &it.cfg, &it.cycles, it.escapes(), roots.clone()));
        Self { roots, exposures }
    }
}

impl<R: Role> Machine<'_, R> {
    /// The provenance of what `maker` makes, outside all loops.
    pub(super) fn new_object(&self, maker: Inst, is_on_heap: bool) -> Term {
        let (space, kind) = if is_on_heap {
            (AddrSpace::GLOBAL, ObjectKind::Restricted)
        } else {
            (AddrSpace::LOCAL, ObjectKind::Frame)
        };
        self.terms.provenance(space, kind, Some(self.params.len() as u32 + maker.as_u32()), 0)
    }

    /// The objects that the event, the load or the return in hand cannot reach.
    pub(super) fn unescaped(&self) -> Vec<Term> {
        let Unescaped { roots, exposures } = &self.world.unescaped;
        let is_unescaped = |root: &&Root| {
            exposures.iter().all(|exposure| match self.site {
                Site::Inst(inst) => exposure.is_unescaped_at(root, inst),
                _ => exposure.never_escapes(root),
            })
        };
        let provenance = |root: &Root| match *root {
            Root::Alloca(maker) => Some(self.new_object(maker, false)),
            Root::Heap(maker) => Some(self.new_object(maker, true)),
            Root::Param(_) | Root::Global(_) => None,
        };
        roots.iter().filter(is_unescaped).filter_map(provenance).collect()
    }

    /// An earlier event may have released an object before it escaped. Any event can pass its address on and so
    /// complete that hand-over, as a relaxed store or a shuffle does after a fence. So it publishes the object.
    pub(super) fn publish_newly_escaped(
        &mut self,
        unescaped: &[Term],
        published: &mut Vec<(Partition, Extent)>,
    ) {
        if published.contains(&(Partition::OPEN, Extent::All)) {
            self.withheld.extend(unescaped);
        } else {
            let known = self.withheld.iter().filter(|object| !unescaped.contains(object));
            published.extend(known.map(|&object| (Partition::OPEN, Extent::Object(object))));
        }
    }
}
