//! Which functions have to be judged for a step to be proved.

use rustc_hash::FxHashSet;
use veriptx_ir::analysis::Mentions;
use veriptx_ir::print::GlobalName;
use veriptx_ir::{Function, Module, Op, Symbol};
use veriptx_verify::rules::interface::is_discardable;

use super::outline::Changes;

fn symbols(module: &Module) -> impl Iterator<Item = &Symbol> {
    module.globals.keys().chain(module.aliases.keys()).chain(module.functions.keys())
}

/// The functions that nothing uses, and whose body is one `unreachable`. The inliner leaves a function so until it
/// deletes it, which it does when all others are done.
pub(super) fn abandoned(module: &Module) -> FxHashSet<&Symbol> {
    let is_empty = |it: &&Function| it.size() == 1 && it.terminator(it.entry()) == &Op::Unreachable;
    let empty = module.definitions().filter(is_empty).map(|it| &it.name);
    let mut found = FxHashSet::from_iter(empty.filter(|name| is_discardable(module, name)));
    if !found.is_empty() {
        let mentions = Mentions::new(module);
        symbols(module).flat_map(|it| mentions.within(it)).for_each(|used| _ = found.remove(used));
        found.retain(|name| !mentions.is_hidden(name));
    }
    found
}

/// Those of `names`, and the functions and variables that name one, be it through any number of variables.
fn with_users<'m>(module: &'m Module, mut names: FxHashSet<&'m Symbol>) -> FxHashSet<&'m Symbol> {
    let mentions = Mentions::new(module);
    let users = |names: &FxHashSet<&Symbol>| {
        Vec::from_iter(symbols(module).filter(|it| mentions.within(it).any(|it| names.contains(it))))
    };
    let mut count = 0;
    while std::mem::replace(&mut count, names.len()) < count {
        names.extend(users(&names).into_iter().filter(|it| !module.functions.contains_key(*it)));
    }
    names.extend(users(&names));
    // One that is kept as text may name anything.
    names.extend(module.functions.values().filter(|it| it.verbatim.is_some()).map(|it| &it.name));
    names
}

/// Those that changed, and those that name a variable or a function that now looks different to them. Any other is the
/// same text, with the same meaning once these are proved.
pub(super) fn affected<'m>(
    [source, target]: [&'m Module; 2],
    changes: &Changes<'_>,
    may_abandon: bool,
) -> FxHashSet<&'m Symbol> {
    let named = |names: &[&str]| {
        let names = FxHashSet::from_iter(names.iter().copied());
        FxHashSet::from_iter(symbols(source).filter(|it| names.contains(&*GlobalName(it).to_string())))
    };
    let (mut affected, unlike) = (named(&changes.bodies), named(&changes.interfaces));
    // A symbol that the reader has renamed or removed cannot be traced.
    // It also moves `!nvvm.annotations` into the functions that they are about.
    if changes.reach_all
        || changes.in_settings
        || affected.len() < changes.bodies.len()
        || unlike.len() < changes.interfaces.len()
    {
        affected.extend(source.functions.keys());
    } else if !unlike.is_empty() {
        affected.extend(with_users(source, unlike));
    }
    let mut gone = abandoned(target);
    // Its callers are judged with what it promises of its result.
    let header = |module: &'m Module, name: &Symbol| {
        module.functions.get(name).map(|it| (it.linkage, &it.attributes.result))
    };
    gone.retain(|name| {
        may_abandon && is_discardable(source, name) && header(source, name) == header(target, name)
    });
    affected.retain(|name| !gone.contains(name));
    // What bears on the whole module is compared along with any function.
    let in_both = || {
        let is_kept = |it: &&Function| target.functions.get(&it.name).is_some_and(Function::is_definition);
        source.functions.values().filter(|it| it.is_definition() && !gone.contains(&it.name)).filter(is_kept)
    };
    if !in_both().any(|it| affected.contains(&it.name)) {
        affected.extend(in_both().min_by_key(|it| (!it.has_body(), it.size())).map(|it| &it.name));
    }
    affected
}
