//! The changes of shape that a pass may name in its hints.
//!
//! The validator makes each itself, on the source, and proves the target against the result. So a pass chooses
//! where and how far to unfold, and has no say in what an unfolding is.

use veriptx_ir::analysis::ModuleEffects;
use veriptx_ir::{
    Attribute, Block, CastOp, Constant, DebugOperand, Function, Inst, InstData, Module, Op, Type, Value,
    wellformed,
};

use super::loops::{Loop, Unfolding};
use super::unfold::Route;
use super::variant::Variant;
use crate::{UNCOPIABLE_METADATA, check};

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
    /// `function`, which is well formed in `module`, in the new shape. `None` if that might not refine it.
    pub fn apply(&self, module: &Module, effects: &ModuleEffects, function: &Function) -> Option<Function> {
        if check::unmodelled(module, function).is_some() {
            return None;
        }
        let unfolded = |change: &dyn Fn(Variant) -> Option<Variant>| {
            let variant = Variant {
                room: MAX_GROWTH,
                ..Variant::new(module, effects, &without_recorded_values(function))?
            };
            change(variant).filter(Variant::keeps_meetings).map(|variant| variant.function)
        };
        let of_loop = |header: Block, change: &dyn Fn(Loop<'_>) -> Option<Variant>| {
            unfolded(&|variant| change(variant.loop_at(header)?))
        };
        let mut result = match self {
            Self::Fold => unfolded(&Variant::tidy),
            Self::Duplicate(edges) => unfolded(&|variant| variant.duplicate(edges)),
            Self::Unfold(plans) => unfolded(&|variant| variant.unfold_loops(plans)),
            Self::Version { header, guard } => of_loop(*header, &|it| it.version(module, guard)),
            Self::Remove(headers) => unfolded(&|variant| variant.without_loops(headers)),
        }?;
        result.remove_metadata(UNCOPIABLE_METADATA);
        Some(result)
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

impl Variant {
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
        self.unfold(|_, from, to| Route::Copy(copies.get(&(from, to)).copied().unwrap_or(0)))?.tidy()
    }
}

impl Loop<'_> {
    /// Both ways lead to the same code, so the guard may be anything that is safe to compute and to branch on.
    fn version(&self, module: &Module, guard: &Guard) -> Option<Variant> {
        let mut entering =
            self.cfg.predecessors(self.header).iter().copied().filter(|&from| !self.contains(from));
        let before = entering.next().filter(|_| entering.next().is_none())?;
        let is_safe = |op: &Op| match op {
            Op::Binary { op, .. } => !op.is_division(),
            Op::Cast { op, .. } => {
                matches!(op, CastOp::Trunc | CastOp::ZExt | CastOp::SExt | CastOp::PtrToInt)
            }
            _ => matches!(op, Op::IntCompare { .. } | Op::Gep { .. } | Op::Select { .. } | Op::Freeze { .. }),
        };
        let is_convergent = self.insts().any(|inst| self.variant.convergent.contains_key(&inst));
        (!is_convergent && guard.code.iter().all(|it| is_safe(&it.0))).then_some(())?;

        let mut split = self.variant.clone();
        // Looking at an address captures it. Nothing calls a kernel, so no one has relied on its promise.
        let captures = |it: &Attribute| matches!(it, Attribute::Other(name, _) if **name == *"captures");
        let params = &mut split.function.attributes.params;
        (self.variant.function.is_kernel() || !params.iter().any(|set| set.iter().any(captures)))
            .then_some(())?;
        params.iter_mut().for_each(|set| *set = set.filtered(|it| !captures(it)));

        guard.constants.iter().for_each(|constant| _ = split.function.constant(constant.clone()));
        let create =
            |(op, ty): &(Op, Type)| split.function.create_inst(InstData::new(op.clone(), ty.clone()));
        let mut code: Vec<Inst> = guard.code.iter().map(create).collect();
        let fork = split.split_edge(before, self.header)?;
        let entry = split.split_edge(fork, self.header)?;

        let function = &mut split.function;
        let detour = function.create_block(None);
        function.layout.push(detour);
        function.append(detour, InstData::new(Op::Jump { target: entry }, Type::Void));
        let condition =
            function.create_inst(InstData::new(Op::Freeze { value: (*code.last()?).into() }, Type::BOOL));
        code.push(condition);
        function[fork].insts = code;
        let branch = Op::Branch { condition: condition.into(), then: entry, otherwise: detour };
        function.append(fork, InstData::new(branch, Type::Void));
        wellformed::check_function(module, function).ok()?;

        let route = |copy, from, to| match () {
            () if from == detour => Route::Copy(1),
            () if self.contains(to) => Route::Copy(copy),
            () => Route::Copy(0),
        };
        split.unfold(route)
    }
}
