//! The names that a module's symbols have in PTX.

use rustc_hash::{FxHashMap, FxHashSet};
use veriptx_ir::{Module, Symbol};

fn is_identifier_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '_' | '$')
}

pub fn is_identifier(name: &str) -> bool {
    name.chars().all(is_identifier_char)
        && !name.starts_with(|c: char| c.is_ascii_digit())
        && !matches!(name, "" | "_" | "$")
}

/// Whether ptxas may take a function of this name for one of its own routines, such as that for `div.s64`.
pub fn is_reserved(name: &str) -> bool {
    name.starts_with("__cuda_")
}

/// As llc does: `_$_` stands for each character that is not allowed, and a number makes the name unique.
pub fn rename_locals(module: &Module) -> FxHashMap<&Symbol, Symbol> {
    let variables = module.globals.values().map(|global| (&global.name, global.linkage));
    let functions = module.functions.values().map(|function| (&function.name, function.linkage));
    let aliases = module.aliases.values().map(|alias| (&alias.name, alias.linkage));
    let all: Vec<_> = variables.chain(functions).chain(aliases).collect();
    let mut taken: FxHashSet<Symbol> = all.iter().map(|&(name, _)| name.clone()).collect();
    let (mut renamed, mut unnamed_count, mut clash_count) = (FxHashMap::default(), 0, 0);
    for (name, linkage) in all {
        let mut stem = if name.bytes().all(|byte| byte.is_ascii_digit()) {
            unnamed_count += 1;
            format!("__unnamed_{unnamed_count}")
        } else if linkage.is_local() && !is_identifier(name) {
            name.replace(|c| !is_identifier_char(c), "_$_")
        } else if linkage.is_local() && is_reserved(name) && !module.globals.contains_key(name) {
            name.to_string()
        } else {
            continue;
        };
        if !is_identifier(&stem) || (is_reserved(&stem) && !module.globals.contains_key(name)) {
            stem.insert_str(0, "_$_");
        }
        let mut candidate = Symbol::from(stem.as_str());
        while !taken.insert(candidate.clone()) {
            clash_count += 1;
            candidate = format!("{stem}{clash_count}").into();
        }
        renamed.insert(name, candidate);
    }
    renamed
}
