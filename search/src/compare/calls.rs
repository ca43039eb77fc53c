//! Inlines in the source the calls that the target seems to have inlined.

use rustc_hash::FxHashMap;
use veriptx_ir::analysis::ModuleEffects;
use veriptx_ir::wellformed::NOUNDEF_RESULT;
use veriptx_ir::{Function, Inst, Metadata, MetadataNode, Op, Symbol};
use veriptx_verify::UNCOPIABLE_METADATA;
use veriptx_verify::comparison::Pair;
use veriptx_verify::rules::copy::Callees;

use crate::Splicer;

/// These end a recursion.
const MAX_DEPTH: usize = 32;
const MAX_GROWTH: usize = 50_000;

fn call_counts(function: &Function) -> FxHashMap<Symbol, usize> {
    let mut counts = FxHashMap::default();
    for name in function.insts().filter_map(|inst| function[inst].op.as_call()?.callee.name()) {
        *counts.entry(name.clone()).or_default() += 1;
    }
    counts
}

/// `None` if there is no such call. Of several calls of one function, the first are taken to have gone.
pub(super) fn with_callees_inlined<'c>(pair: &Pair<'c>, effects: &'c ModuleEffects) -> Option<Pair<'c>> {
    let (module, [source, target]) = (pair.module(), pair.functions());
    let (mut left, kept) = (call_counts(source), call_counts(target));
    let is_fewer = |(name, count): (&Symbol, &usize)| {
        kept.get(name).is_none_or(|it| it < count)
            && module.functions.get(name).is_some_and(Function::has_body)
    };
    left.iter().any(is_fewer).then_some(())?;

    let (mut result, mut callees, mut growth) = (source.clone(), Callees::new(module, effects), 0);
    let mut promised = Vec::new();
    let mut choose = |function: &Function, inst: Inst, repeats, depth| {
        let call = function[inst].op.as_call()?;
        let name = call.callee.name()?;
        (left[name] > kept.get(name).copied().unwrap_or(0) && depth < MAX_DEPTH).then_some(())?;
        let body = callees.body(function, call, repeats).ok().filter(|_| growth < MAX_GROWTH)?;
        promised.extend(call.attributes.result.has("noundef").then_some(inst));
        growth += body.function.size();
        left.entry(name.clone()).and_modify(|it| *it -= 1);
        call_counts(body.function)
            .into_iter()
            .for_each(|(name, count)| *left.entry(name).or_default() += count);
        Some(body)
    };
    Splicer::run(module, &mut result, &mut |function, inst, repeats, depth| {
        function[inst].op.intrinsic().is_none().then(|| choose(function, inst, repeats, depth))?
    });
    // The optimizer may have passed the promise on to a call in the body.
    let is_promising = |&inst: &Inst| {
        let Op::Phi { incoming } = &result[inst].op else { return false };
        incoming.iter().any(|it| matches!(result.definition(it.1), Some(Op::Call(_) | Op::Phi { .. })))
    };
    for inst in Vec::from_iter(promised.into_iter().filter(is_promising)) {
        result[inst].metadata.0.push((
            NOUNDEF_RESULT.into(),
            Metadata::Inline(MetadataNode { distinct: false, kind: None, fields: Vec::new() }.into()),
        ));
    }
    result.remove_metadata(&Vec::from_iter(
        UNCOPIABLE_METADATA.iter().copied().filter(|it| !it.starts_with("tbaa")),
    ));
    pair.inlined(result).filter(|_| growth > 0)
}
