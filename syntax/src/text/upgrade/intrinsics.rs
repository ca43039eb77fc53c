//! Gives every call of an intrinsic its present name and form, and a declaration.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use veriptx_ir::intrinsics::mangle;
use veriptx_ir::print::GlobalName;
use veriptx_ir::{Callee, Function, Module, Op, OrderedMap, Signature, Symbol, Type, Verbatim};

use super::recipes::{self, Builder, Recipe};

#[derive(Clone)]
enum Upgrade {
    Rename(Symbol),
    Rewrite(Recipe),
}

fn upgrade_of(name: &str, signature: &Signature) -> Option<Upgrade> {
    if let Some(recipe) = recipes::find(name, signature) {
        return Some(Upgrade::Rewrite(recipe));
    }
    let present = mangle(&drop_pointees(name), signature);
    (present != name).then(|| Upgrade::Rename(present.into()))
}

/// The older declarations in `pinned` stay, because verbatim functions call them. Returns the new names of
/// those that had to give way to a present form of the same name.
pub(in crate::text) fn intrinsics(
    module: &mut Module,
    pinned: &FxHashSet<Symbol>,
) -> FxHashMap<Symbol, Symbol> {
    let is_declaration = |function: &Function| !function.has_body() && function.verbatim.is_none();
    let declared =
        module.functions.values_mut().filter(|it| it.name.starts_with("llvm.") && is_declaration(it));
    declared.for_each(drop_promises);
    let older: Vec<_> = (module.functions.values())
        .filter(|function| function.name.starts_with("llvm.") && is_declaration(function))
        .filter_map(|function| Some((function.clone(), upgrade_of(&function.name, &function.signature)?)))
        .collect();
    let names: FxHashSet<_> = older.iter().map(|(function, _)| &function.name).collect();
    module.functions.retain(|name, function| {
        !(names.contains(name) || name.starts_with("llvm.dbg.") && is_declaration(function))
    });

    let mut calls = Calls::default();
    module.functions.values_mut().for_each(|function| calls.upgrade(function));

    let mut kept = Vec::new();
    for (mut function, upgrade) in older {
        if pinned.contains(&function.name) {
            kept.push(function.clone());
        }
        if let Upgrade::Rename(name) = upgrade {
            function.name = name.clone();
            module.functions.entry(name).or_insert(function);
        }
    }
    for (name, signature) in calls.needed {
        module.functions.entry(name.clone()).or_insert_with(|| Function::new(name, signature));
    }
    kept.into_iter().filter_map(|function| keep(module, function)).collect()
}

/// LLVM replaces the attributes that an intrinsic is declared with by its own, so none of them is a promise. Only
/// those stay that forbid a rewrite.
fn drop_promises(intrinsic: &mut Function) {
    const LIMITS: [&str; 4] = ["convergent", "immarg", "noduplicate", "nomerge"];
    let list = &mut intrinsic.attributes;
    for set in list.params.iter_mut().chain([&mut list.function, &mut list.result]) {
        *set = set.filtered(
            |it| matches!(it, veriptx_ir::Attribute::Flag(name) if LIMITS.contains(&name.as_str())),
        );
    }
    while list.params.pop_if(|set| set.is_empty()).is_some() {}
}

/// Puts an older declaration back as text, which no check looks into. Returns its renaming, if it needed one.
fn keep(module: &mut Module, mut function: Function) -> Option<(Symbol, Symbol)> {
    let old = function.name.clone();
    // LLVM knows an older form by the start of its name.
    while module.functions.contains_key(&function.name) {
        function.name = format!("{}.old", function.name).into();
    }
    let Signature { result, params, variadic } = &*function.signature;
    let params: Vec<_> = params.iter().map(Type::to_string).chain(variadic.then(|| "...".into())).collect();
    let text = format!("declare {result} {}({})", GlobalName(&function.name), params.join(", "));
    function.verbatim = Some(Arc::new(Verbatim { construct: "an older form of an intrinsic".into(), text }));
    let new = function.name.clone();
    module.functions.insert(new.clone(), function);
    (new != old).then_some((old, new))
}

#[derive(Default)]
struct Calls {
    upgrades: FxHashMap<(Symbol, Arc<Signature>), Option<Upgrade>>,
    /// The intrinsics that are called, once upgraded.
    needed: OrderedMap<Symbol, Arc<Signature>>,
}

impl Calls {
    fn upgrade(&mut self, function: &mut Function) {
        for index in 0..function.layout.len() {
            let block = function.layout[index];
            let mut insts = Vec::with_capacity(function[block].insts.len());
            // The records of a call that is gone wait for the next instruction.
            let mut records = Vec::new();
            for inst in std::mem::take(&mut function[block].insts) {
                let first = insts.len();
                match self.upgrade_for(&function[inst].op) {
                    None => insts.push(inst),
                    Some(Upgrade::Rename(name)) => {
                        if let Op::Call(call) = &mut function[inst].op {
                            call.callee = Callee::named(name);
                        }
                        insts.push(inst);
                    }
                    Some(Upgrade::Rewrite(recipe)) => {
                        records.append(&mut function[inst].records);
                        insts.extend(Builder::rewrite(function, inst, recipe));
                    }
                }
                if let Some(&next) = insts.get(first).filter(|_| !records.is_empty()) {
                    function[next].records.splice(0..0, records.drain(..));
                }
                insts[first..].iter().for_each(|&inst| self.note(&function[inst].op));
            }
            function[block].insts = insts;
        }
    }

    fn upgrade_for(&mut self, op: &Op) -> Option<Upgrade> {
        let (name, signature) = called_intrinsic(op)?;
        let entry = self.upgrades.entry((name.clone(), signature.clone()));
        entry.or_insert_with(|| upgrade_of(name, signature)).clone()
    }

    fn note(&mut self, op: &Op) {
        if let Some((name, signature)) =
            called_intrinsic(op).filter(|(name, _)| !self.needed.contains_key(*name))
        {
            self.needed.insert(name.clone(), signature.clone());
        }
    }
}

fn called_intrinsic(op: &Op) -> Option<(&Symbol, &Arc<Signature>)> {
    let call = op.as_call()?;
    Some((call.callee.name().filter(|name| name.starts_with("llvm."))?, &call.signature))
}

/// Turns each typed pointer in a name into an opaque one: `llvm.memset.p0i8.i64` into `llvm.memset.p0.i64`.
fn drop_pointees(name: &str) -> String {
    fn after_number(text: &str, prefix: char) -> Option<&str> {
        let digits = text.strip_prefix(prefix)?;
        Some(digits.trim_start_matches(|c: char| c.is_ascii_digit())).filter(|rest| rest.len() < digits.len())
    }
    let mut parts = Vec::new();
    // The name of a struct starts with `s_` and ends with `s`, and may hold dots.
    let mut in_struct_name = false;
    for part in name.split('.') {
        let pointee = after_number(after_number(part, 'v').unwrap_or(part), 'p').unwrap_or_default();
        if !in_struct_name {
            parts.push(&part[..part.len() - pointee.len()]);
        }
        in_struct_name = (in_struct_name || pointee.contains("s_")) && !part.ends_with('s');
    }
    parts.join(".")
}
