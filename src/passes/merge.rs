//! `mergefunc`: of functions that are written alike, as instances of a template often are, only one is called.

use rustc_hash::FxHashMap;
use veriptx_ir::analysis::ModuleEffects;
use veriptx_ir::{Function, Module, OrderedSet};
use veriptx_verify::rules::interface::{ModuleEdit, is_twin};

use super::Pass;
use crate::rewrite::ModuleRewrite;

/// With how many functions of the same opcodes each is compared.
const MAX_CANDIDATES: usize = 16;

pub struct MergeFunctions;

impl Pass for MergeFunctions {
    fn name(&self) -> &'static str {
        "mergefunc"
    }

    fn propose_for_module(&self, module: &Module) -> Vec<ModuleRewrite> {
        let calls = module.definitions().flat_map(|it| it.insts().filter_map(|inst| it[inst].op.as_call()));
        let called: OrderedSet<_> = calls.filter_map(|it| it.callee.name()).collect();
        let mut functions =
            Vec::from_iter(module.definitions().filter(|it| it.has_body() && !it.is_kernel()));
        // What has to stay anyway serves for the rest.
        functions.sort_by_key(|it| (!it.linkage.is_exact(), it.linkage.is_local()));
        let (effects, mut rewrites) = (std::cell::LazyCell::new(|| ModuleEffects::new(module)), Vec::new());
        let mut kept = FxHashMap::<Vec<&str>, Vec<&Function>>::default();
        for old in functions {
            let alike = kept.entry(old.insts().map(|it| old[it].op.opcode()).collect()).or_default();
            match alike.iter().take(MAX_CANDIDATES).find(|new| is_twin(module, &effects, old, new)) {
                Some(new) if called.contains(&old.name) => {
                    let edit = ModuleEdit::Redirect { old: old.name.clone(), new: new.name.clone() };
                    rewrites.push(ModuleRewrite::new("twin", old.name.clone(), edit));
                }
                Some(_) => {}
                None => alike.push(old),
            }
        }
        rewrites
    }

    fn works_on_functions(&self) -> bool {
        false
    }

    fn rules(&self) -> Vec<&'static str> {
        vec!["twin"]
    }
}
