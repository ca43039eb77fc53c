//! Local symbols that the target has under other names, as llc gives `@.str` one that PTX can spell.
//!
//! The name of such a symbol means nothing, so the target is the same program with the source's names. A bad guess at
//! which is which only costs a proof.

use std::cell::LazyCell;

use veriptx_ir::analysis::Mentions;
use veriptx_ir::{Module, Symbol};
use veriptx_syntax::text::{self, Renaming};
use veriptx_verify::rules::interface::is_discardable;

/// The symbols that only `module` has, and that nothing but its own IR can name.
fn own<'m>(module: &'m Module, other: &Module) -> Vec<&'m Symbol> {
    let variables = module.globals.values().map(|it| (&it.name, it.linkage));
    let all = variables.chain(module.functions.values().map(|it| (&it.name, it.linkage)));
    let is_in_other = |name: &Symbol| {
        other.globals.contains_key(name)
            || other.functions.contains_key(name)
            || other.aliases.contains_key(name)
    };
    let local = all
        .filter(|(name, linkage)| linkage.is_local() && is_discardable(module, name) && !is_in_other(name));
    let mentions = LazyCell::new(|| Mentions::new(module));
    let is_listed = |name: &Symbol| {
        let mut lists = module.globals.keys().filter(|it| it.starts_with("llvm."));
        mentions.is_hidden(name) || lists.any(|list| mentions.within(list).any(|it| it == name))
    };
    let has_meaning = |name: &Symbol| name.starts_with("llvm.") || name.starts_with("__nvvm_");
    local.map(|it| it.0).filter(|name| !is_listed(name) && !has_meaning(name)).collect()
}

/// `target` with the source's names, if it has any other.
pub(super) fn restored(source: &Module, target: &Module) -> Option<Module> {
    let (mut old, new) = (own(source, target), own(target, source));
    if old.is_empty() || new.is_empty() {
        return None;
    }
    let letters = |name: &Symbol| name.replace(|c: char| !c.is_alphanumeric(), "");
    let is_twin = |old: &Symbol, new: &Symbol| match (source.globals.get(old), target.globals.get(new)) {
        (Some(old), Some(new)) => {
            (old.space, &old.ty, &old.initializer) == (new.space, &new.ty, &new.initializer)
        }
        (None, None) => letters(old) == letters(new),
        _ => false,
    };
    let (mentions, mut renaming) = (Mentions::new(target), Renaming::default());
    for name in new.into_iter().filter(|name| !mentions.may_be_in_text(name)) {
        let twins = (0..old.len()).filter(|&at| is_twin(old[at], name) && !mentions.may_be_in_text(old[at]));
        if let Some(at) = twins.min_by_key(|&at| letters(old[at]) != letters(name)) {
            renaming.globals.insert(name.clone(), old.remove(at).clone());
        }
    }
    // What the reader left out of a function would be forgotten.
    if renaming.globals.is_empty() || target.functions.values().any(|it| it.lost_assumptions) {
        return None;
    }
    let mut renamed = text::parse(&renaming.apply(&target.to_string())).ok()?;
    // Messages go by the lines of the user's file.
    for (name, original) in &target.functions {
        let function = renamed.functions.get_mut(renaming.globals.get(name).unwrap_or(name))?;
        for (inst, same) in Vec::from_iter(function.insts()).into_iter().zip(original.insts()) {
            function[inst].line = original[same].line;
        }
    }
    Some(renamed)
}
