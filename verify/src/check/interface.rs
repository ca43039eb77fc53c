//! What is settled by looking, before any term is made.

use std::cell::LazyCell;

use rustc_hash::{FxHashMap, FxHashSet};
use veriptx_ir::analysis::{Cfg, Cycles, ModuleEffects};
use veriptx_ir::intrinsics::Kind;
use veriptx_ir::{AddrSpace, Attribute, ConstantKind, Function, Inst, Module, Op, OrderedSet, Type, Value};

use crate::Failure;
use crate::execute::{Outcome, Side};

/// Values are flattened into lanes, and each lane into bits, so both need a limit.
const MAX_LANES: u64 = 1024;
const MAX_WIDTH: u32 = 4096;
/// Objects are numbered by instruction, in the 26 bits that a provenance has for it.
const MAX_INSTS: u32 = 1 << 25;

/// The first thing in `function` that has no model.
pub(crate) fn unmodelled(module: &Module, function: &Function) -> Option<String> {
    if let Some(verbatim) = &function.verbatim {
        return Some(verbatim.construct.clone());
    }
    if !function.has_body() {
        return Some("a function with no body".into());
    }
    if module.layout.pointer_width(AddrSpace::GENERIC) != 64 {
        return Some("generic pointers narrower than 64 bits".into());
    }
    let cycles = LazyCell::new(|| Cycles::new(&Cfg::new(function)));
    let of_block = |&block| {
        let in_cycle = || block != function.entry() && cycles.innermost(block).is_some();
        function[block].insts.iter().find_map(|&inst| unmodelled_inst(module, function, inst, in_cycle))
    };
    let construct = function
        .signature
        .params
        .iter()
        .find_map(unmodelled_type)
        .or_else(|| function.layout.iter().find_map(of_block));
    construct.map(String::from)
}

/// The same, for a proof that has a model of all but values that are too large.
pub(crate) fn unmodelled_values(module: &Module, function: &Function) -> Option<&'static str> {
    let mut found = function.signature.params.iter().find_map(unmodelled_type);
    for data in function.insts().map(|inst| &function[inst]) {
        let constants = data.op.operands().into_iter().filter_map(|&operand| function.as_constant(operand));
        constants.for_each(|constant| {
            constant.walk(&mut |part| found = found.or_else(|| unmodelled_type(&part.ty)))
        });
        found = found.or_else(|| unmodelled_type(&data.ty));
    }
    let is_usual =
        module.layout.pointer_width(AddrSpace::GENERIC) == 64 && !module.layout.as_str().starts_with('E');
    found.or((!is_usual).then_some("this data layout"))
}

fn unmodelled_type(ty: &Type) -> Option<&'static str> {
    match ty {
        Type::Void | Type::Float(_) | Type::Ptr(_) => None,
        Type::Int(width) => (*width > MAX_WIDTH).then_some("an integer of more than 4096 bits"),
        Type::Metadata => Some("a value of type metadata"),
        _ if ty.lane_count() > MAX_LANES => Some("a value of more than 1024 scalars"),
        _ if !ty.is_sized() => Some("a value of an opaque type"),
        _ if ty.lane_count() == 0 => (ty.member_count() > MAX_LANES).then_some("a huge empty array"),
        Type::Struct(_) => (0..ty.member_count()).filter_map(|it| ty.member(it)).find_map(unmodelled_type),
        _ => unmodelled_type(ty.member(0)?),
    }
}

fn unmodelled_inst(
    module: &Module,
    function: &Function,
    inst: Inst,
    in_cycle: impl Fn() -> bool,
) -> Option<&'static str> {
    let op = &function[inst].op;
    let returns_twice = |call: &veriptx_ir::Call| {
        let callee = call.callee.name().and_then(|name| module.functions.get(name));
        call.attributes.function.has("returns_twice")
            || callee.is_some_and(|it| it.attributes.function.has("returns_twice"))
    };
    let mut found = match (op, op.intrinsic()) {
        _ if inst.as_u32() >= MAX_INSTS => Some("a function of more than 2^25 instructions"),
        (Op::Alloca { .. }, _) if in_cycle() => Some("an alloca in a loop"),
        (Op::VaArg { .. }, _) => Some("va_arg"),
        (Op::Call(call), Some(Kind::Memset | Kind::Memcpy | Kind::Memmove)) => {
            matches!(function.type_of(call.args[2]), Type::Int(65..))
                .then_some("a length of more than 64 bits")
        }
        (Op::Call(call), None) if returns_twice(call) => Some("a call that returns twice"),
        (Op::Call(call), _) if call.callee.intrinsic().is_some_and(|row| row.name == "stackrestore") => {
            Some("llvm.stackrestore")
        }
        _ => None,
    };
    for constant in op.operands().into_iter().filter_map(|&operand| function.as_constant(operand)) {
        constant.walk(&mut |part| {
            let alias =
                matches!(&part.kind, ConstantKind::Address(name) if module.aliases.contains_key(name));
            found = found.or(alias.then_some("an alias")).or_else(|| unmodelled_type(&part.ty));
        });
    }
    found.or_else(|| unmodelled_type(&function[inst].ty))
}

fn refuse(inst: Inst, why: &str) -> Outcome {
    Err(Failure { suspects: vec![inst], ..Failure::unknown(why) })
}

/// Checks that two functions show the same to their callers.
pub(crate) fn compare_headers(old: &Function, new: &Function) -> Outcome {
    let face = |f: &'_ Function| {
        (
            f.signature.clone(),
            f.attributes.clone(),
            f.linkage,
            f.placement.clone(),
            f.convention.clone(),
            f.metadata.clone(),
        )
    };
    if old.name != new.name || face(old) != face(new) {
        return Err(Failure::unknown("the function's name, signature, attributes or linkage changed"));
    }
    Ok(())
}

/// Checks the headers, and which objects the two functions have.
pub(crate) fn compare_faces(module: &Module, old: &Function, new: &Function) -> Outcome {
    compare_headers(old, new)?;
    let starts = |function: &'_ Function| {
        let markers =
            function.insts().filter(|&inst| function[inst].op.intrinsic() == Some(Kind::LifetimeStart));
        markers.map(|inst| (inst, *function[inst].op.operands()[0])).collect::<Vec<_>>()
    };
    // An alloca with a `lifetime.start` is dead until then, even if the marker is never reached.
    let marked: FxHashSet<Value> =
        starts(old).into_iter().map(|start| start.1).filter(|value| value.as_inst().is_some()).collect();
    let is_old = |(inst, object): &(Inst, Value)| {
        marked.contains(object)
            || (old.owns((*inst).into()) && old[*inst].op == new[*inst].op && object.as_inst().is_none())
    };
    if let Some((inst, _)) = starts(new).into_iter().find(|start| !is_old(start)) {
        return refuse(inst, "an object has a lifetime marker that it did not have");
    }

    // An id names one object on both sides.
    for inst in new.insts().filter(|&inst| old.owns(inst.into())) {
        let shape = |function: &'_ Function| match &function[inst].op {
            Op::Alloca { element, count, align } => Some((
                element.clone(),
                function.as_constant(*count).cloned(),
                *align,
                function[inst].ty.clone(),
            )),
            _ => None,
        };
        if shape(old) != shape(new) {
            return refuse(inst, "an alloca changed");
        }
    }

    let captured = capturing_uses(module, old);
    if let Some((inst, _)) =
        capturing_uses(module, new).into_iter().find(|capture| !captured.contains(capture))
    {
        return refuse(inst, "a parameter may be captured, which its attribute rules out");
    }
    Ok(())
}

/// Checks what the two functions must have in common for their executions to be compared.
pub(super) fn compare(
    module: &Module,
    effects: &ModuleEffects,
    source: &Side<'_>,
    target: &Side<'_>,
) -> Outcome {
    let new = target.function;
    compare_faces(module, source.function, new)?;

    for (_, cycle) in target.cycles.iter() {
        let header = cycle.entries[0];
        let partner = source.cycles.entered_at(header).map(|partner| &source.cycles[partner]);
        let parent = |side: &Side<'_>, parent: Option<_>| parent.map(|parent| side.cycles[parent].entries[0]);
        let alike = partner.is_some_and(|it| {
            it.entries == cycle.entries && parent(source, it.parent) == parent(target, cycle.parent)
        });
        if !alike {
            return Err(Failure::unknown("a loop of the target is not a loop of the source"));
        }
    }
    if has_tangled_meetings(module, effects, target) {
        let same_edges = |&block| source.cfg.successors(block) == target.cfg.successors(block);
        if !target.cfg.reverse_postorder().iter().all(same_edges) {
            return Err(Failure::unknown("a loop of the target is not a loop of the source"));
        }
        let meets = |inst| effects.of(module, new, inst).convergent;
        if let Some(inst) = new.insts().find(|&inst| meets(inst) && source.has_moved(inst, target)) {
            return refuse(inst, "a convergent operation moved, in a function with an irreducible cycle");
        }
    }
    Ok(())
}

/// Whether threads meet in a function with an irreducible cycle. LLVM finds loops inside such a cycle that we do not,
/// by the order of its edges, so only the same paths through the same blocks are sure to meet alike.
pub(super) fn has_tangled_meetings(module: &Module, effects: &ModuleEffects, side: &Side<'_>) -> bool {
    side.cycles.iter().any(|(_, cycle)| cycle.entries.len() > 1)
        && side.function.insts().any(|inst| effects.of(module, side.function, inst).convergent)
}

/// The operands through which a parameter with a `captures` attribute may be kept. Poison may become any value,
/// so refinement alone would let the target add one.
fn capturing_uses(module: &Module, function: &Function) -> OrderedSet<(Inst, usize)> {
    let is_limited = |&index: &u32| {
        let mut attributes = function.attributes.param(index as usize).iter();
        attributes.any(|attribute| matches!(attribute, Attribute::Other(name, _) if **name == *"captures"))
    };
    let mut pending: Vec<Value> =
        (0..function.signature.params.len() as u32).filter(is_limited).map(Value::Param).collect();
    let mut uses: FxHashMap<Value, Vec<(Inst, usize)>> = FxHashMap::default();
    for inst in function.insts().filter(|_| !pending.is_empty()) {
        let operands = function[inst].op.operands().into_iter().enumerate();
        operands.for_each(|(position, &operand)| uses.entry(operand).or_default().push((inst, position)));
    }
    let mut captures = OrderedSet::default();
    while let Some(pointer) = pending.pop() {
        for (inst, position) in uses.remove(&pointer).unwrap_or_default() {
            match &function[inst].op {
                Op::Load { .. } => {}
                Op::Store { .. } if position == 1 => {}
                Op::AtomicRmw { .. } | Op::CmpXchg { .. } if position == 0 => {}
                Op::Call(call) if !ModuleEffects::captures(module, call, position) => {}
                op if op.access().is_none()
                    && op.as_call().is_none()
                    && function[inst].ty.holds_pointer() =>
                {
                    pending.push(inst.into())
                }
                _ => captures.extend([(inst, position)]),
            }
        }
    }
    captures
}

/// Whether two instructions are the same event, given operands that refine.
pub(super) fn same_event(source: &Function, target: &Function, inst: Inst) -> bool {
    let blanked = |function: &Function| {
        let data = &function[inst];
        let types: Vec<Type> =
            data.op.operands().into_iter().map(|&operand| function.type_of(operand).clone()).collect();
        let mut op = data.op.clone();
        op.operands_mut().into_iter().for_each(|operand| *operand = Value::Param(0));
        (op, types, data.ty.clone(), data.flags)
    };
    blanked(source) == blanked(target)
}
