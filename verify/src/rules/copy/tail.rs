//! A function that calls itself and returns the result becomes a loop.
//!
//! The target has a new entry that jumps to the old one. That starts with a phi for each parameter, in order, which takes
//! the parameter's place. A block that ended in such a call gives its arguments to the phis, and jumps there too.

use veriptx_ir::analysis::ModuleEffects;
use veriptx_ir::{Attribute, Block, Call, Function, Inst, Module, Op, Value};

/// Whether all calls of `function` could share one frame, and no threads meet in it.
pub fn may_loop(module: &Module, effects: &ModuleEffects, function: &Function) -> bool {
    let is_copied = |it: &Attribute| matches!(it, Attribute::Typed(..));
    let is_shareable = |inst: Inst| match &function[inst].op {
        Op::Alloca { .. } => false,
        Op::Call(call) if call.callee.name() == Some(&function.name) => true,
        _ => !effects.of(module, function, inst).convergent,
    };
    !function.linkage.is_replaceable()
        && !function.is_kernel()
        && !function.signature.variadic
        && !function.attributes.params.iter().any(|set| set.iter().any(is_copied))
        && function.insts().all(is_shareable)
}

/// The call of `function` itself with which `block` ends, if it returns the result.
pub fn tail_call(function: &Function, block: Block) -> Option<(Inst, &Call)> {
    let &[.., inst, _] = &function[block].insts[..] else { return None };
    let (call, &Op::Return { value }) = (function[inst].op.as_call()?, function.terminator(block)) else {
        return None;
    };
    let is_own = call.callee.name() == Some(&function.name)
        && call.signature == function.signature
        && call.convention == function.convention;
    (is_own && value.is_none_or(|it| it == inst.into())).then_some((inst, call))
}

pub(crate) fn check(
    module: &Module,
    effects: &ModuleEffects,
    [source, target]: [&Function; 2],
) -> Option<()> {
    let (header, (&entry, rest)) = (source.entry(), target.layout.split_first()?);
    let phis = Vec::from_iter(target.phis(header));
    let is_bare = |inst: Inst| {
        target[inst].flags.is_empty() && target[inst].metadata.0.iter().all(|it| *it.0 == *"dbg")
    };
    let jumps = |block: Block, args: &mut dyn Iterator<Item = Value>| {
        let takes = |(&phi, arg): (&Inst, Value)| {
            matches!(&target[phi].op, Op::Phi { incoming } if incoming.contains(&(block, arg)))
                && is_bare(phi)
        };
        *target.terminator(block) == Op::Jump { target: header }
            && target[block].insts.last().is_some_and(|&it| is_bare(it))
            && phis.iter().zip(args).all(takes)
    };
    let is_framed = rest == source.layout
        && source.shares_constants_with(target)
        && phis.len() == source.signature.params.len()
        && target[entry].insts.len() == 1
        && jumps(entry, &mut source.params());
    (is_framed && may_loop(module, effects, source)).then_some(())?;
    let renamed =
        |value: Value| if let Value::Param(index) = value { phis[index as usize].into() } else { value };
    for &block in rest {
        let (mut old, mut new) = (&source[block].insts[..], &target[block].insts[..]);
        new = &new[if block == header { phis.len() } else { 0 }..];
        if let Some((_, call)) = tail_call(source, block)
            && jumps(block, &mut call.args.iter().copied().map(renamed))
        {
            (old, new) = (&old[..old.len() - 2], &new[..new.len() - 1]);
        }
        let is_same = |&inst: &Inst| {
            let (ours, theirs, mut op) = (&target[inst], &source[inst], source[inst].op.clone());
            op.operands_mut().into_iter().for_each(|it| *it = renamed(*it));
            (&ours.op, &ours.ty, ours.flags, &ours.metadata)
                == (&op, &theirs.ty, theirs.flags, &theirs.metadata)
        };
        (old == new && old.iter().all(is_same)).then_some(())?;
    }
    Some(())
}
