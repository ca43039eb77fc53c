//! The passes over a whole module. Each edit has a condition that the validator checks for itself.

use veriptx_ir::analysis::{Escapes, Mentions, Root};
use veriptx_ir::{AddrSpace, Module, OrderedSet, Symbol, Value};
use veriptx_verify::rules::interface::{ModuleEdit, is_discardable};

use super::Pass;
use crate::rewrite::ModuleRewrite;

/// That of the widest access.
const VECTOR_ALIGN: u64 = 16;

/// The removal of the symbols that `may_go` accepts, and that nothing which stays leads to.
pub(super) fn dead_symbols(
    module: &Module,
    rule: &'static str,
    may_go: impl Fn(&Symbol) -> bool,
) -> Vec<ModuleRewrite> {
    let mentions = Mentions::new(module);
    let all = || module.functions.keys().chain(module.globals.keys()).chain(module.aliases.keys());
    let mut live: OrderedSet<&Symbol> = all()
        .filter(|name| !may_go(name) || !is_discardable(module, name) || mentions.is_hidden(name))
        .collect();
    let mut next = 0;
    while let Some(&name) = live.get_index(next) {
        live.extend(mentions.within(name));
        next += 1;
    }
    let dead: Vec<Symbol> = all().filter(|name| !live.contains(name)).cloned().collect();
    Vec::from_iter(
        dead.first().cloned().map(|symbol| ModuleRewrite::new(rule, symbol, ModuleEdit::Remove(dead))),
    )
}

pub struct GlobalDce;

impl Pass for GlobalDce {
    fn name(&self) -> &'static str {
        "globaldce"
    }

    fn propose_for_module(&self, module: &Module) -> Vec<ModuleRewrite> {
        dead_symbols(module, "unused", |_| true)
    }

    fn works_on_functions(&self) -> bool {
        false
    }

    fn rules(&self) -> Vec<&'static str> {
        vec!["unused"]
    }
}

pub struct GlobalOpt;

impl Pass for GlobalOpt {
    fn name(&self) -> &'static str {
        "globalopt"
    }

    fn propose_for_module(&self, module: &Module) -> Vec<ModuleRewrite> {
        let mut rewrites = Vec::new();
        for global in module.globals.values().filter(|it| it.linkage.is_local() && it.initializer.is_some()) {
            let name = &global.name;
            // With a size like this, the alignment can cost no padding after it.
            let is_array = module.layout.alloc_size(&global.ty).is_multiple_of(VECTOR_ALIGN);
            if global.space == AddrSpace::SHARED && is_array && global.placement.align < Some(VECTOR_ALIGN) {
                let edit = ModuleEdit::Align { variable: name.clone(), to: VECTOR_ALIGN };
                rewrites.push(ModuleRewrite::new("aligned", name.clone(), edit));
            } else if !global.constant {
                rewrites.push(ModuleRewrite::new(
                    "constant",
                    name.clone(),
                    ModuleEdit::MarkConstant(name.clone()),
                ));
            }
        }
        rewrites.retain(|it| it.edit.check(module).is_ok());
        rewrites
    }

    fn works_on_functions(&self) -> bool {
        false
    }

    fn rules(&self) -> Vec<&'static str> {
        vec!["constant", "aligned"]
    }
}

pub struct DeadArgumentElimination;

impl Pass for DeadArgumentElimination {
    fn name(&self) -> &'static str {
        "deadargelim"
    }

    fn propose_for_module(&self, module: &Module) -> Vec<ModuleRewrite> {
        let mut rewrites = Vec::new();
        for function in module.definitions().filter(|it| it.linkage.is_local() && !it.is_kernel()) {
            let used: OrderedSet<Value> =
                function.insts().flat_map(|inst| function[inst].op.operands()).copied().collect();
            // The last goes first, so that the others keep their numbers.
            for index in (0..function.signature.params.len())
                .rev()
                .filter(|&it| !used.contains(&Value::Param(it as u32)))
            {
                let edit = ModuleEdit::DropParam { function: function.name.clone(), index };
                rewrites.push(ModuleRewrite::new("unused-parameter", function.name.clone(), edit));
            }
        }
        rewrites.retain(|it| it.edit.check(module).is_ok());
        rewrites
    }

    fn works_on_functions(&self) -> bool {
        false
    }

    fn rules(&self) -> Vec<&'static str> {
        vec!["unused-parameter"]
    }
}

/// Finds the `__restrict__` arguments of kernels that are only read. No barrier changes what they point to, and
/// the emitter reads it with `ld.global.nc`.
pub struct FunctionAttrs;

impl Pass for FunctionAttrs {
    fn name(&self) -> &'static str {
        "function-attrs"
    }

    fn propose_for_module(&self, module: &Module) -> Vec<ModuleRewrite> {
        let mut rewrites = Vec::new();
        for kernel in module.definitions().filter(|it| it.is_kernel()) {
            let escapes = Escapes::new(module, kernel);
            for (index, set) in kernel.attributes.params.iter().enumerate() {
                if set.has("noalias")
                    && !set.has("readonly")
                    && !escapes.has_escaped(&Root::Param(index as u32))
                {
                    let edit = ModuleEdit::MarkReadOnly { function: kernel.name.clone(), index };
                    rewrites.push(ModuleRewrite::new("read-only", kernel.name.clone(), edit));
                }
            }
        }
        rewrites.retain(|it| it.edit.check(module).is_ok());
        rewrites
    }

    fn works_on_functions(&self) -> bool {
        false
    }

    fn rules(&self) -> Vec<&'static str> {
        vec!["read-only"]
    }
}
