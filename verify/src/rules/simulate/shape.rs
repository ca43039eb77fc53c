//! What is settled by looking, before any term is made.

use veriptx_ir::analysis::ModuleEffects;
use veriptx_ir::{Function, Inst, Module, Type, Value};

use crate::Failure;
use crate::rules::interface::compare_objects;
use crate::symbolic::{Side, unmodelled_part};
use crate::verdict::Outcome;

/// Checks what the two functions must have in common for their executions to be compared.
pub(super) fn compare(
    module: &Module,
    effects: &ModuleEffects,
    source: &Side<'_>,
    target: &Side<'_>,
) -> Outcome {
    let new = target.function;
    compare_objects(module, source.function, new)?;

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
    if meets_in_irreducible_cycle(module, effects, target) {
        let same_edges = |&block| source.cfg.successors(block) == target.cfg.successors(block);
        if !target.cfg.reverse_postorder().iter().all(same_edges) {
            return Err(Failure::unknown("a loop of the target is not a loop of the source"));
        }
        let meets = |inst| effects.of(module, new, inst).convergent;
        if let Some(inst) = new.insts().find(|&inst| meets(inst) && source.has_moved(inst, target)) {
            return Failure::at(
                inst,
                "a convergent operation moved, in a function with an irreducible cycle",
            );
        }
    }
    Ok(())
}

/// Whether threads meet in a function with an irreducible cycle. LLVM finds loops inside such a cycle that we do not,
/// by the order of its edges, so only the same paths through the same blocks are sure to meet alike.
pub(super) fn meets_in_irreducible_cycle(module: &Module, effects: &ModuleEffects, side: &Side<'_>) -> bool {
    side.cycles.iter().any(|(_, cycle)| cycle.entries.len() > 1)
        && side.function.insts().any(|inst| effects.of(module, side.function, inst).convergent)
}

/// Whether two instructions are the same event, given operands that refine.
pub(super) fn same_event(source: &Function, target: &Function, inst: Inst) -> bool {
    let blanked = |function: &Function| {
        let data = &function[inst];
        let types: Vec<Type> =
            data.op.operands().into_iter().map(|&operand| function.type_of(operand).clone()).collect();
        let mut op =
            data.op.as_call().map_or_else(|| data.op.clone(), |it| unmodelled_part(function, it, true).0);
        op.operands_mut().into_iter().for_each(|operand| *operand = Value::Param(0));
        (op, types, data.ty.clone(), data.flags)
    };
    blanked(source) == blanked(target)
}
