//! The call graph, with what inlining needs to know of each function.

use rustc_hash::{FxHashMap, FxHashSet};
use veriptx_ir::analysis::{Mentions, ModuleEffects};
use veriptx_ir::{Function, Module, Symbol};
use veriptx_verify::rules::copy::Callees;
use veriptx_verify::rules::interface::is_discardable;

use super::cost;

#[derive(Default)]
pub struct Summary {
    /// With that of every callee that may be inlined, once for each call.
    pub size: usize,
    pub call_count: usize,
    pub is_recursive: bool,
    /// Whether it would go once its calls were inlined, and all of them can be.
    pub can_vanish: bool,
}

pub struct CallGraph(FxHashMap<Symbol, Summary>);

fn callees<'m>(module: &'m Module, function: &'m Function) -> impl Iterator<Item = &'m Function> {
    let names = function.insts().filter_map(|inst| function[inst].op.as_call()?.callee.name());
    names.filter_map(|name| module.functions.get(name)).filter(|callee| callee.has_body())
}

impl CallGraph {
    pub fn new(module: &Module, effects: &ModuleEffects) -> Self {
        let mentions = Mentions::new(module);
        let summary = |function: &Function| {
            let can_vanish =
                is_discardable(module, &function.name) && mentions.is_only_called(&function.name);
            (function.name.clone(), Summary { can_vanish, ..Summary::default() })
        };
        let mut this = Self(module.definitions().map(summary).collect());
        let mut bodies = Callees::new(module, effects);
        for caller in module.definitions() {
            for call in caller.insts().filter_map(|inst| caller[inst].op.as_call()) {
                let Some(callee) = call.callee.name().and_then(|name| this.0.get_mut(name)) else { continue };
                callee.call_count += 1;
                callee.can_vanish = callee.can_vanish && bodies.body(caller, call, true).is_ok();
            }
        }
        let mut seen = FxHashSet::default();
        module.definitions().for_each(|root| this.measure(module, root, &mut seen));
        this
    }

    /// A depth-first walk, with no recursion. Every cycle of calls gets a member that is marked recursive.
    fn measure<'m>(&mut self, module: &'m Module, root: &'m Function, seen: &mut FxHashSet<&'m Symbol>) {
        let mut stack = Vec::from_iter(seen.insert(&root.name).then(|| (root, callees(module, root))));
        let mut open = FxHashSet::from_iter([&root.name]);
        while let Some((function, pending)) = stack.last_mut() {
            match pending.next() {
                Some(callee) if seen.insert(&callee.name) => {
                    open.insert(&callee.name);
                    stack.push((callee, callees(module, callee)));
                }
                Some(callee) => self.entry(callee).is_recursive |= open.contains(&callee.name),
                None => {
                    let inlined =
                        callees(module, function).filter(|it| !it.attributes.function.has("noinline"));
                    let own = cost::size_of(function, function.insts());
                    self.entry(function).size =
                        inlined.map(|it| self.0[&it.name].size).fold(own, usize::saturating_add);
                    open.remove(&function.name);
                    stack.pop();
                }
            }
        }
    }

    fn entry(&mut self, function: &Function) -> &mut Summary {
        self.0.entry(function.name.clone()).or_default()
    }

    pub fn of(&self, name: &Symbol) -> Option<&Summary> {
        self.0.get(name)
    }
}
