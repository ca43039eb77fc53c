//! What two modules must have alike besides their functions: the host, the linker and the back end can see it.

use veriptx_ir::analysis::underlying_global;
use veriptx_ir::{Global, Linkage, Metadata, Module, OrderedSet, Symbol};

use super::import::{by_content, same_variable};
use crate::is_discardable;

/// The first difference, if there is one.
pub(super) fn difference(source: &Module, target: &Module) -> Option<String> {
    let differ_in = |what: &str| Some(format!("the two modules have different {what}"));
    let is_alike = |[old, new]: [Option<OrderedSet<Metadata>>; 2]| old.is_some() && old == new;
    if source.layout != target.layout {
        differ_in("data layouts")
    } else if source.asm != target.asm {
        differ_in("`module asm`")
    } else if !is_alike([source, target].map(nvvm_flags)) {
        differ_in("NVVM flags")
    } else if !is_alike([source, target].map(|it| annotations(it, [source, target]))) {
        differ_in("`!nvvm.annotations`")
    } else {
        changed_symbol(source, target).map(|name| format!("@{name} is not defined alike in the two modules"))
    }
}

/// The nodes of the list `name` whose operands are `wanted`, or `None` if one is too large to compare.
fn listed(module: &Module, name: &str, wanted: impl Fn(&Metadata) -> bool) -> Option<OrderedSet<Metadata>> {
    let nodes = module.named_metadata.get(name).into_iter().flatten();
    let chosen = nodes.filter(|it| module.node(it).is_some_and(|node| node.operands().any(&wanted)));
    chosen.map(|it| by_content(module, it)).collect()
}

/// They answer `__nvvm_reflect`.
fn nvvm_flags(module: &Module) -> Option<OrderedSet<Metadata>> {
    listed(module, "llvm.module.flags", |it| it.as_text().is_some_and(|key| key.starts_with("nvvm")))
}

/// Those of the variables that `both` have: `managed`, `texture` and so on.
fn annotations(module: &Module, both: [&Module; 2]) -> Option<OrderedSet<Metadata>> {
    let is_in_both = |name: &Symbol| both.iter().all(|it| it.globals.contains_key(name));
    listed(
        module,
        "nvvm.annotations",
        |operand| matches!(operand, Metadata::Constant(it) if underlying_global(it).is_some_and(is_in_both)),
    )
}

/// An exported variable or alias that the target does not have as it was, or something that one leads to.
fn changed_symbol<'m>(source: &'m Module, target: &'m Module) -> Option<&'m Symbol> {
    let is_data = |it: &&Global| it.placement.section.as_deref() != Some("llvm.metadata");
    let kept = source.globals.values().filter(|it| !is_discardable(source, &it.name));
    // Such as a list of constructors, which acts though nothing names it.
    let added = target.globals.values().filter(|it| it.linkage == Linkage::Appending);
    let mut names: OrderedSet<&Symbol> = kept.chain(added).filter(is_data).map(|it| &it.name).collect();
    names.extend(source.aliases.values().filter(|it| !it.linkage.is_local()).map(|it| &it.name));

    let mut index = 0;
    while let Some(&name) = names.get_index(index) {
        let (is_same, contents) = match (target.globals.get(name), target.aliases.get(name)) {
            (Some(new), _) => {
                (source.globals.get(name).is_some_and(|old| serves_as(old, new)), new.initializer.as_ref())
            }
            (_, Some(new)) => (source.aliases.get(name) == Some(new), Some(&new.target)),
            // A function that both define gets a verdict of its own.
            _ => {
                let [old, new] =
                    [source, target].map(|it| it.functions.get(name).map(|it| it.is_definition()));
                (old.is_some() && old == new, None)
            }
        };
        if !is_same {
            return Some(name);
        }
        contents.into_iter().for_each(|it| it.for_each_global(|name| _ = names.insert(name)));
        index += 1;
    }
    None
}

/// Optimizers add alignment and `local_unnamed_addr`, which take nothing from other modules.
fn serves_as(old: &Global, new: &Global) -> bool {
    let mut new = new.clone();
    if new.placement.unnamed_addr == Some("local_unnamed_addr") {
        new.placement.unnamed_addr = old.placement.unnamed_addr;
    }
    if old.placement.align.is_some() && new.placement.align > old.placement.align {
        new.placement.align = old.placement.align;
    }
    same_variable(old, &new)
}
