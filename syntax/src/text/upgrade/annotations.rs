//! `!nvvm.annotations`: what it says of a function becomes that function's convention and attributes.

use veriptx_ir::{
    Attribute, Attributes, ConstantKind, Convention, Function, Metadata, MetadataId, MetadataNode, Module,
};

pub(in crate::text) const ANNOTATIONS: &str = "nvvm.annotations";

/// `is_unshared` says whether the list of annotations is all that mentions a node, which may then be edited.
pub(in crate::text) fn annotations(module: &mut Module, is_unshared: impl Fn(MetadataId) -> bool) {
    let Some(mut entries) = module.named_metadata.get(ANNOTATIONS).cloned() else { return };
    let mut seen = rustc_hash::FxHashSet::default();
    entries.retain(|entry| {
        let Metadata::Ref(id) = *entry else { return true };
        if !seen.insert(id) {
            return false;
        }
        let Some(rest) = module.metadata.get(&id).cloned().and_then(|node| apply_node(module, node)) else {
            return true;
        };
        let is_spent = rest.fields.len() == 1;
        match (is_unshared(id), is_spent) {
            (true, true) => module.metadata.remove(&id),
            (true, false) => module.metadata.insert(id, rest),
            // Applying an annotation twice does no harm.
            (false, _) => None,
        };
        !is_spent
    });
    module.named_metadata.insert(ANNOTATIONS.into(), entries);
}

/// Applies `!{ptr @f, !"key", value, ...}`, and returns what is left of it if the printed module may lose the rest.
fn apply_node(module: &mut Module, mut node: MetadataNode) -> Option<MetadataNode> {
    let (_, Metadata::Constant(subject)) = node.fields.first()? else { return None };
    let ConstantKind::Address(name) = subject.kind.clone() else { return None };
    module.functions.get(&name)?;
    for pair in node.fields.split_off(1).chunks(2) {
        let applied = if let [(_, key), (_, value)] = pair { apply(module, &name, key, value) } else { None };
        if applied.is_none() {
            node.fields.extend_from_slice(pair);
        }
    }
    module.functions[&name].verbatim.is_none().then_some(node)
}

fn apply(module: &mut Module, name: &str, key: &Metadata, value: &Metadata) -> Option<()> {
    let number = |value: &Metadata| value.as_int()?.to_u64();
    let key = key.as_text()?;
    if key == "grid_constant" {
        let positions: Vec<_> = module.node(value)?.operands().map(number).collect::<Option<_>>()?;
        let function = module.functions.get_mut(name)?;
        return positions.into_iter().try_for_each(|position| {
            set(param(function, position)?, Attribute::Text("nvvm.grid_constant".into(), "".into()));
            Some(())
        });
    }
    let (function, value) = (module.functions.get_mut(name)?, number(value)?);
    match key {
        "kernel" if value != 0 => function.convention = Convention::Kernel,
        "kernel" => {}
        // The upper half is the position of a parameter, or 0 for the result.
        "align" => {
            let attributes = match value >> 16 {
                0 => &mut function.attributes.result,
                position => param(function, position)?,
            };
            set(attributes, Attribute::Int("alignstack".into(), value & 0xffff));
        }
        "maxclusterrank" | "cluster_max_blocks" => set_text(function, "maxclusterrank", value.to_string()),
        "minctasm" | "maxnreg" => set_text(function, key, value.to_string()),
        _ => set_axis(function, key, value)?,
    }
    Some(())
}

/// `maxntidy` and the like set one number of a list, where those that are missing are 1.
fn set_axis(function: &mut Function, key: &str, value: u64) -> Option<()> {
    let mut axes = ['x', 'y', 'z'].into_iter().enumerate();
    let (axis, stem) = axes.find_map(|(axis, letter)| Some((axis, key.strip_suffix(letter)?)))?;
    let stem = matches!(stem, "maxntid" | "reqntid" | "cluster_dim_").then(|| stem.trim_end_matches('_'))?;
    let known = function.attributes.function.text(&format!("nvvm.{stem}"));
    let mut sizes: Vec<_> = known.into_iter().flat_map(|list| list.split(',')).take(3).collect();
    sizes.resize(sizes.len().max(axis + 1), "1");
    let value = value.to_string();
    sizes[axis] = &value;
    let list = sizes.join(",");
    set_text(function, stem, list);
    Some(())
}

/// The attributes of the parameter at `position`, counted from 1.
fn param(function: &mut Function, position: u64) -> Option<&mut Attributes> {
    function.attributes.params.get_mut(usize::try_from(position).ok()?.checked_sub(1)?)
}

fn set_text(function: &mut Function, key: &str, value: String) {
    set(&mut function.attributes.function, Attribute::Text(format!("nvvm.{key}").into(), value.into()));
}

fn set(attributes: &mut Attributes, attribute: Attribute) {
    *attributes = attributes.with(attribute);
}
