//! Makes a module of PTX look like its source from outside, so that the two can be replayed against each other.

use veriptx_exec::replay::reachable;
use veriptx_ir::analysis::SharedObjects;
use veriptx_ir::{
    AddrSpace, Alias, Constant, ConstantKind, Function, Global, Inst, Module, Op, Symbol, Type,
};
use veriptx_verify::rules::lower::Symbols;

use super::{Counterexample, Subject, signature};

pub(crate) fn search(
    [source, target]: &[Module; 2],
    symbols: &Symbols,
    name: &str,
) -> Option<Counterexample> {
    let old = source.functions.get(name).filter(|it| it.has_body())?;
    let new = target.functions.get(&symbols.in_target(&old.name)).filter(|it| it.has_body())?;
    if reachable(source, old).into_iter().any(|it| is_inexact(source, it)) {
        return None;
    }
    let mut module = Module { layout: source.layout.clone(), ..target.clone() };
    module.globals.clear();
    for declared in source.globals.values() {
        let (name, own) = (declared.name.clone(), symbols.in_target(&declared.name));
        let is_faulty = symbols.fault(&name).is_some();
        let Some(global) =
            target.globals.get(&own).and_then(|it| as_declared(source, declared, it, is_faulty))
        else {
            continue;
        };
        if own != name {
            let target =
                Constant { ty: Type::Ptr(declared.space), kind: ConstantKind::Address(name.clone()) };
            let (linkage, placement, value_type) = (declared.linkage, Default::default(), "i8".into());
            module.aliases.insert(own.clone(), Alias { name: own, linkage, placement, value_type, target });
        }
        module.globals.insert(name, global);
    }
    // A compiler may fold a constant away. Any other variable has to be on both sides.
    let is_in_both = |name: &Symbol| module.globals.contains_key(name);
    let is_in_order =
        |name: &Symbol| is_in_both(name) || source.globals.get(name).is_some_and(|it| it.constant);
    let is_known = |name: &Symbol| {
        is_in_both(name) || (module.aliases.contains_key(name) && target.globals.contains_key(name))
    };
    (mentioned(source, old).into_iter().all(is_in_order) && mentioned(target, new).into_iter().all(is_known))
        .then_some(())?;

    module.define(signature::adapted(&source.layout, old, new)?);
    let subjects = [(source, old), (&module, &module.functions[&new.name])]
        .map(|(module, function)| Subject { module, function });
    super::search_lowered(subjects[0], subjects[1], &SharedObjects::new(source))
}

/// The variable as the IR declares it, with the alignment that the PTX gives it, and its initializer if that may differ.
fn as_declared(source: &Module, declared: &Global, own: &Global, is_faulty: bool) -> Option<Global> {
    let (mut global, layout) = (declared.clone(), &source.layout);
    global.placement.align = own.placement.align.max(declared.placement.align);
    if is_faulty {
        let home = if declared.space == AddrSpace::GENERIC { AddrSpace::GLOBAL } else { declared.space };
        let mut has_addresses = false;
        own.initializer.as_ref()?.for_each_global(|_| has_addresses = true);
        let is_comparable = declared.initializer.is_some()
            && !has_addresses
            && own.space == home
            && home != AddrSpace::SHARED
            && layout.store_size(&own.ty) >= layout.store_size(&declared.ty);
        global.initializer = Some(own.initializer.clone().filter(|_| is_comparable)?);
    }
    Some(global)
}

fn mentioned<'m>(module: &'m Module, function: &'m Function) -> Vec<&'m Symbol> {
    let mut names = Vec::new();
    for function in reachable(module, function) {
        let operands = function.insts().flat_map(|inst| function[inst].op.operands());
        operands
            .filter_map(|&it| function.as_constant(it))
            .for_each(|it| it.for_each_global(|name| names.push(name)));
    }
    names
}

/// Whether the executor has one answer to an operation for which a GPU may have another.
fn is_inexact(module: &Module, function: &Function) -> bool {
    let has_spare_bits = |inst: Inst| match function[inst].op {
        Op::Store { value, .. } => !module.layout.bit_size(function.type_of(value)).is_multiple_of(8),
        _ => false,
    };
    let is_approximate = |inst: Inst| {
        let row = function[inst].op.as_call().and_then(|call| call.callee.intrinsic());
        row.is_some_and(|row| ["exp2", "log2", "sin", "cos", "tanh"].contains(&row.name))
    };
    ["denormal-fp-math", "denormal-fp-math-f32"]
        .iter()
        .any(|it| function.attributes.function.text(it).is_some())
        || function.insts().any(|it| is_approximate(it) || has_spare_bits(it))
}
