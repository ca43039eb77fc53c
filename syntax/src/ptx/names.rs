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

/// How ptxas starts the names of its own routines, and of the registers of instructions that it expands as macros.
const RESERVED: &str = "__cuda_";

/// The first word of `text` that ptxas may take for one of those, wherever it stands.
pub fn reserved_word(text: &str) -> Option<&str> {
    let mut starts = text.match_indices(RESERVED).map(|it| it.0);
    let start = starts.find(|&it| !text[..it].ends_with(is_identifier_char))?;
    text[start..].split(|c| !is_identifier_char(c)).next()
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
        } else if linkage.is_local() && (!is_identifier(name) || name.starts_with(RESERVED)) {
            name.replace(|c| !is_identifier_char(c), "_$_")
        } else {
            continue;
        };
        if !is_identifier(&stem) || stem.starts_with(RESERVED) {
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
