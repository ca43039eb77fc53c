//! The key of a proof in the cache: its functions, and all of the module that their meaning can depend on.

use std::sync::{Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;
use veriptx_ir::{Function, Global, Module, OrderedSet, Symbol};

use super::metadata::detached;
use crate::solver::Digest;

/// The digest of one definition, and the symbols that it names.
type Node = (Digest, Vec<Symbol>);

/// Those of one module. Threads may share it.
#[derive(Default)]
pub(crate) struct Dependencies {
    /// Of the layout, and of the types, which a text gives only by name.
    common: OnceLock<Digest>,
    nodes: Mutex<FxHashMap<Symbol, Node>>,
}

fn of_function(module: &Module, function: &Function) -> Node {
    let mut names = OrderedSet::default();
    for op in function.insts().map(|inst| &function[inst].op) {
        names.extend(op.as_call().and_then(|call| call.callee.name()));
        let constants = op.operands().into_iter().filter_map(|&operand| function.as_constant(operand));
        constants.for_each(|constant| constant.for_each_global(|name| _ = names.insert(name)));
    }
    (
        Digest::of(&[&detached(module, function), &function.lost_assumptions]),
        names.into_iter().cloned().collect(),
    )
}

fn of_symbol(module: &Module, name: &Symbol) -> Node {
    let (header, contents) = match (
        module.functions.get(name),
        module.globals.get(name),
        module.aliases.get(name),
    ) {
        (Some(function), ..) => return of_function(module, function),
        (_, Some(global), _) => {
            let Global {
                name: _,
                linkage,
                placement,
                space,
                ty,
                initializer,
                constant,
                externally_initialized,
                attributes,
                metadata: _,
                line: _,
            } = global;
            let header = format!(
                "{linkage:?} {placement:?} {space:?} {ty} {constant} {externally_initialized} {attributes}"
            );
            (header, initializer.as_ref())
        }
        (.., Some(alias)) => (format!("alias {:?}", alias.linkage), Some(&alias.target)),
        _ => (String::new(), None),
    };
    let mut names = Vec::new();
    contents.inspect(|it| it.for_each_global(|name| names.push(name.clone())));
    (Digest::of(&[&header, &contents.map_or(String::new(), |it| format!("= {it}"))]), names)
}

impl Dependencies {
    /// `facts` gives what a proof knows of a symbol from elsewhere in the module.
    pub fn digest(
        &self,
        module: &Module,
        functions: &[&Function],
        facts: impl Fn(&Symbol) -> String,
    ) -> Digest {
        let mut digest = *self.common.get_or_init(|| {
            let mut bare = Module { layout: module.layout.clone(), ..Module::default() };
            bare.types.clone_from(&module.types);
            Digest::of(&[&bare])
        });
        let mut reached = OrderedSet::default();
        for function in functions {
            let (own, names) = of_function(module, function);
            digest = Digest::of(&[&digest, &own, &facts(&function.name)]);
            reached.extend(names);
        }
        let (mut nodes, mut index) = (self.nodes.lock().unwrap_or_else(PoisonError::into_inner), 0);
        while let Some(name) = reached.get_index(index).cloned() {
            let (own, names) = nodes.entry(name.clone()).or_insert_with(|| of_symbol(module, &name));
            digest = Digest::of(&[&digest, &name, own, &facts(&name)]);
            reached.extend(names.iter().cloned());
            index += 1;
        }
        digest
    }
}
