//! Changes to a module that no one function's proof covers. Each has a condition that is checked by looking.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use veriptx_ir::analysis::{Escapes, Mentions, ModuleEffects, Root};
use veriptx_ir::intrinsics::Kind;
use veriptx_ir::{
    AddrSpace, Attribute, AttributeList, Call, Callee, DebugOperand, Function, Linkage, Module, Op,
    Signature, Symbol, Value,
};

use super::is_twin;

/// The most that any access needs.
const MAX_ALIGN: u64 = 16;

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum ModuleEdit {
    /// Removes functions and variables that nothing else names, and that no other module counts on.
    Remove(Vec<Symbol>),
    /// Makes a variable constant that nothing writes.
    MarkConstant(Symbol),
    /// Gives a variable more alignment.
    Align { variable: Symbol, to: u64 },
    /// Removes an unused parameter from a function whose every call is in sight, and from those calls.
    DropParam { function: Symbol, index: usize },
    /// Marks a `noalias` parameter `readonly` that is only read through.
    MarkReadOnly { function: Symbol, index: usize },
    /// Has the calls of one function call another that is written alike. Its address stays its own.
    Redirect { old: Symbol, new: Symbol },
}

/// The error says which condition fails.
type Checked = Result<(), &'static str>;

fn ensure(holds: bool, otherwise: &'static str) -> Checked {
    if holds { Ok(()) } else { Err(otherwise) }
}

/// Whether `root` stays in `function`, which only reads it, and in plain ways.
fn is_only_read(module: &Module, function: &Function, root: &Root) -> bool {
    let escapes = Escapes::new(module, function);
    let only_reads = |op: &Op, position: usize| match (op, op.intrinsic()) {
        (Op::Call(call), Some(Kind::Memcpy | Kind::Memmove)) => {
            position == 1 && function.as_int(call.args[3]).is_some_and(|volatile| volatile.is_zero())
        }
        (Op::Load { access, .. }, _) => access.is_plain(),
        _ => op.access().is_none() && op.as_call().is_none(),
    };
    let mut uses = function.insts().map(|inst| &function[inst].op).flat_map(|op| {
        op.operands().into_iter().enumerate().map(move |(position, &value)| (op, position, value))
    });
    !escapes.has_escaped(root)
        && uses.all(|(op, position, value)| {
            only_reads(op, position) || escapes.root(function, value).as_ref() != Some(root)
        })
}

fn is_called(module: &Module, name: &Symbol) -> bool {
    let mut calls = module.definitions().flat_map(|it| it.insts().filter_map(|inst| it[inst].op.as_call()));
    calls.any(|call| call.callee.name() == Some(name))
}

impl ModuleEdit {
    /// Makes the edit if its condition holds, and else changes nothing.
    pub fn apply(&self, module: &mut Module) -> Result<(), &'static str> {
        self.check(module)?;
        self.apply_unchecked(module);
        Ok(())
    }

    /// Whether its condition holds. The error says why not.
    pub fn check(&self, module: &Module) -> Checked {
        let variable = |name| module.globals.get(name).ok_or("there is no such variable");
        let param = |name, index| {
            let found =
                module.functions.get(name).filter(|it| it.has_body() && index < it.signature.params.len());
            found.ok_or("there is no such parameter")
        };
        match self {
            Self::Remove(names) => check_removal(module, names),
            Self::MarkConstant(name) => {
                let (global, root) = (variable(name)?, Root::Global(name.clone()));
                let has_contents =
                    matches!(global.space, AddrSpace::GENERIC | AddrSpace::GLOBAL | AddrSpace::CONSTANT)
                        && global.initializer.as_ref().is_some_and(|it| !it.has_undef());
                ensure(has_contents, "it has no initializer to rely on")?;
                let is_ours = global.linkage.is_local() && !global.externally_initialized;
                ensure(is_ours && Mentions::new(module).is_only_in_code(name), "others can reach it")?;
                ensure(module.definitions().all(|it| is_only_read(module, it, &root)), "it may be written")
            }
            Self::Align { variable: name, to } => {
                let global = variable(name)?;
                let is_ours = global.linkage.is_local() && global.placement.section.is_none();
                ensure(is_ours && global.initializer.is_some(), "another module may lay it out")?;
                // LLVM may give 16 bytes to a variable that states no alignment, and count on them.
                let now = global
                    .placement
                    .align
                    .unwrap_or_else(|| module.layout.preferred_align(&global.ty).max(16));
                ensure(
                    to.is_power_of_two() && (now..=MAX_ALIGN).contains(to),
                    "that is not a larger alignment",
                )
            }
            Self::DropParam { function, index } => {
                check_dropped_param(module, param(function, *index)?, *index)
            }
            Self::Redirect { old, new } => {
                let [old, new] =
                    [old, new].map(|it| module.functions.get(it).ok_or("there is no such function"));
                ensure(is_twin(module, &ModuleEffects::new(module), old?, new?), "they may behave otherwise")
            }
            Self::MarkReadOnly { function, index } => {
                let function = param(function, *index)?;
                let has = |flag| function.attributes.param(*index).has(flag);
                ensure(has("noalias"), "others may write what it points to")?;
                // An attribute tells the callers in this module about whichever copy the linker picks.
                let is_only_launched = || function.is_kernel() && !is_called(module, &function.name);
                ensure(
                    function.linkage.is_exact() || (!function.linkage.is_replaceable() && is_only_launched()),
                    "the linker may pick a copy that writes through it",
                )?;
                ensure(
                    !["readnone", "writeonly", "writable"].into_iter().any(has),
                    "its attributes say otherwise",
                )?;
                ensure(
                    is_only_read(module, function, &Root::Param(*index as u32)),
                    "it may be written through",
                )
            }
        }
    }

    /// Makes the edit whether it is right or not.
    pub fn apply_unchecked(&self, module: &mut Module) {
        match self {
            Self::Remove(names) => {
                let gone: FxHashSet<&Symbol> = names.iter().collect();
                module.functions.retain(|name, _| !gone.contains(name));
                module.globals.retain(|name, _| !gone.contains(name));
                let placements = module.functions.values().map(|it| &it.placement);
                let placements = placements.chain(module.globals.values().map(|it| &it.placement));
                let used: FxHashSet<_> = placements.filter_map(|it| it.comdat.as_ref()).collect();
                module.comdats.retain(|name, _| used.contains(name) || !gone.contains(name));
            }
            Self::MarkConstant(name) => {
                module.globals.get_mut(name).into_iter().for_each(|it| it.constant = true)
            }
            Self::Align { variable, to } => {
                module.globals.get_mut(variable).into_iter().for_each(|it| it.placement.align = Some(*to))
            }
            Self::DropParam { function, index } => drop_param(module, function, *index),
            Self::Redirect { old, new } => {
                edit_calls(module, old, |it| it.callee = Callee::named(new.clone()))
            }
            Self::MarkReadOnly { function, index } => {
                let params =
                    module.functions.get_mut(function).and_then(|it| it.attributes.params.get_mut(*index));
                params.into_iter().for_each(|it| *it = it.with(Attribute::Flag("readonly".into())));
            }
        }
    }
}

/// Whether a module that does not use the function or variable `name` may leave it out.
pub fn is_discardable(module: &Module, name: &Symbol) -> bool {
    let may_go = |linkage: Linkage| {
        linkage.is_local()
            || matches!(linkage, Linkage::LinkOnce | Linkage::LinkOnceOdr | Linkage::AvailableExternally)
    };
    // The host finds kernels, and the variables that it fills, by name.
    match (module.functions.get(name), module.globals.get(name)) {
        (Some(it), _) => it.verbatim.is_none() && (!it.has_body() || (may_go(it.linkage) && !it.is_kernel())),
        (_, Some(it)) if name.starts_with("llvm.") => it.initializer.is_none(),
        (_, Some(it)) => it.initializer.is_none() || (may_go(it.linkage) && !it.externally_initialized),
        _ => false,
    }
}

fn check_removal(module: &Module, names: &[Symbol]) -> Checked {
    let (gone, mentions): (FxHashSet<&Symbol>, _) = (names.iter().collect(), Mentions::new(module));
    ensure(names.iter().all(|name| is_discardable(module, name)), "another module may need it")?;
    let all = module.functions.keys().chain(module.globals.keys()).chain(module.aliases.keys());
    let mut named = all.filter(|name| !gone.contains(name)).flat_map(|name| mentions.within(name));
    ensure(
        !names.iter().any(|name| mentions.is_hidden(name)) && !named.any(|it| gone.contains(it)),
        "it is used",
    )
}

fn check_dropped_param(module: &Module, function: &Function, index: usize) -> Checked {
    let is_ours = function.linkage.is_local() && !function.is_kernel() && !function.signature.variadic;
    ensure(
        is_ours && Mentions::new(module).is_only_called(&function.name),
        "not all its calls are in sight",
    )?;
    let param = Value::Param(index as u32);
    ensure(function.insts().all(|inst| !function[inst].op.operands().contains(&&param)), "it is used")?;
    // These name parameters by number, or tie a caller's to its callee's.
    let counts_params = |list: &AttributeList| {
        list.function.iter().any(|it| matches!(it, Attribute::Other(name, _) if **name == *"allocsize"))
    };
    let is_free = |caller: &Function| {
        caller.insts().filter_map(|inst| Some((&caller[inst], caller[inst].op.as_call()?))).all(
            |(data, call)| {
                let is_ours = call.callee.name() == Some(&function.name);
                let is_plain = || {
                    call.signature == function.signature
                        && !counts_params(&call.attributes)
                        && data.metadata.get("callalign").is_none()
                };
                (!is_ours || is_plain())
                    && (call.tail != Some("musttail") || !(is_ours || caller.name == function.name))
            },
        )
    };
    ensure(
        !counts_params(&function.attributes) && module.definitions().all(is_free),
        "its signature has to stay",
    )
}

fn drop_param(module: &mut Module, name: &Symbol, index: usize) {
    fn remove<T>(list: &mut Vec<T>, index: usize) {
        if index < list.len() {
            list.remove(index);
        }
    }
    let Some(function) = module.functions.get_mut(name) else { return };
    let mut signature = Signature::clone(&function.signature);
    remove(&mut signature.params, index);
    remove(&mut function.param_names, index);
    remove(&mut function.attributes.params, index);
    let signature = Arc::new(signature);
    function.signature = signature.clone();
    let names_param = |operand: &DebugOperand| match operand {
        DebugOperand::Value(value) => matches!(value, Value::Param(_)),
        DebugOperand::List(_) => true,
        DebugOperand::Metadata(_) => false,
    };
    for inst in function.insts().collect::<Vec<_>>() {
        function[inst].records.retain(|record| !record.operands.iter().any(names_param));
        for operand in function[inst].op.operands_mut() {
            if let Value::Param(position) = operand {
                *position -= u32::from(*position as usize > index);
            }
        }
    }
    edit_calls(module, name, |call| {
        call.signature = signature.clone();
        remove(&mut call.args, index);
        remove(&mut call.attributes.params, index);
    });
}

fn edit_calls(module: &mut Module, callee: &Symbol, edit: impl Fn(&mut Call)) {
    for caller in module.functions.values_mut() {
        for inst in caller.insts().collect::<Vec<_>>() {
            if let Op::Call(call) = &mut caller[inst].op
                && call.callee.name() == Some(callee)
            {
                edit(call);
            }
        }
    }
}
