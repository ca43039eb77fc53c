//! Copies chosen symbols of one library into a module, under names that are free there.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use veriptx_ir::{
    Attachments, Function, Global, Linkage, Metadata, MetadataId, MetadataNode, Module, OrderedSet, Symbol,
};
use veriptx_syntax::text::{self, Renaming};

use super::{conflicts, directives, uses};

/// `is_elsewhere` says whether the module or another library has a use for a name.
pub fn import(
    module: &mut Module,
    library: &Module,
    names: &OrderedSet<Symbol>,
    is_elsewhere: impl Fn(&Symbol) -> bool,
    taken: &mut FxHashSet<Symbol>,
) -> Result<(), String> {
    conflicts::of_import(module, library, names)?;
    let first_node = module.metadata.last_key_value().map_or(0, |last| last.0.0.saturating_add(1));
    let mut renaming = Renaming { first_node, ..Renaming::default() };
    for name in names.iter().filter(|name| uses::linkage(library, name).is_some_and(Linkage::is_local)) {
        if is_elsewhere(name) && uses::is_for_the_host(library, name) {
            return Err(format!("another input has a use for the name @{name}, by which the host finds it"));
        }
        if is_elsewhere(name) || is_number(name) {
            renaming.globals.insert(name.clone(), free_name(name, |it| taken.insert(it.clone())));
        }
    }
    for (name, _) in
        library.types.iter().filter(|(name, ty)| module.types.get(*name).is_some_and(|it| it != *ty))
    {
        if is_number(name) {
            return Err(format!("its type `%{name}` is not the input's: give one of them a name"));
        }
        let is_free = |it: &Symbol| !module.types.contains_key(it) && !library.types.contains_key(it);
        renaming.types.insert(name.clone(), free_name(name, is_free));
    }
    let part = excerpt(module, library, names, &renaming)?;
    let part = text::parse(&renaming.apply(&part.to_string())).map_err(|error| error.message)?;
    merge(module, part)
}

fn is_number(name: &Symbol) -> bool {
    name.bytes().all(|byte| byte.is_ascii_digit())
}

fn free_name(stem: &Symbol, is_free: impl FnMut(&Symbol) -> bool) -> Symbol {
    (1u64..).map(|number| format!("{stem}.linked{number}").into()).find(is_free).expect("names never run out")
}

/// A module of the chosen symbols alone.
fn excerpt(
    module: &Module,
    library: &Module,
    names: &OrderedSet<Symbol>,
    renaming: &Renaming,
) -> Result<Module, String> {
    let mut part =
        Module { layout: module.layout.clone(), types: library.types.clone(), ..Module::default() };
    // What the module has already, or will get elsewhere, may have a definition here whose uses were not followed.
    let is_whole = |name| uses::mentioned_by(library, name).into_iter().all(|it| names.contains(it));
    for name in uses::names(library).filter(|&name| names.contains(name)) {
        if let Some(function) = library.functions.get(name) {
            if let Some(verbatim) = &function.verbatim {
                return Err(format!("@{name} has {}, which cannot be linked", verbatim.construct));
            }
            let function = if is_whole(name) {
                function.clone()
            } else {
                Function::new(name.clone(), function.signature.clone())
            };
            let function = detached(function, library, renaming, &mut part.metadata);
            part.functions.insert(name.clone(), function);
        } else if let Some(mut global) = library.globals.get(name).cloned() {
            (global.metadata, global.placement.comdat) = (Attachments::default(), None);
            if !is_whole(name) {
                (global.initializer, global.linkage) = (None, Linkage::External);
            }
            part.globals.insert(name.clone(), global);
        } else {
            part.aliases.insert(name.clone(), library.aliases[name].clone());
        }
    }
    directives::copy(library, names, &mut part);
    Ok(part)
}

/// `function` with nothing that ties it to its library but the metadata that is added to `nodes`.
fn detached(
    mut function: Function,
    library: &Module,
    renaming: &Renaming,
    nodes: &mut BTreeMap<MetadataId, MetadataNode>,
) -> Function {
    let unname = |name: &mut Option<Symbol>| _ = name.take_if(|it| renaming.types.contains_key(it));
    (function.metadata, function.placement.comdat) = (Attachments::default(), None);
    function.param_names.iter_mut().for_each(unname);
    for block in function.layout.clone() {
        unname(&mut function[block].name);
        for inst in function[block].insts.clone() {
            let data = &mut function[inst];
            unname(&mut data.name);
            data.records.clear();
            for (_, argument) in data.op.as_call().iter().flat_map(|call| &call.metadata_args) {
                nodes.extend(plain_nodes(library, argument).into_iter().flatten());
            }
            // Lines of the library's source mean nothing here, and its tree of types is not the module's.
            data.metadata.remove(&["srcloc", "tbaa", "tbaa.struct"]);
            data.metadata
                .0
                .retain(|(_, root)| plain_nodes(library, root).map(|it| nodes.extend(it)).is_some());
        }
    }
    function
}

/// The nodes that `root` reaches, if those hold no debug information and no address.
fn plain_nodes(library: &Module, root: &Metadata) -> Option<BTreeMap<MetadataId, MetadataNode>> {
    let (mut nodes, mut pending) = (BTreeMap::new(), vec![root]);
    while let Some(metadata) = pending.pop() {
        match (metadata, library.node(metadata)) {
            (Metadata::Constant(constant), _) if constant.ty.holds_pointer() => return None,
            (_, Some(node)) if node.kind.is_some() => return None,
            (Metadata::Ref(id), Some(node)) if nodes.insert(*id, node.clone()).is_some() => {}
            (_, node) => pending.extend(node.into_iter().flat_map(MetadataNode::operands)),
        }
    }
    Some(nodes)
}

fn merge(module: &mut Module, mut part: Module) -> Result<(), String> {
    directives::append(module, &mut part)?;
    for name in uses::names(&part).filter(|name| !uses::defines(module, name)) {
        let clashes = module.functions.contains_key(name) && part.globals.contains_key(name)
            || module.globals.get(name).is_some_and(|ours| match part.globals.get(name) {
                Some(theirs) => ours.space != theirs.space,
                None => part.functions.contains_key(name),
            });
        if clashes {
            return Err(format!("its @{name} is not the kind of thing that the input declares"));
        }
    }
    let is_new = |name: &Symbol| {
        uses::linkage(module, name).is_none() || (uses::defines(&part, name) && !uses::defines(module, name))
    };
    let new: FxHashSet<Symbol> = uses::names(&part).filter(|name| is_new(name)).cloned().collect();
    for (name, mut function) in part.functions.into_iter().filter(|it| new.contains(&it.0)) {
        function.line = 0;
        function.insts().collect::<Vec<_>>().into_iter().for_each(|inst| function[inst].line = 0);
        if function.has_body() && !function.is_kernel() {
            (function.linkage, function.placement.qualifiers) = (Linkage::Internal, Vec::new());
        }
        module.functions.insert(name, function);
    }
    for (name, theirs) in part.globals {
        if new.contains(&name) {
            module.globals.insert(name, Global { line: 0, ..theirs });
        } else if let Some(ours) = module.globals.get_mut(&name) {
            // One declaration now serves both sides.
            ours.constant &= theirs.constant || ours.initializer.is_some();
            let implied = || ours.ty.is_sized().then(|| module.layout.preferred_align(&ours.ty));
            if theirs.placement.align > ours.placement.align.or_else(implied) {
                ours.placement.align = theirs.placement.align;
            }
        }
    }
    for (name, alias) in part.aliases.into_iter().filter(|it| new.contains(&it.0)) {
        module.functions.shift_remove(&name);
        module.globals.shift_remove(&name);
        module.aliases.insert(name, alias);
    }
    module.types.extend(part.types);
    module.metadata.extend(part.metadata);
    Ok(())
}
