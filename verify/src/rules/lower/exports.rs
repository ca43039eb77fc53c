//! What the host and the linker see of a file, whether or not any function uses it.

use rustc_hash::{FxHashMap, FxHashSet};
use veriptx_ir::analysis::underlying_global;
use veriptx_ir::{Global, Linkage, Module, Symbol};
use veriptx_syntax::ptx;

use super::headers::is_linked_alike;
use super::symbols::{Symbols, resolve};
use crate::rules::interface::is_discardable;

/// The arrays that keep their members in the module, for the host or for assembly.
const USED_LISTS: [&str; 2] = ["llvm.used", "llvm.compiler.used"];

/// Says how `target`, which was read from `text`, first differs from `source`.
pub(super) fn compare([source, target]: [&Module; 2], text: &str, symbols: &Symbols) -> Result<(), String> {
    let from_asm = defined_by_asm(source, text).ok_or("the PTX does not have the `module asm`")?;
    let mut used = FxHashSet::default();
    for list in USED_LISTS.iter().filter_map(|&name| source.globals.get(name)?.initializer.as_ref()) {
        list.for_each_global(|name| _ = used.insert(name));
    }
    let offered: FxHashSet<&Symbol> = offered(target).filter(|name| !from_asm.contains(*name)).collect();
    for old in source.globals.values().filter(|it| !is_note(it)) {
        // Such as a list of constructors, which acts though nothing names it.
        if old.name.starts_with("llvm.") {
            return Err(format!("there is no model of @{}", old.name));
        }
        let is_kept =
            old.initializer.is_some() && (used.contains(&old.name) || !is_discardable(source, &old.name));
        // The linker may prefer what the PTX offers to another module's.
        let is_offered = offered.contains(&symbols.in_target(&old.name));
        if let Some(fault) = symbols.fault(&old.name)
            && (is_offered || (is_kept && old.linkage != Linkage::Private))
        {
            return Err(fault.clone());
        }
    }
    for name in source.aliases.values().filter(|it| !it.linkage.is_local()).map(|it| &it.name) {
        let (new, meant) = (symbols.in_target(name), resolve(source, name).map(|it| symbols.in_target(it)));
        if !target.aliases.contains_key(&new) || meant.as_ref() != resolve(target, &new) {
            return Err(format!("the alias @{name} stands for something else"));
        }
    }
    for old in source.aliases.values() {
        let new = symbols.in_target(&old.name);
        if target.aliases.contains_key(&new) && !is_linked_alike(old.linkage, alias_linkage(target, &new)) {
            return Err(format!("the alias @{} has another linkage", old.name));
        }
    }
    let variables = source
        .globals
        .values()
        .filter(|it| it.initializer.is_some() && !is_note(it))
        .map(|it| (&it.name, it.linkage));
    let defined = variables.chain(source.aliases.values().map(|it| (&it.name, it.linkage)));
    let known: FxHashSet<_> =
        defined.filter(|it| !it.1.is_local()).map(|it| symbols.in_target(it.0)).collect();
    if let Some(name) = offered.into_iter().filter(|it| !known.contains(*it)).min() {
        return Err(format!("only the PTX defines @{name}"));
    }
    // The linker would take such a function for what another module is to define.
    let known: FxHashSet<_> = source
        .functions
        .values()
        .filter(|it| it.is_definition())
        .map(|it| symbols.in_target(&it.name))
        .collect();
    let mut exported = target.definitions().filter(|it| !it.linkage.is_local()).map(|it| &it.name);
    if let Some(name) = exported.find(|name| !known.contains(*name) && !from_asm.contains(*name)) {
        return Err(format!("only the PTX defines @{name}"));
    }
    compare_dynamic_shared([source, target], symbols)
}

/// Whether it is only for the compiler, or is an empty list.
fn is_note(global: &Global) -> bool {
    USED_LISTS.contains(&global.name.as_str())
        || (global.placement.section.as_deref() == Some("llvm.metadata") && !global.name.ends_with("tors"))
        || (global.linkage == Linkage::Appending && global.ty.member_count() == 0)
}

/// ptxas gives an alias the linkage of its function, whatever its prototype says.
fn alias_linkage(module: &Module, name: &Symbol) -> Linkage {
    let function =
        module.aliases.get(name).and_then(|it| module.functions.get(underlying_global(&it.target)?));
    function.map_or(Linkage::Weak, |it| it.linkage)
}

/// The variables and aliases that `module` defines for others.
fn offered(module: &Module) -> impl Iterator<Item = &Symbol> {
    let variables =
        module.globals.values().filter(|it| it.initializer.is_some()).map(|it| (&it.name, it.linkage));
    let aliases = module.aliases.keys().map(|name| (name, alias_linkage(module, name)));
    variables.chain(aliases).filter(|it| !it.1.is_local()).map(|it| it.0)
}

/// `None` unless `text` has the module's assembly word for word, between two statements of the file.
fn defined_by_asm(source: &Module, text: &str) -> Option<FxHashSet<Symbol>> {
    let asm = source.asm.join("\n");
    if asm.trim().is_empty() {
        return Some(FxHashSet::default());
    }
    let start = text.find(&format!("\n{asm}\n"))? + 1;
    let [before, after] = [start, start + asm.len()].map(|end| ptx::parse_for_proof(&text[..end]).ok());
    let (before, after) = (before?, after?);
    let defined = |module: &Module| -> FxHashSet<Symbol> {
        offered(module).chain(module.definitions().map(|it| &it.name)).cloned().collect()
    };
    Some(&defined(&after) - &defined(&before))
}

/// The arrays that start at one address in the IR must do so in the PTX.
fn compare_dynamic_shared([source, target]: [&Module; 2], symbols: &Symbols) -> Result<(), String> {
    let mut firsts = FxHashMap::default();
    for old in source.globals.values() {
        let new = target.globals.get(&symbols.in_target(&old.name));
        let aligns = old
            .dynamic_shared_align(&source.layout)
            .zip(new.map(|it| it.dynamic_shared_align(&target.layout)));
        let Some((before, after)) = aligns else { continue };
        let (first, align) = *firsts.entry(before).or_insert((&old.name, after));
        if align != after {
            return Err(format!("@{first} and @{} may start at different addresses in the PTX", old.name));
        }
    }
    Ok(())
}
