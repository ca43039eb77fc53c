//! Registers that are set on some paths only. ptxas takes what it knows of the value on those paths for true on all, and
//! so leaves out masks and extensions. Such a register may therefore be copied, but not computed with. Memory that ptxas
//! sees through is one more copy.

use std::collections::BTreeSet;

use cranelift_entity::SecondaryMap;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use veriptx_ir::analysis::{Cfg, underlying_object};
use veriptx_ir::intrinsics::{IntegerOp, Kind};
use veriptx_ir::{AddrSpace, BinaryOp, Block, CastOp, Constant, DataLayout, Function, Inst, Op, Value};
use veriptx_syntax::ptx;

use super::unwritten;
use crate::rules::instructions::is_pure;

#[derive(Default)]
pub(super) struct Users {
    all: FxHashMap<Value, SmallVec<[Inst; 2]>>,
    places: SecondaryMap<Inst, Option<(Block, usize)>>,
}

impl Users {
    fn new(function: &Function) -> Self {
        let mut this = Self::default();
        for &block in &function.layout {
            for (position, &inst) in function[block].insts.iter().enumerate() {
                this.places[inst] = Some((block, position));
                let operands = function[inst].op.operands();
                operands.into_iter().for_each(|&it| this.all.entry(it).or_default().push(inst));
            }
        }
        this
    }

    pub fn of(&self, value: Value) -> &[Inst] {
        self.all.get(&value).map_or(&[], |it| it)
    }

    pub fn place(&self, inst: Inst) -> (Block, usize) {
        self.places[inst].expect("it is in a block")
    }
}

fn is_primitive(op: &Op, stems: &[&str]) -> bool {
    let mnemonic = op.as_call().and_then(|it| it.callee.name()?.strip_prefix("llvm.ptx."));
    mnemonic.is_some_and(|it| stems.iter().any(|stem| it.starts_with(stem)))
}

/// The state space that `inst` reads, if it is an `ld`. One that is matched by its text may read any.
pub(super) fn loaded_space(function: &Function, inst: Inst) -> Option<AddrSpace> {
    match &function[inst].op {
        &Op::Load { pointer, .. } => function.type_of(pointer).address_space(),
        op => is_primitive(op, &["opaque.ld."]).then_some(AddrSpace::GENERIC),
    }
}

/// The `.local` arrays whose unwritten bytes stand in the way of a proof of this PTX against `source`.
pub fn arrays_read_unwritten<'s>(
    layout: &DataLayout,
    function: &Function,
    source: impl FnOnce() -> Option<&'s Function>,
) -> BTreeSet<Inst> {
    if unwritten::loose_arrays(function).next().is_none() {
        return BTreeSet::new();
    }
    let users = Users::new(function);
    let (reads, arrays): (Vec<_>, _) = unwritten::reads(layout, function, &users).into_iter().unzip();
    let is_frozen = !reads.is_empty() && source().is_none_or(shows_frozen_value);
    if follow(function, &users, reads, is_frozen).is_some() { arrays } else { BTreeSet::new() }
}

/// What is wrong, if the PTX computes with such a register.
pub(super) fn fault(layout: &DataLayout, source: &Function, function: &Function) -> Option<String> {
    let is_unset = |it: &Value| function.as_constant(*it).is_some_and(Constant::has_undef);
    let picks_set_byte = |op: &Op| {
        let call = op.as_call().filter(|_| op.intrinsic() == Some(Kind::Integer(IntegerOp::Prmt)));
        let low = call.and_then(|it| Some(it.args[usize::from(function.as_int(it.args[2])?.bit(2))]));
        low.is_some_and(|it| it.as_inst().is_some())
    };
    let takes_unset = |&it: &Inst| match &function[it].op {
        op @ (Op::Phi { .. } | Op::Select { .. }) => op.operands().into_iter().any(is_unset),
        Op::InsertElement { element: value, .. } => is_unset(value),
        Op::Store { value, pointer, .. } => {
            let object = underlying_object(function, *pointer).as_inst();
            is_unset(value) && !object.is_some_and(|it| ptx::is_param_array(&function[it]))
        }
        Op::InsertValue { .. } | Op::Shuffle { .. } => false,
        op if picks_set_byte(op) => false,
        // ptxas may see that arithmetic only copies, as `or r, r, r` does.
        op => is_pure(&function[it]) && op.operands().into_iter().any(is_unset),
    };
    let starts = Vec::from_iter(function.insts().filter(takes_unset));
    if starts.is_empty() && unwritten::loose_arrays(function).next().is_none() {
        return None;
    }
    let is_frozen = shows_frozen_value(source);
    let users = Users::new(function);
    let reads = Vec::from_iter(unwritten::reads(layout, function, &users).into_iter().map(|it| it.0));
    let line = follow(function, &users, [&starts[..], &reads].concat(), is_frozen)?;
    let what = match follow(function, &users, reads, is_frozen) == Some(line) {
        true => "bytes of the stack that may be written",
        false => "a register that is set",
    };
    Some(format!("line {line} of the PTX computes with {what} on some paths only"))
}

/// Whether what `source` stores or returns may depend on a `freeze`. If not, ptxas may give a sum of an unset register and
/// one other value any bits: where that is stored, the source has `undef` or poison.
fn shows_frozen_value(source: &Function) -> bool {
    let frozen =
        |it| if let Some(&Op::Freeze { value }) = source.definition(it) { Some(value) } else { None };
    let is_shuffle = |op: &Op| is_primitive(op, &["shfl."]);
    let (parents, mut shuffled, mut pending) = (source.parents(), FxHashSet::default(), Vec::new());
    for inst in source.insts() {
        let op = &source[inst].op;
        let operands = op.operands().into_iter().copied();
        match *op {
            Op::Store { value, .. } => pending.push(value),
            _ if op.is_terminator() || op.intrinsic() == Some(Kind::Memset) => pending.extend(operands),
            // Asm freezes its inputs. One that a shuffle takes is in a register that is set, since the PTX has the shuffle too.
            _ if is_shuffle(op) => shuffled.extend(operands.filter_map(frozen).map(|it| (it, parents[inst]))),
            _ => {}
        }
    }
    let mut seen = FxHashSet::default();
    while let Some(value) = pending.pop() {
        let Some(inst) = value.as_inst().filter(|&it| seen.insert(it)) else { continue };
        match &source[inst].op {
            &Op::Freeze { value } if shuffled.contains(&(value, parents[inst])) => {}
            Op::Freeze { .. } => return true,
            op if matches!(op, Op::Load { .. }) || is_shuffle(op) => {}
            op => pending.extend(op.operands()),
        }
    }
    false
}

/// The line of an instruction that computes with what those in `pending` give or store.
fn follow(function: &Function, users: &Users, mut pending: Vec<Inst>, is_frozen: bool) -> Option<u32> {
    let (cfg, mut seen, mut passed) = (Cfg::new(function), FxHashSet::default(), FxHashSet::default());
    while let Some(inst) = pending.pop() {
        let value = Value::from(inst);
        if !seen.insert(value) {
            continue;
        }
        if let Op::Store { pointer, .. } = function[inst].op {
            let space = function.type_of(pointer).address_space().unwrap_or(AddrSpace::GENERIC);
            let object = function.definition(underlying_object(function, pointer));
            // What goes on the stack may stay in a register.
            if space == AddrSpace::LOCAL || matches!(object, Some(Op::Alloca { .. })) {
                return Some(function[inst].line);
            }
            pending.extend(later_loads(function, &cfg, users.place(inst), space, &mut passed));
        }
        for &user in users.of(value) {
            match function[user].op {
                Op::Select { condition, .. } if condition != value => {}
                Op::Phi { .. } | Op::InsertElement { .. } | Op::ExtractElement { .. } => {}
                Op::Cast { op: CastOp::Bitcast, .. } => {}
                Op::Binary { op: BinaryOp::Add, lhs, rhs }
                    if !is_frozen && [lhs, rhs].iter().any(|it| !seen.contains(it)) => {}
                // Each use may get other bits, while all uses of a `freeze` agree.
                Op::Store { .. } | Op::Return { .. } if is_frozen => return Some(function[user].line),
                Op::Store { pointer, .. } if pointer != value => {}
                // ptxas inlines no function.
                Op::Return { .. } => {}
                // One that ignores its accumulator is still given it.
                Op::Call(ref call) if call.callee.name().is_some_and(|it| it.contains("wgmma.")) => continue,
                _ => return Some(function[user].line),
            }
            pending.push(user);
        }
    }
    None
}

/// The loads that ptxas may give what is stored at `start`, but for those that an earlier call has `passed`.
fn later_loads(
    function: &Function,
    cfg: &Cfg,
    start: (Block, usize),
    space: AddrSpace,
    passed: &mut FxHashSet<(Inst, AddrSpace)>,
) -> Vec<Inst> {
    let bank = |it| if it == AddrSpace::CLUSTER_SHARED { AddrSpace::SHARED } else { it };
    let is_generic = space == AddrSpace::GENERIC;
    let may_overlap = |other| is_generic || other == AddrSpace::GENERIC || bank(other) == bank(space);
    let (mut pending, mut loads) = (vec![start], Vec::new());
    'paths: while let Some((block, position)) = pending.pop() {
        for &inst in &function[block].insts[position..] {
            // After a barrier the bytes may be another thread's, unless they are on the stack.
            let is_barrier = is_primitive(&function[inst].op, &["bar.sync", "barrier.sync"]);
            if (is_barrier && !is_generic) || !passed.insert((inst, space)) {
                continue 'paths;
            }
            loads.extend(loaded_space(function, inst).is_some_and(may_overlap).then_some(inst));
        }
        pending.extend(cfg.successors(block).iter().map(|&it| (it, 0)));
    }
    loads
}
