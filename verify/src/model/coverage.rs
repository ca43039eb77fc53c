//! What the model leaves out.

use std::cell::LazyCell;

use veriptx_ir::analysis::{Cfg, Cycles, ModuleEffects};
use veriptx_ir::intrinsics::Kind;
use veriptx_ir::{
    AddrSpace, AttributeList, Attributes, ConstantKind, Function, Inst, InstData, Module, Op, Type,
};

/// Values are flattened into lanes, and each lane into bits, so both need a limit.
const MAX_LANES: u64 = 1024;
const MAX_WIDTH: u32 = 4096;
/// Objects are numbered by instruction, in the 26 bits that a provenance has for it.
const MAX_INSTS: u32 = 1 << 25;

/// The first thing in `function` that has no model.
pub fn unmodelled(module: &Module, function: &Function) -> Option<String> {
    if let Some(verbatim) = &function.verbatim {
        return Some(verbatim.construct.clone());
    }
    if !function.has_body() {
        return Some("a function with no body".into());
    }
    if module.layout.pointer_width(AddrSpace::GENERIC) != 64 {
        return Some("generic pointers narrower than 64 bits".into());
    }
    let is_misplaced = |(ty, set): (&Type, &Attributes)| {
        set.typed("byval").is_some() && !is_on_stack(ty) && *ty != Type::Ptr(AddrSpace::PARAM)
    };
    if function.signature.params.iter().zip(&function.attributes.params).any(is_misplaced) {
        return Some("a `byval` parameter outside local memory".into());
    }
    // Where the source gives poison, a target that computed its result could break this.
    let mut returned = function.params().zip(&function.attributes.params).filter(|it| it.1.has("returned"));
    let gives_other = |param| {
        function.insts().any(|it| matches!(function[it].op, Op::Return { value } if value != Some(param)))
    };
    if returned.any(|it| gives_other(it.0)) {
        return Some("a `returned` parameter that is not plainly returned".into());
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
        found = found.or_else(|| unmodelled_type(&data.ty)).or_else(|| unmodelled_passing(module, data));
    }
    let is_usual =
        module.layout.pointer_width(AddrSpace::GENERIC) == 64 && !module.layout.as_str().starts_with('E');
    found.or((!is_usual).then_some("this data layout"))
}

fn is_on_stack(pointer: &Type) -> bool {
    [Type::PTR, Type::Ptr(AddrSpace::LOCAL)].contains(pointer)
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
    let has_own_returned = |call: &veriptx_ir::Call| {
        let position = |list: &AttributeList| list.params.iter().position(|it| it.has("returned"));
        let callee =
            call.callee.name().and_then(|name| module.functions.get(name)).filter(|it| it.has_body());
        position(&call.attributes)
            .is_some_and(|at| callee.is_some_and(|it| position(&it.attributes) != Some(at)))
    };
    let mut found = match (op, op.intrinsic()) {
        _ if inst.as_u32() >= MAX_INSTS => Some("a function of more than 2^25 instructions"),
        (Op::Alloca { .. }, _) if in_cycle() => Some("an alloca in a loop"),
        (Op::Alloca { .. }, _) if !is_on_stack(&function[inst].ty) => Some("an alloca outside local memory"),
        // It limits what may be done later with the bytes.
        (Op::Store { .. }, _) if function[inst].metadata.get("captures").is_some() => Some("`!captures`"),
        (Op::VaArg { .. }, _) => Some("va_arg"),
        (Op::Call(call), Some(Kind::Memset | Kind::Memcpy | Kind::Memmove)) => {
            matches!(function.type_of(call.args[2]), Type::Int(65..))
                .then_some("a length of more than 64 bits")
        }
        (Op::Call(call), None) if has_own_returned(call) => Some("a `returned` that the callee lacks"),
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
    found
        .or_else(|| unmodelled_type(&function[inst].ty))
        .or_else(|| unmodelled_passing(module, &function[inst]))
}

/// A call whose own attributes do not say how its arguments are passed.
fn unmodelled_passing(module: &Module, data: &InstData) -> Option<&'static str> {
    let call = data.op.as_call()?;
    let differs = |index| {
        let own = call.attributes.param(index).typed("byval").map(|it| module.layout.alloc_size(it));
        let mut all = ModuleEffects::param_attributes(module, call, index);
        index < call.signature.params.len()
            && all.any(|it| it.typed("byval").map(|it| module.layout.alloc_size(it)) != own)
    };
    let found = (0..call.args.len()).any(differs).then_some("a call that differs from its callee in `byval`");
    found.or(data.metadata.get("callalign").map(|_| "`!callalign`"))
}
