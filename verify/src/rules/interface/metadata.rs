//! Metadata as it compares in any module.

use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;

use veriptx_ir::{Attachments, Function, Metadata, MetadataNode, Module, Op, OrderedSet};

/// Bounds the copy of one attachment, since nodes may share children or form cycles.
const MAX_METADATA_NODES: usize = 256;

/// `metadata` with its references written out, so that it compares by content in any module.
/// A `distinct` node is known by its place in `distinct`, which counts them as the function mentions them.
fn written_out(
    module: &Module,
    metadata: &Metadata,
    is_anonymous: bool,
    distinct: &mut OrderedSet<Metadata>,
    budget: &mut usize,
) -> Option<Metadata> {
    let Some(node) = module.node(metadata) else { return Some(metadata.clone()) };
    *budget = budget.checked_sub(1)?;
    let has_identity = !is_anonymous && (node.distinct || node.operands().next() == Some(metadata));
    let mut fields = Vec::from_iter(
        has_identity
            .then(|| (None, Metadata::Word(distinct.insert_full(metadata.clone()).0.to_string().into()))),
    );
    for (label, field) in &node.fields {
        if field != metadata && module.node(field).is_none_or(|it| it.kind.is_none()) {
            fields.push((label.clone(), written_out(module, field, false, distinct, budget)?));
        }
    }
    Some(Metadata::Inline(Arc::new(MetadataNode { distinct: false, kind: node.kind.clone(), fields })))
}

/// `metadata` as it compares in any module, unless it is too large.
pub(super) fn by_content(module: &Module, metadata: &Metadata) -> Option<Metadata> {
    written_out(module, metadata, false, &mut OrderedSet::default(), &mut { MAX_METADATA_NODES })
}

/// Whether a `!tbaa` of `function` has a `distinct` node. Which one it is matters in other functions too, and is lost here.
pub(crate) fn has_distinct_tag(module: &Module, function: &Function) -> bool {
    let tags =
        function.insts().flat_map(|inst| &function[inst].metadata.0).filter(|it| it.0.starts_with("tbaa"));
    OrderedSet::from_iter(tags.map(|it| &it.1)).into_iter().any(|tag| {
        let mut distinct = OrderedSet::default();
        written_out(module, tag, false, &mut distinct, &mut { MAX_METADATA_NODES });
        !distinct.is_empty()
    })
}

/// `function` with no reference to its module's metadata, and none that is only advice.
pub(crate) fn detached(module: &Module, function: &Function) -> Function {
    let mut copy = function.clone();
    copy.metadata = Attachments::default();
    let mut distinct = OrderedSet::default();
    for inst in function.insts() {
        let data = &mut copy[inst];
        data.records.clear();
        data.metadata.remove(&["dbg", "DIAssignID", "prof", "srcloc"]);
        // What is too large to copy is made to equal nothing else, in any run.
        let unique = || Metadata::Word(RandomState::new().hash_one(inst).to_string().into());
        for (kind, node) in &mut data.metadata.0 {
            // A loop's node is distinct only in order to name itself, and a bound is only a number.
            let is_anonymous = ["llvm.loop", "fpmath"].contains(&kind.as_str());
            *node = written_out(module, node, is_anonymous, &mut distinct, &mut { MAX_METADATA_NODES })
                .unwrap_or_else(unique);
        }
        if let Op::Call(call) = &mut data.op {
            call.metadata_args.iter_mut().for_each(|(_, node)| {
                *node = written_out(module, node, false, &mut distinct, &mut { MAX_METADATA_NODES })
                    .unwrap_or_else(unique)
            });
        }
    }
    copy
}
