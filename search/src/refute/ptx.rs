//! Gives a function of PTX the signature of its source, so that the two can be replayed against each other.

use veriptx_exec::replay::reachable;
use veriptx_ir::analysis::SharedObjects;
use veriptx_ir::{AddrSpace, CastOp, Function, Inst, InstData, Module, Op, Symbol, Type, Value};
use veriptx_verify::rules::lower::Symbols;

use crate::refute::{self, Counterexample, Subject};

pub(crate) fn search(
    [source, target]: &[Module; 2],
    symbols: &Symbols,
    name: &str,
) -> Option<Counterexample> {
    let old = source.functions.get(name).filter(|it| it.has_body())?;
    let new = target.functions.get(&symbols.in_target(&old.name)).filter(|it| it.has_body())?;
    let spaces = [AddrSpace::SHARED, AddrSpace::CONSTANT, AddrSpace::LOCAL];
    if spaces.iter().any(|&it| source.layout.pointer_width(it) != 64)
        || reachable(source, old).into_iter().any(is_inexact)
    {
        return None;
    }
    let mut module = Module { layout: source.layout.clone(), ..target.clone() };
    for name in [(source, old), (target, new)]
        .into_iter()
        .flat_map(|(module, it)| reachable(module, it))
        .flat_map(mentioned)
    {
        // A replay lays a variable out as it is declared, and each side must find it where it expects.
        let (declared, own) = (source.globals.get(name)?, module.globals.get_mut(name)?);
        let is_alike = symbols.fault(name).is_none()
            && (declared.space, declared.placement.align) == (own.space, own.placement.align);
        *own = is_alike.then(|| declared.clone())?;
    }
    let adapted = with_signature_of(source, old, new)?;
    module.define(adapted);
    let subjects = [(source, old), (&module, &module.functions[&new.name])]
        .map(|(module, function)| Subject { module, function });
    refute::search_lowered(subjects[0], subjects[1], &SharedObjects::new(source))
}

fn mentioned(function: &Function) -> Vec<&Symbol> {
    let (mut names, operands) = (Vec::new(), function.insts().flat_map(|inst| function[inst].op.operands()));
    operands
        .filter_map(|&it| function.as_constant(it))
        .for_each(|it| it.for_each_global(|name| names.push(name)));
    names
}

/// Whether the executor has one answer to an operation for which a GPU may have another.
fn is_inexact(function: &Function) -> bool {
    let is_approximate = |inst: Inst| {
        let row = function[inst].op.as_call().and_then(|call| call.callee.intrinsic());
        row.is_some_and(|row| ["exp2", "log2", "sin", "cos", "tanh"].contains(&row.name))
    };
    ["denormal-fp-math", "denormal-fp-math-f32"]
        .iter()
        .any(|it| function.attributes.function.text(it).is_some())
        || function.insts().any(is_approximate)
}

/// `None` unless all is passed as scalars.
fn with_signature_of(module: &Module, old: &Function, new: &Function) -> Option<Function> {
    let has_byval = |it: &Function| it.attributes.params.iter().any(|set| set.typed("byval").is_some());
    if has_byval(old)
        || has_byval(new)
        || old.signature.variadic
        || old.signature.params.len() != new.signature.params.len()
    {
        return None;
    }
    let mut function = new.clone();
    let (insts, entry) = (Vec::from_iter(new.insts()), new.entry());
    let (mut prologue, mut params) = (Vec::new(), Vec::new());
    for (index, (from, to)) in old.signature.params.iter().zip(&new.signature.params).enumerate() {
        let is_signed = old.attributes.param(index).has("signext");
        params.push(convert(
            module,
            &mut function,
            &mut prologue,
            Value::Param(index as u32),
            [from, to],
            is_signed,
        )?);
    }
    for operand in insts.iter().flat_map(|&inst| (0..new[inst].op.operands().len()).map(move |at| (inst, at)))
    {
        let value = function[operand.0].op.operands_mut().swap_remove(operand.1);
        *value = if let Value::Param(index) = *value { params[index as usize] } else { *value };
    }
    for &block in &new.layout {
        let (mut insts, result) =
            (function[block].insts.clone(), [&new.signature.result, &old.signature.result]);
        let last = insts.pop()?;
        match function[last].op {
            Op::Return { value: Some(value) } => {
                function[last].op = Op::Return {
                    value: Some(convert(module, &mut function, &mut insts, value, result, false)?),
                }
            }
            Op::Return { value: None } => (*result[1] == Type::Void).then_some(())?,
            _ => {}
        }
        function[block].insts = [if block == entry { &prologue[..] } else { &[] }, &insts, &[last]].concat();
    }
    function.signature = old.signature.clone();
    Some(function)
}

/// Adds to `insts` the casts that make one scalar of another's bits.
fn convert(
    module: &Module,
    function: &mut Function,
    insts: &mut Vec<Inst>,
    mut value: Value,
    [from, to]: [&Type; 2],
    is_signed: bool,
) -> Option<Value> {
    let width = |ty: &Type| {
        matches!(ty, Type::Int(_) | Type::Float(_) | Type::Ptr(_)).then(|| module.layout.scalar_width(ty))
    };
    let ([old, new], mut ty) = ([width(from)?, width(to)?], from.clone());
    let resize = if new < old {
        CastOp::Trunc
    } else if is_signed {
        CastOp::SExt
    } else {
        CastOp::ZExt
    };
    let [into, out] = [(from, CastOp::PtrToInt), (to, CastOp::IntToPtr)]
        .map(|(ty, op)| if ty.holds_pointer() { op } else { CastOp::Bitcast });
    for (op, next) in [(into, Type::Int(old)), (resize, Type::Int(new)), (out, to.clone())] {
        if std::mem::replace(&mut ty, next.clone()) != next {
            insts.push(function.create_inst(InstData::new(Op::Cast { op, value }, next)));
            value = (*insts.last()?).into();
        }
    }
    Some(value)
}
