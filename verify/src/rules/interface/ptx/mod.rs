//! Holds a file of PTX against a module's manifest.

pub(crate) mod headers;
pub(crate) mod symbols;

use rustc_hash::{FxHashMap, FxHashSet};
use veriptx_ir::analysis::underlying_global;
use veriptx_ir::{Linkage, Module, Symbol};
use veriptx_syntax::ptx;

use self::headers::is_linked_alike;
use self::symbols::{Symbols, resolve};
use super::manifest::{Entry, Kind, Manifest, Settings};

/// Says how `target`, which was read from `text`, first differs from `source`, whether or not any function shows it.
pub(crate) fn compare([source, target]: [&Module; 2], text: &str, symbols: &Symbols) -> Result<(), String> {
    let Manifest { settings, entries, .. } = Manifest::new(source);
    let Settings {
        triple,
        layout,
        asm,
        // Only `!nvvm.annotations` reaches PTX, and `Symbols` has compared that.
        lists: _,
    } = settings;
    if source.foreign_triple().is_some() || layout.narrow_space().is_some() {
        return Err(format!(
            "the IR is not for nvptx64: it has `{}`, `{}`",
            triple.as_deref().unwrap_or_default(),
            layout.as_str()
        ));
    }
    if let Some(name) = ptx::names::reserved_word(text) {
        return Err(format!("ptxas may take `{name}` for a name of its own"));
    }
    let from_asm = defined_by_asm(&asm.join("\n"), text).ok_or("the PTX does not have the `module asm`")?;
    let mut unexplained: FxHashSet<&Symbol> =
        offered(target).filter(|name| !from_asm.contains(*name)).collect();
    for (name, Entry { kind, linkage, is_offered, must_stay }) in entries {
        let new = symbols.in_target(name);
        let is_shown =
            unexplained.contains(&new) || (must_stay && (linkage != Linkage::Private || !asm.is_empty()));
        match kind {
            // Such as a list of constructors, which acts though nothing names it.
            Kind::Variable if name.starts_with("llvm.") => {
                return Err(format!("there is no model of @{name}"));
            }
            Kind::Variable => symbols.fault(name).filter(|_| is_shown).map_or(Ok(()), Err)?,
            Kind::Alias => {
                let (is_there, meant) = (
                    target.aliases.contains_key(&new),
                    resolve(source, name).map(|it| symbols.in_target(it)),
                );
                if (is_offered || (is_shown && !asm.is_empty()))
                    && (!is_there || meant.is_none() || meant.as_ref() != resolve(target, &new))
                {
                    return Err(format!("the alias @{name} stands for something else"));
                }
                if is_there && !is_linked_alike(linkage, alias_linkage(target, &new)) {
                    return Err(format!("the alias @{name} has another linkage"));
                }
            }
            Kind::Function
                if must_stay
                    && !asm.is_empty()
                    && target.functions.get(&new).is_none_or(|it| !it.has_body()) =>
            {
                return Err(format!("the PTX does not define @{name}, which the `module asm` may call"));
            }
            // It gets a verdict of its own.
            Kind::Function => {}
        }
        let is_expected = match target.functions.get(&new).is_some_and(|it| it.has_body()) {
            true => source.functions.get(name).is_some_and(|it| it.is_definition()),
            false => is_offered && kind != Kind::Function,
        };
        if is_expected {
            unexplained.remove(&new);
        }
    }
    // The linker would take it for what another module is to define.
    unexplained.into_iter().min().map_or(Ok(()), |name| Err(format!("only the PTX defines @{name}")))?;
    compare_dynamic_shared([source, target], symbols)
}

/// ptxas gives an alias the linkage of its function, whatever its prototype says.
fn alias_linkage(module: &Module, name: &Symbol) -> Linkage {
    let function =
        module.aliases.get(name).and_then(|it| module.functions.get(underlying_global(&it.target)?));
    function.map_or(Linkage::Weak, |it| it.linkage)
}

/// What `module`, which is PTX, defines for others.
fn offered(module: &Module) -> impl Iterator<Item = &Symbol> {
    let variables =
        module.globals.values().filter(|it| it.initializer.is_some()).map(|it| (&it.name, it.linkage));
    let aliases = module.aliases.keys().map(|name| (name, alias_linkage(module, name)));
    let functions = module.definitions().map(|it| (&it.name, it.linkage));
    variables.chain(aliases).chain(functions).filter(|it| !it.1.is_local()).map(|it| it.0)
}

/// `None` unless `text` has the module's assembly word for word, between two statements of the file.
fn defined_by_asm(asm: &str, text: &str) -> Option<FxHashSet<Symbol>> {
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

/// The arrays that start at one address in the IR must do so in the PTX. ptxas rounds a running offset up for each, so one
/// that is more aligned can part two others.
fn compare_dynamic_shared([source, target]: [&Module; 2], symbols: &Symbols) -> Result<(), String> {
    let mut firsts = FxHashMap::default();
    let greatest = target.globals.values().filter_map(|it| it.dynamic_shared_align(&target.layout)).max();
    for old in source.globals.values() {
        let new = target.globals.get(&symbols.in_target(&old.name));
        let aligns = old
            .dynamic_shared_align(&source.layout)
            .zip(new.map(|it| it.dynamic_shared_align(&target.layout)));
        let Some((before, after)) = aligns else { continue };
        let (first, align) = *firsts.entry(before).or_insert((&old.name, after));
        if *first != old.name && [align, after] != [greatest; 2] {
            return Err(format!("@{first} and @{} may start at different addresses in the PTX", old.name));
        }
    }
    Ok(())
}
