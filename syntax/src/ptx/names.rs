//! The names that a module's symbols have in PTX.

use rustc_hash::{FxHashMap, FxHashSet};
use veriptx_ir::{Module, Symbol};

fn is_identifier_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '_' | '$')
}

/// The words at the end are keywords of ptxas, or of the calling convention.
pub fn is_identifier(name: &str) -> bool {
    name.chars().all(is_identifier_char)
        && !name.starts_with(|c: char| c.is_ascii_digit())
        && !matches!(
            name,
            "" | "_" | "$" | "WARP_SZ" | "A7" | "function_name" | "inlined_at" | "_param" | "func_retval0"
        )
}

/// How ptxas starts the names of its own routines, and of the registers of instructions that it expands as macros.
const RESERVED: [&str; 8] = [
    "__cuda_",
    "cuda__temp",
    "__nv_ptx_builtin_",
    "__nv_reservedSMEM_",
    "__ptxMacroFuncs",
    "$__internal_",
    "__UDT",
    "__UFT",
];

fn is_reserved(name: &str) -> bool {
    RESERVED.iter().any(|it| name.starts_with(it))
}

/// A word of `text` that ptxas may take for one of those, wherever it stands.
pub fn reserved_word(text: &str) -> Option<&str> {
    let mut starts = RESERVED.iter().flat_map(|it| text.match_indices(it)).map(|it| it.0);
    let start = starts.find(|&it| !text[..it].ends_with(is_identifier_char))?;
    text[start..].split(|c| !is_identifier_char(c)).next()
}

/// The special registers, those that the manual leaves out too, without their numbers.
const SPECIAL: &str = "tid ntid laneid warpid nwarpid smid nsmid ctaid nctaid gridid clock clock_hi pm envreg \
    globaltimer globaltimer_lo globaltimer_hi total_smem_size dynamic_smem_size aggr_smem_size is_explicit_cluster \
    clusterid nclusterid cluster_ctaid cluster_nctaid cluster_ctarank cluster_nctarank current_graph_exec stackend \
    stackinit_entry atexit_fragment_addr devtool_at_exit_pc";

/// Whether declaring `name`, or a range of registers that starts so, may hide a special register or one of a macro's.
/// After an instruction that it expands as a macro, ptxas means the special one again.
pub(super) fn may_hide_special(name: &str) -> bool {
    let Some(name) = name.strip_prefix('%') else { return false };
    let stem = name.split(|c: char| c.is_ascii_digit()).next().unwrap_or(name);
    SPECIAL.split(' ').any(|it| it == stem)
        || ["lanemask_", "reserved_smem_offset_", "mbarrier_"].iter().any(|it| stem.starts_with(it))
        || name.contains("_cuda_")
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
        } else if linkage.is_local() && (!is_identifier(name) || is_reserved(name)) {
            name.replace(|c| !is_identifier_char(c), "_$_")
        } else {
            continue;
        };
        if !is_identifier(&stem) || is_reserved(&stem) {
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
