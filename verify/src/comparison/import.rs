//! Brings a function of the target module into the source module, where its names must mean what they did.

use veriptx_ir::{Attachments, Function, Metadata, Module, Op, OrderedSet, Symbol};

use crate::rules::interface::metadata::{MAX_METADATA_NODES, written_out};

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

/// `function` with no reference to its module's metadata, and none that is only advice.
pub(super) fn detached(module: &Module, function: &Function) -> Function {
    let mut copy = function.clone();
    copy.metadata = Attachments::default();
    let mut distinct = OrderedSet::default();
    for inst in function.insts() {
        let data = &mut copy[inst];
        data.records.clear();
        data.metadata.remove(&["dbg", "DIAssignID", "prof", "srcloc"]);
        // What is too large to copy is made to equal nothing on the other side.
        let unique = || Metadata::Word(format!("{function:p} {inst}").into());
        for (kind, node) in &mut data.metadata.0 {
            let of_loop = **kind == *"llvm.loop";
            *node = written_out(module, node, of_loop, &mut distinct, &mut { MAX_METADATA_NODES })
                .unwrap_or_else(unique);
        }
        if let Op::Call(call) = &mut data.op {
            call.metadata_args.iter_mut().for_each(|(_, node)| {
                *node = written_out(module, node, false, &mut distinct, &mut { MAX_METADATA_NODES })
                    .unwrap_or_else(unique)
            });
        }
    }
    copy
}

/// `new` under the name and attributes of `old`. It then promises more, so a proof of it is one of `new`.
pub(super) fn as_version_of(old: &Function, target: &Module, new: &Function) -> Function {
    let mut copy = detached(target, new);
    (copy.name, copy.attributes) = (old.name.clone(), old.attributes.clone());
    copy.placement = old.placement.clone();
    copy
}
