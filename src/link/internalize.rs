//! A whole program has no other module that could use or replace its symbols.

use veriptx_ir::analysis::Mentions;
use veriptx_ir::{AddrSpace, Linkage, Module, OrderedSet, Placement, Symbol};

/// Makes internal what the host cannot name: the functions that are not kernels, and the shared variables. What
/// `llvm.used` lists stays as it is.
pub fn internalize(module: &mut Module) {
    let mentions = Mentions::new(module);
    let functions = module.definitions().filter(|it| it.has_body() && !it.is_kernel());
    let variables =
        module.globals.values().filter(|it| it.space == AddrSpace::SHARED && it.initializer.is_some());
    let all = functions.map(|it| (&it.name, it.linkage)).chain(variables.map(|it| (&it.name, it.linkage)));
    let listed: OrderedSet<_> =
        module.globals.get_key_value("llvm.used").into_iter().flat_map(|it| mentions.within(it.0)).collect();
    let is_offered = |linkage: Linkage| !linkage.is_local() && linkage != Linkage::AvailableExternally;
    let names: OrderedSet<Symbol> = all
        .filter(|it| is_offered(it.1) && !mentions.is_hidden(it.0) && !listed.contains(it.0))
        .map(|it| it.0.clone())
        .collect();
    let hide = |linkage: &mut Linkage, placement: &mut Placement| {
        (*linkage, placement.comdat) = (Linkage::Internal, None);
        placement.qualifiers.retain(|it| it.starts_with("thread_local"));
    };
    for name in &names {
        module.functions.get_mut(name).into_iter().for_each(|it| hide(&mut it.linkage, &mut it.placement));
        module.globals.get_mut(name).into_iter().for_each(|it| hide(&mut it.linkage, &mut it.placement));
    }
}
