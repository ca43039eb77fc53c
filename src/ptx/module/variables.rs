//! Declarations of the module's variables.

use rustc_hash::FxHashMap;
use veriptx_ir::{Global, Linkage, Type};

use super::initializer::Initializer;
use super::{linkage_directive, references};
use crate::ptx::Error;
use crate::ptx::error::{Result, unsupported};
use crate::ptx::lower::Space;
use crate::ptx::symbols::{Symbols, is_directive};

/// Declares each variable after those that its initializer points to.
pub fn declare_all(symbols: &Symbols) -> Result<String, Error> {
    enum Visit<'m> {
        Enter(&'m Global),
        Leave(&'m Global),
    }
    let module = symbols.module;
    let is_wanted = |global: &&Global| global.linkage != Linkage::Private || symbols.is_used(&global.name);
    let mut pending: Vec<_> = module.globals.values().filter(is_wanted).rev().map(Visit::Enter).collect();
    let (mut text, mut is_declared) = (String::new(), FxHashMap::default());
    while let Some(visit) = pending.pop() {
        let (Visit::Enter(global) | Visit::Leave(global)) = visit;
        let declaration = match (visit, is_declared.get(&global.name)) {
            (Visit::Enter(_), Some(true)) => continue,
            (Visit::Enter(_), Some(false)) => {
                unsupported("an initializer that leads back to its own variable")
            }
            (Visit::Enter(_), None) => {
                is_declared.insert(&global.name, false);
                pending.push(Visit::Leave(global));
                if let Some(initializer) = global.initializer.as_ref().filter(|_| !is_directive(global)) {
                    initializer.for_each_global(|name| {
                        pending
                            .extend(symbols.resolve(name).and_then(|place| place.variable).map(Visit::Enter));
                    });
                }
                continue;
            }
            (Visit::Leave(_), _) => {
                is_declared.insert(&global.name, true);
                declare(symbols, global)
            }
        };
        text += &declaration.map_err(|problem| problem.at(&global.name, global.line))?;
    }
    Ok(text)
}

fn declare(symbols: &Symbols, global: &Global) -> Result<String> {
    if matches!(&*global.name, "llvm.global_ctors" | "llvm.global_dtors") && global.ty.member_count() > 0 {
        return unsupported("a list of constructors or destructors");
    }
    if is_directive(global) {
        return Ok(String::new());
    }
    if let Some(reference) = symbols.reference(&global.name) {
        return references::declare(symbols, global, reference);
    }
    if global.is_thread_local() {
        return unsupported("a `thread_local` variable");
    }
    let space = Space::of_variable(global.space)?;
    let attribute =
        if symbols.annotation(&global.name) == Some("managed") { " .attribute(.managed)" } else { "" };
    let linkage = match global.linkage {
        Linkage::External if global.initializer.is_none() => ".extern ",
        // It may be defined nowhere, which `.extern` does not allow.
        Linkage::ExternWeak => "",
        Linkage::Common if space == Space::Global => ".common ",
        linkage => linkage_directive(linkage),
    };
    let initializer = Initializer::new(symbols, global.initializer.as_ref())?;
    if !initializer.is_zero() && !matches!(space, Space::Global | Space::Const) {
        return unsupported(format!("an initializer for a variable in `{space}`"));
    }
    let (name, layout) = (symbols.name(&global.name)?, &symbols.module.layout);
    // The padding is part of the object, and code may write it.
    let size = layout.alloc_size(&global.ty);
    let is_scalar = matches!(global.ty, Type::Int(_) | Type::Ptr(_)) && matches!(size, 1 | 2 | 4 | 8);
    let unit = if is_scalar { size } else { initializer.unit(size) };
    let extent = match size / unit {
        _ if is_scalar => String::new(),
        0 if linkage == ".extern " => "[]".into(),
        count => format!("[{}]", count.max(1)),
    };
    let values = match initializer.elements(unit).join(", ") {
        values if values.is_empty() => values,
        value if is_scalar => format!(" = {value}"),
        values => format!(" = {{{values}}}"),
    };
    let letter = if is_scalar || initializer.has_pointers() { 'u' } else { 'b' };
    let align = symbols.align(global);
    Ok(format!("{linkage}{space}{attribute} .align {align} .{letter}{} {name}{extent}{values};\n", 8 * unit))
}
