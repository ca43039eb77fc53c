//! `!tbaa`, which promises that no access with a conflicting tag touches the same bytes.
//!
//! A target keeps that promise if the source accesses each such byte too, under a tag that conflicts with as much.

use smallvec::SmallVec;
use veriptx_ir::{Function, Inst, Metadata, MetadataNode};

use crate::symbolic::Access;
use crate::term::Terms;

pub(super) const KINDS: [&str; 2] = ["tbaa", "tbaa.struct"];

fn operands(metadata: &Metadata) -> SmallVec<[&Metadata; 4]> {
    let node: Option<&MetadataNode> = if let Metadata::Inline(node) = metadata { Some(node) } else { None };
    node.into_iter().flat_map(MetadataNode::operands).collect()
}

/// The parts of an `access` of `inst` that have tags. A field that does not plainly fit is `None`.
pub(super) fn tagged<'f>(
    t: &Terms,
    function: &'f Function,
    inst: Inst,
    access: Access,
) -> Vec<(&'f Metadata, Option<Access>)> {
    let [whole, fields] = KINDS.map(|kind| function[inst].metadata.get(kind));
    let field = |entry: &[&'f Metadata]| {
        let [offset, len] = [0, 1].map(|at| entry[at].as_int().and_then(|it| it.to_u64()));
        let (start, all) = access.extent.as_run(t)?;
        (offset?.checked_add(len?)? <= all).then_some(())?;
        Some(Access { extent: t.bytes(t.offset(start, offset?), len?), ..access })
    };
    let fields = fields.map(operands).unwrap_or_default();
    let fields = fields.chunks_exact(3).map(|entry| (entry[2], field(entry)));
    whole.map(|it| (it, Some(access))).into_iter().chain(fields).collect()
}

/// Whether `new` conflicts with no more than `old`: it is the same, or the plain tag of its type or of an ancestor of that.
pub(super) fn is_as_general(new: &Metadata, old: &Metadata) -> bool {
    let parent = |ty: &&'_ Metadata| match operands(ty)[..] {
        [Metadata::Text(_), parent, offset] if offset.as_int().is_some_and(|it| it.is_zero()) => {
            Some(parent.clone())
        }
        _ => None,
    };
    match (&operands(new)[..], &operands(old)[..]) {
        _ if new == old => true,
        (&[base, ty, offset], &[_, own, ..])
            if base == ty && offset.as_int().is_some_and(|it| it.is_zero()) =>
        {
            std::iter::successors(Some(own.clone()), |it| parent(&it)).any(|it| it == *ty)
        }
        _ => false,
    }
}
