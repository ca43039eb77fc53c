//! libdevice is written for any mode of floats, and takes that of the program, as it does in clang and nvcc.

use veriptx_ir::{Attribute, Function, Module};

use super::libdevice_calls;

fn is_mode(attribute: &Attribute) -> bool {
    matches!(attribute, Attribute::Text(key, _) if key.contains("fp-math") || key.contains("ftz"))
}

fn modes(function: &Function) -> Vec<&Attribute> {
    function.attributes.function.iter().filter(|it| is_mode(it)).collect()
}

/// Gives the functions of `libdevice` the modes of its callers in `module`, if those agree. They can then be inlined.
pub fn inherit_float_modes(module: &Module, libdevice: &mut Module) {
    let wanted = libdevice_calls(module);
    let is_caller = |function: &&Function| {
        let mut callees = function.insts().filter_map(|inst| function[inst].op.as_call()?.callee.name());
        callees.any(|name| wanted.contains(&name))
    };
    let mut all = module.functions.values().filter(is_caller).map(modes);
    let Some(common) = all.next().filter(|first| !first.is_empty() && all.all(|it| it == *first)) else {
        return;
    };
    for function in libdevice.functions.values_mut().filter(|it| it.has_body()) {
        let set = &mut function.attributes.function;
        *set = set.iter().filter(|it| !is_mode(it)).chain(common.iter().copied()).cloned().collect();
    }
}
