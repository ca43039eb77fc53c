//! Takes off a call or a load what is plainly true of it, so that it compares equal with and without.

use veriptx_ir::analysis::{Cfg, Cycles, Escapes, Exposure, ModuleEffects, Region, Root};
use veriptx_ir::{Attribute, Function, Inst, Module, Op, Value};

/// Whether each call that is marked `tail` cannot reach an alloca or a `byval` copy of `function`.
fn has_true_tails(module: &Module, effects: &ModuleEffects, function: &Function) -> bool {
    let (escapes, cfg) = (Escapes::new(module, function), Cfg::new(function));
    let is_own = |root: &Root| match *root {
        Root::Param(index) => function.attributes.param(index as usize).typed("byval").is_some(),
        _ => matches!(root, Root::Alloca(_)),
    };
    let escaped = Vec::from_iter(escapes.escaped().filter(|it| is_own(it)).cloned());
    let exposure = Exposure::new(function, &cfg, &Cycles::new(&cfg), &escapes, escaped.clone());
    let is_true = |inst: Inst| {
        let Some(call) = function[inst].op.as_call().filter(|it| it.tail == Some("tail")) else {
            return true;
        };
        let effects = effects.of(module, function, inst);
        let takes_pointer = call.args.iter().any(|&it| function.type_of(it).holds_pointer());
        let reaches_others = takes_pointer || effects.publishes.union(effects.changes) != Region::Nothing;
        // The callee gets only a copy of a `byval` argument.
        let is_handed = |(index, &arg): (usize, &Value)| {
            call.attributes.param(index).typed("byval").is_none()
                && escapes.root(function, arg).is_some_and(|it| is_own(&it))
        };
        !call.args.iter().enumerate().any(is_handed)
            && (!reaches_others || escaped.iter().all(|root| exposure.is_unescaped_at(root, inst)))
    };
    !function.signature.variadic && function.insts().all(is_true)
}

/// What a kernel's `noalias readonly` argument points to never changes, so its loads need not say so.
fn drop_invariant_marks(module: &Module, function: &mut Function) {
    let is_marked = |&it: &Inst| function[it].metadata.get("invariant.load").is_some();
    let marked = Vec::from_iter(function.insts().filter(is_marked));
    if marked.is_empty() || !function.is_kernel() {
        return;
    }
    let escapes = Escapes::new(module, function);
    for inst in marked {
        let Op::Load { pointer, .. } = function[inst].op else { continue };
        let Some(Root::Param(index)) = escapes.root(function, pointer) else { continue };
        let attributes = function.attributes.param(index as usize);
        if attributes.has("noalias") && attributes.has("readonly") && attributes.pointee().is_none() {
            function[inst].metadata.remove(&["invariant.load"]);
        }
    }
}

/// Both `functions` are in `module`. The source only loses promises, and the target only true ones.
pub(super) fn drop_what_is_true(module: &Module, effects: &ModuleEffects, functions: &mut [Function; 2]) {
    let drops_tails = has_true_tails(module, effects, &functions[1]);
    for function in functions {
        drop_invariant_marks(module, function);
        for inst in function.insts().filter(|&it| function[it].op.as_call().is_some()).collect::<Vec<_>>() {
            let Op::Call(call) = &mut function[inst].op else { continue };
            let callee = call
                .callee
                .name()
                .filter(|it| !it.starts_with("llvm."))
                .and_then(|it| module.functions.get(it));
            let is_intrinsic = call.callee.intrinsic().is_some();
            let is_idle = |it: &Attribute| match it {
                Attribute::Flag(name) if ["nounwind", "cold"].contains(&name.as_str()) => true,
                // The table says whether threads meet at an intrinsic, and a callee that is marked truly whether they do at a call.
                Attribute::Flag(name) if **name == *"convergent" => {
                    is_intrinsic
                        || callee.is_some_and(|it| {
                            let meets = |inst| effects.of(module, it, inst).convergent;
                            it.has_body()
                                && !it.linkage.is_replaceable()
                                && it.signature == call.signature
                                && (it.attributes.function.has("convergent") || !it.insts().any(meets))
                        })
                }
                _ => false,
            };
            call.attributes.function = call.attributes.function.filtered(|it| !is_idle(it));
            call.tail = call.tail.filter(|&it| it != "tail" || !drops_tails);
        }
    }
}
