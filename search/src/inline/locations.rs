//! Debug locations that say through which calls they were reached.

use std::sync::Arc;

use veriptx_ir::analysis::LoopMark;
use veriptx_ir::{Attachments, Metadata, MetadataNode, Module};

/// How many calls a location may have been inlined through, and still say so.
const MAX_LOCATION_DEPTH: usize = 24;

/// Makes the locations in `metadata` say that they were reached through the call at `site`.
pub(super) fn relocate(module: &Module, metadata: &mut Attachments, site: Option<&Metadata>) {
    let tuple = |operands: Vec<Metadata>| {
        let fields = operands.into_iter().map(|operand| (None, operand)).collect();
        Metadata::Inline(Arc::new(MetadataNode { distinct: false, kind: None, fields }))
    };
    let location = site.map(|site| {
        let own = metadata.get("dbg").and_then(|own| inlined_at(module, own, site, MAX_LOCATION_DEPTH));
        ("dbg".into(), own.unwrap_or_else(|| site.clone()))
    });
    metadata.remove(&["dbg", "DIAssignID"]);
    metadata.0.extend(location);
    // A loop's mark may name places in the callee, which have no way to say so.
    for (_, mark) in metadata.0.iter_mut().filter(|it| *it.0 == *LoopMark::KIND) {
        let operands = || module.node(mark).into_iter().flat_map(MetadataNode::operands);
        let is_place = |it: &Metadata| module.node(it).is_some_and(|node| node.kind.is_some());
        if operands().any(is_place) {
            let properties = operands().filter(|&it| it != mark && !is_place(it)).cloned();
            *mark = tuple([tuple(Vec::new())].into_iter().chain(properties).collect());
        }
    }
}

fn inlined_at(module: &Module, location: &Metadata, site: &Metadata, depth: usize) -> Option<Metadata> {
    let depth_of_site = std::iter::successors(Some(site), |it| module.node(it)?.field("inlinedAt"));
    let node = module.node(location).filter(|_| depth_of_site.take(depth).count() < depth)?;
    let outer =
        node.field("inlinedAt").map_or(Some(site.clone()), |it| inlined_at(module, it, site, depth - 1))?;
    let own = node.fields.iter().filter(|field| field.0.as_deref() != Some("inlinedAt")).cloned();
    let fields = own.chain([(Some("inlinedAt".into()), outer)]).collect();
    Some(Metadata::Inline(Arc::new(MetadataNode { distinct: false, kind: node.kind.clone(), fields })))
}
