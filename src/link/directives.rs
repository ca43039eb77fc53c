//! What a module says of a symbol away from its definition, and has to come along with it.

use veriptx_ir::analysis::underlying_global;
use veriptx_ir::{Constant, ConstantKind, Global, Metadata, Module, OrderedSet, Symbol, Type};

/// The arrays of symbols that no optimizer may remove, or take to be out of others' reach.
pub const KEEP_LISTS: [&str; 2] = ["llvm.used", "llvm.compiler.used"];
const ANNOTATIONS: &str = "nvvm.annotations";

fn entries(list: &Global) -> &[Constant] {
    match list.initializer.as_ref().map(|it| &it.kind) {
        Some(ConstantKind::Members(members)) => members,
        _ => &[],
    }
}

/// `list`, with other entries, of which there is at least one.
fn with_entries(list: &Global, entries: Vec<Constant>) -> Option<Global> {
    let ty = Type::array(entries.len() as u64, entries.first()?.ty.clone());
    let initializer = Some(Constant { ty: ty.clone(), kind: ConstantKind::Members(entries.into()) });
    Some(Global { ty, initializer, line: 0, ..list.clone() })
}

pub fn kept(module: &Module) -> impl Iterator<Item = &Symbol> {
    let lists = KEEP_LISTS.into_iter().filter_map(|name| module.globals.get(name));
    lists.flat_map(entries).filter_map(underlying_global)
}

/// Gives `part` what `library` says of the symbols `names`.
pub fn copy(library: &Module, names: &OrderedSet<Symbol>, part: &mut Module) {
    let is_chosen = |constant: &Constant| underlying_global(constant).is_some_and(|it| names.contains(it));
    for list in KEEP_LISTS.into_iter().filter_map(|name| library.globals.get(name)) {
        let chosen = entries(list).iter().filter(|it| is_chosen(it)).cloned().collect();
        part.globals.extend(with_entries(list, chosen).map(|it| (it.name.clone(), it)));
    }
    for annotation in library.named_metadata.get(ANNOTATIONS).into_iter().flatten() {
        if let (Metadata::Ref(id), Some(node)) = (annotation, library.node(annotation))
            && matches!(node.operands().next(), Some(Metadata::Constant(subject)) if is_chosen(subject))
        {
            part.metadata.insert(*id, node.clone());
            part.named_metadata.entry(ANNOTATIONS.into()).or_default().push(annotation.clone());
        }
    }
}

/// Moves what [`copy`] gave to `part` on to `module`.
pub fn append(module: &mut Module, part: &mut Module) -> Result<(), String> {
    for theirs in KEEP_LISTS.into_iter().filter_map(|name| part.globals.shift_remove(name)) {
        let all = [module.globals.get(&theirs.name).map_or(&[][..], entries), entries(&theirs)].concat();
        if all.iter().any(|it| it.ty != all[0].ty) {
            return Err(format!("its @{} holds other pointers than the input's", theirs.name));
        }
        module.globals.extend(with_entries(&theirs, all).map(|it| (it.name.clone(), it)));
    }
    if let Some(annotations) = part.named_metadata.shift_remove(ANNOTATIONS) {
        module.named_metadata.entry(ANNOTATIONS.into()).or_default().extend(annotations);
    }
    Ok(())
}
