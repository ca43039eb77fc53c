//! Which symbols of each library a module needs.

use veriptx_ir::{Constant, Linkage, Module, OrderedSet, Symbol};
use veriptx_verify::rules::interface::is_discardable;

use super::{Error, directives};

pub fn names(module: &Module) -> impl Iterator<Item = &Symbol> {
    module.globals.keys().chain(module.aliases.keys()).chain(module.functions.keys())
}

pub fn linkage(module: &Module, name: &Symbol) -> Option<Linkage> {
    let of_variable = || module.globals.get(name).map(|it| it.linkage);
    module
        .functions
        .get(name)
        .map(|it| it.linkage)
        .or_else(of_variable)
        .or_else(|| Some(module.aliases.get(name)?.linkage))
}

pub fn defines(module: &Module, name: &Symbol) -> bool {
    module.functions.get(name).is_some_and(|it| it.is_definition())
        || module.globals.get(name).is_some_and(|it| it.initializer.is_some())
        || module.aliases.contains_key(name)
}

fn is_local(module: &Module, name: &Symbol) -> bool {
    linkage(module, name).is_some_and(Linkage::is_local)
}

pub fn exports(module: &Module, name: &Symbol) -> bool {
    defines(module, name) && !is_local(module, name)
}

/// Whether `name` is a kernel or a variable that the host may look up.
pub fn is_for_the_host(module: &Module, name: &Symbol) -> bool {
    module.functions.get(name).is_some_and(|it| it.is_kernel() && it.is_definition())
        || (module.globals.contains_key(name) && !name.starts_with("llvm.") && !is_discardable(module, name))
}

/// The symbols that the definition of `name` refers to.
pub fn mentioned_by<'m>(module: &'m Module, name: &Symbol) -> Vec<&'m Symbol> {
    let (mut names, mut constants) = (Vec::new(), Vec::<&Constant>::new());
    constants.extend(module.globals.get(name).and_then(|it| it.initializer.as_ref()));
    constants.extend(module.aliases.get(name).map(|it| &it.target));
    if let Some(function) = module.functions.get(name) {
        if let Some(verbatim) = &function.verbatim {
            names.extend(self::names(module).filter(|it| verbatim.text.contains(it.as_str())));
        }
        for op in function.insts().map(|inst| &function[inst].op) {
            names.extend(op.as_call().and_then(|call| call.callee.name()));
            constants.extend(op.operands().into_iter().filter_map(|&it| function.as_constant(it)));
        }
    }
    constants.into_iter().for_each(|constant| constant.for_each_global(|name| names.push(name)));
    names
}

pub fn used(module: &Module) -> OrderedSet<&Symbol> {
    names(module).flat_map(|name| mentioned_by(module, name)).collect()
}

/// For each library, the definitions that are taken from it and the other symbols that those mention. All that
/// the first `parts` have for the host is taken.
pub fn choose(module: &Module, libraries: &[Module], parts: usize) -> Result<Vec<OrderedSet<Symbol>>, Error> {
    let exporter = |name: &Symbol| libraries.iter().position(|it| exports(it, name));
    let missing = used(module).into_iter().filter(|name| !defines(module, name));
    let mut pending: Vec<_> = missing.filter_map(|name| Some((exporter(name)?, name))).collect();
    for (library, part) in libraries.iter().enumerate().take(parts) {
        let roots = names(part).filter(|name| is_for_the_host(part, name)).chain(directives::kept(part));
        pending.extend(roots.map(|name| (library, name)));
    }
    let mut chosen = vec![OrderedSet::default(); libraries.len()];
    while let Some((library, name)) = pending.pop() {
        let from = &libraries[library];
        if !chosen[library].insert(name.clone()) {
            continue;
        }
        let owner = match is_local(from, name) {
            true => Some(library),
            false if is_local(module, name) => {
                let message =
                    format!("it needs @{name}, which is also the name of something local to the input");
                return Err(Error { library, message });
            }
            false => exporter(name).filter(|_| !defines(module, name)),
        };
        match owner {
            Some(owner) if owner != library => pending.push((owner, name)),
            Some(_) => pending.extend(mentioned_by(from, name).into_iter().map(|it| (library, it))),
            None => {}
        }
    }
    Ok(chosen)
}
