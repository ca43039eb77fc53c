//! Global variables, aliases and the headers of functions.

use rustc_hash::FxHashSet;

use super::{Checked, annotations, check_alignment, constants, same_type};
use crate::print::quote;
use crate::{Alias, Convention, Function, Global, Linkage, Module, Placement, Signature, Symbol, Type};

/// `key` is what the module lists the symbol under.
pub(super) fn check_name(module: &Module, key: &Symbol, name: &Symbol) -> Checked {
    let meanings = [
        module.globals.contains_key(key),
        module.aliases.contains_key(key),
        module.functions.contains_key(key),
    ];
    ensure!(meanings.iter().filter(|&&meaning| meaning).count() == 1, "this name is defined twice");
    ensure!(key == name, "this is listed under another name");
    Ok(())
}

fn check_linkage(module: &Module, linkage: Linkage, placement: &Placement, is_defined: bool) -> Checked {
    match linkage {
        Linkage::External => {}
        Linkage::ExternWeak => ensure!(!is_defined, "a definition cannot be `extern_weak`"),
        _ => ensure!(is_defined, "a declaration cannot be `{linkage}`"),
    }
    if let Some(comdat) = &placement.comdat {
        ensure!(module.comdats.contains_key(comdat), "the comdat {} is not defined", quote(comdat));
        ensure!(is_defined, "a declaration cannot be in a comdat");
    }
    placement.align.map_or(Ok(()), check_alignment)
}

pub(super) fn check_global(module: &Module, key: &Symbol, global: &Global) -> Checked {
    check_name(module, key, &global.name)?;
    check_linkage(module, global.linkage, &global.placement, global.initializer.is_some())?;
    ensure!(global.ty.is_value(), "a global cannot hold {}", quote(&global.ty));
    if let Some(initializer) = &global.initializer {
        ensure!(global.ty.is_sized(), "{} has no size", quote(&global.ty));
        same_type("the initializer", &initializer.ty, &global.ty)?;
        constants::check_constant(module, initializer)?;
    }
    annotations::check_attachments(module, &global.metadata)
}

/// `grounded` gathers the aliases that are known to lead to a variable or a function.
pub(super) fn check_alias<'m>(
    module: &'m Module,
    key: &Symbol,
    alias: &'m Alias,
    grounded: &mut FxHashSet<&'m Symbol>,
) -> Checked {
    check_name(module, key, &alias.name)?;
    check_linkage(module, alias.linkage, &alias.placement, true)?;
    constants::check_constant(module, &alias.target)?;
    ensure!(matches!(alias.target.ty, Type::Ptr(_)), "an alias stands for a pointer");

    // A search in depth, where each alias is visited once on the way down and once on the way up.
    let (mut stack, mut open) = (vec![(alias, false)], FxHashSet::default());
    while let Some((alias, is_done)) = stack.pop() {
        if is_done {
            grounded.insert(&alias.name);
        } else if !grounded.contains(&alias.name) {
            ensure!(open.insert(&alias.name), "this alias leads into a cycle of aliases");
            stack.push((alias, true));
            alias
                .target
                .for_each_global(|name| stack.extend(module.aliases.get(name).map(|next| (next, false))));
        }
    }
    Ok(())
}

pub(super) fn check_header(module: &Module, function: &Function) -> Checked {
    let Signature { result, params, variadic } = &*function.signature;
    let is_intrinsic = function.name.starts_with("llvm.");
    ensure!(!(is_intrinsic && function.has_body()), "an intrinsic cannot have a body");
    ensure!(function.verbatim.is_none(), "a verbatim function cannot have blocks");
    ensure!(
        !matches!(function.linkage, Linkage::Common | Linkage::Appending),
        "a function cannot be `{}`",
        function.linkage
    );
    check_linkage(module, function.linkage, &function.placement, function.has_body())?;

    ensure!(*result == Type::Void || result.is_value(), "a function cannot return {}", quote(result));
    for ty in params {
        ensure!(
            ty.is_value() || (is_intrinsic && *ty == Type::Metadata),
            "a parameter cannot be {}",
            quote(ty)
        );
    }
    ensure!(function.param_names.len() == params.len(), "the parameters and their names differ in number");
    ensure!(!(*variadic && function.convention == Convention::Kernel), "a kernel cannot be variadic");
    annotations::check_attributes(&function.attributes, result, params)?;
    annotations::check_attachments(module, &function.metadata)
}
