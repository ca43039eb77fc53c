//! The changes of shape that passes make.

use std::rc::Rc;

use veriptx_ir::analysis::ModuleEffects;
use veriptx_ir::{Block, Constant, DebugOperand, Function, Inst, InstData, Module, Op, Type, Value};
use veriptx_verify::rules::interface::is_captures;
use veriptx_verify::{Hints, Rule, UNCOPIABLE_METADATA, unmodelled};

use super::copier::Route;
use super::loops::{Loop, Unfolding, split_edge};
use super::variant::Variant;

/// The most instructions that one step may add.
const MAX_GROWTH: usize = 100_000;

/// A change that keeps every path through a function, and every meeting of threads. Loops are named by their headers.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Reshaping {
    /// Folds the branches on constants. All the steps below end with this.
    Fold,
    /// Gives each of these edges a copy of the block that it leads to.
    Duplicate(Vec<(Block, Block)>),
    /// Peels, unrolls or rotates each of some loops, of which none is inside another.
    Unfold(Vec<(Block, Unfolding)>),
    /// Enters the loop if the guard holds, and else a copy of it.
    #[doc(hidden)]
    Version { header: Block, guard: Guard },
    /// Removes some loops that do nothing but end, of which none is inside another.
    Remove(Vec<Block>),
}

/// Instructions with no effect, of which the last gives a truth value.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Guard {
    /// They join the function's pool in this order, and then the instructions join its arena.
    pub constants: Vec<Constant>,
    pub code: Vec<(Op, Type)>,
}

impl Reshaping {
    /// The steps from `function` to its new shape, each with its certificate. `None` if the kernel would refuse one.
    #[doc(hidden)]
    pub fn apply(
        &self,
        module: &Module,
        effects: &ModuleEffects,
        function: &Function,
    ) -> Option<Vec<(Function, Hints)>> {
        if unmodelled(module, function).is_some() {
            return None;
        }
        let mut start = without_recorded_values(function);
        start.remove_metadata(UNCOPIABLE_METADATA);
        let start = Variant { room: MAX_GROWTH, ..Variant::new(module, effects, start)? };
        // The rule for edges takes no other change with it.
        let is_bare =
            start.function.insts().all(|inst| start.function[inst].metadata == function[inst].metadata);
        let start = if is_bare || matches!(self, Self::Fold | Self::Duplicate(_)) {
            start
        } else {
            start.unfold(|_, _, _| Route::Copy(0))?.finish()
        };
        let result = match self {
            Self::Fold => Some(start.tidy()),
            Self::Duplicate(edges) => start.duplicate(edges),
            Self::Unfold(plans) => start.unfold_loops(plans),
            Self::Version { header, guard } => start.loop_at(*header)?.version(guard),
            Self::Remove(headers) => start.without_loops(headers),
        };
        let Variant { steps, function, .. } = result.filter(Variant::keeps_meetings)?;
        drop(function);
        let certified = steps.into_iter().map(|step| {
            let mut hints = Hints::default();
            match step.copies {
                Some(copies) => hints.copies(Rc::unwrap_or_clone(copies)),
                None if matches!(self, Self::Version { .. }) => hints.by_rule(Rule::Simulate),
                None => hints.by_rule(Rule::Copy),
            }
            (Rc::unwrap_or_clone(step.shape.function), hints)
        });
        Some(certified.collect())
    }
}

/// Copying renames values, which debug records would go on naming. An alloca is never copied.
fn without_recorded_values(function: &Function) -> Function {
    let is_stable =
        |value: &Value| function.definition(*value).is_none_or(|op| matches!(op, Op::Alloca { .. }));
    let mut result = function.clone();
    for inst in function.insts().filter(|&it| !function[it].records.is_empty()) {
        result[inst].records.retain(|record| {
            record.operands.iter().all(|operand| match operand {
                DebugOperand::Value(value) => is_stable(value),
                DebugOperand::List(values) => values.iter().all(is_stable),
                DebugOperand::Metadata(_) => true,
            })
        });
    }
    result
}

impl Variant<'_> {
    fn duplicate(&self, edges: &[(Block, Block)]) -> Option<Self> {
        let (function, cycles) = (&self.function, self.cycles());
        // Which copy runs depends on the thread's path, so none may be a meeting, or start an iteration.
        let may_be_copied = |block: Block| {
            let is_unique = |inst: &Inst| {
                self.convergent.contains_key(inst) || matches!(function[*inst].op, Op::Alloca { .. })
            };
            function.owns_block(block)
                && cycles.entered_at(block).is_none()
                && !function[block].insts.iter().any(is_unique)
        };
        edges.iter().all(|edge| may_be_copied(edge.1)).then_some(())?;
        let copies: rustc_hash::FxHashMap<_, _> = edges.iter().copied().zip(1..).collect();
        Some(self.unfold(|_, from, to| Route::Copy(copies.get(&(from, to)).copied().unwrap_or(0)))?.tidy())
    }
}

impl<'m> Loop<'_, 'm> {
    /// Both ways lead to the same code, so the guard may be anything that is safe to compute and to branch on.
    fn version(&self, guard: &Guard) -> Option<Variant<'m>> {
        let (shape, mut function) = (self.shape(), Function::clone(&self.variant.function));
        let [before] = shape.entering()[..] else { return None };
        (!self.insts().any(|inst| self.variant.convergent.contains_key(&inst))).then_some(())?;

        // Looking at an address captures it. Nothing calls a kernel, so no one has relied on its promise.
        let is_kernel = function.is_kernel();
        let params = &mut function.attributes.params;
        (is_kernel || !params.iter().any(|set| set.iter().any(is_captures))).then_some(())?;
        params.iter_mut().for_each(|set| *set = set.filtered(|it| !is_captures(it)));

        guard.constants.iter().for_each(|constant| _ = function.constant(constant.clone()));
        let create = |(op, ty): &(Op, Type)| function.create_inst(InstData::new(op.clone(), ty.clone()));
        let mut code: Vec<Inst> = guard.code.iter().map(create).collect();
        let fork = split_edge(&mut function, before, self.header)?;
        let entry = split_edge(&mut function, fork, self.header)?;

        let detour = function.create_block(None);
        function.layout.push(detour);
        function.append(detour, InstData::new(Op::Jump { target: entry }, Type::Void));
        let condition =
            function.create_inst(InstData::new(Op::Freeze { value: (*code.last()?).into() }, Type::BOOL));
        code.push(condition);
        function[fork].insts = code;
        let branch = Op::Branch { condition: condition.into(), then: entry, otherwise: detour };
        function.append(fork, InstData::new(branch, Type::Void));

        let route = |copy, from, to| match () {
            () if from == detour => Route::Copy(1),
            () if shape.contains(to) => Route::Copy(copy),
            () => Route::Copy(0),
        };
        let mut split = self.variant.clone();
        split.step_to(function, None);
        Some(split.unfold(route)?.finish())
    }
}
