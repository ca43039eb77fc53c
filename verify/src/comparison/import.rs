//! Brings a function of the target module into the source module, where its names must mean what they did.

use veriptx_ir::{Function, Module, Symbol};

use crate::rules::interface::metadata::detached;

pub(super) fn joint_module(source: &Module, target: &Module) -> Module {
    let mut joint = source.clone();
    for (name, function) in target.functions.iter().filter(|(name, _)| is_new_intrinsic(source, name)) {
        // Only the table says what it does.
        joint.functions.insert(name.clone(), Function::new(name.clone(), function.signature.clone()));
    }
    joint
}

fn is_new_intrinsic(source: &Module, name: &Symbol) -> bool {
    !source.functions.contains_key(name) && veriptx_ir::intrinsics::lookup(name).is_some()
}

/// `new` under the name and attributes of `old`. It then promises more, so a proof of it is one of `new`.
pub(super) fn as_version_of(old: &Function, target: &Module, new: &Function) -> Function {
    let mut copy = detached(target, new);
    (copy.name, copy.attributes) = (old.name.clone(), old.attributes.clone());
    (copy.placement, copy.convention) = (old.placement.clone(), old.convention.clone());
    copy
}
