//! Shows that no choice of the source matches the target.
//!
//! A replay leaves the bits of a `freeze` open, and open bits match anything, each time anew. That misses a target that
//! gives 7 in one place and 8 in another. So the bits are fixed one by one, both ways, until every case differs. The
//! cases cover all values, and each is a replay.

use std::borrow::Cow;
use std::cell::Cell as Counter;

use veriptx_exec::replay::{Cell, Choice, Role, Script, reachable};
use veriptx_ir::{ConstantKind, Function, Inst, InstData, Op, Value};

use super::inputs::Trial;
use super::{Counterexample, Search, Subject};

/// How many bits may be fixed in a row with no case settled, since each doubles the work.
const MAX_BLIND_SPLITS: u32 = 8;
const MAX_STEPS_PER_TRIAL: u64 = 600_000;

fn with_bit(script: &Script, (choice, bit): (Choice, u32), value: bool) -> Script {
    let mut script = script.clone();
    let cell = script.fixed.entry(choice).or_insert(Cell::uninitialised(64));
    *cell = Cell { bits: cell.bits | u64::from(value) << bit, undef: cell.undef & !(1 << bit) };
    script
}

impl Search<'_> {
    pub(super) fn examine_choices(&self, trial: &Trial, steps: &Counter<u64>) -> Option<Counterexample> {
        let script = self.fit(trial, steps);
        let open = self.run(Role::Source, &script, steps).open_choices.clone();
        let with_all = |bits| Script {
            fixed: open.iter().map(|it| (it.0, Cell::defined(bits))).collect(),
            ..script.clone()
        };
        let (zeros, ones) = (with_all(0), with_all(u64::MAX));
        // Most targets are matched by one of these.
        let (example, mut difference) = self.wrong_run(&zeros, steps).filter(|_| !open.is_empty())?;
        self.wrong_run(&ones, steps)?;
        self.each_case_differs(&script, 0, steps).then(|| {
            difference.what =
                format!("no value of the source's `freeze` or `undef` matches; with 0, {}", difference.what);
            Counterexample::new(&difference, trial, &[&example])
        })
    }

    fn each_case_differs(&self, script: &Script, blind_splits: u32, steps: &Counter<u64>) -> bool {
        let differs = |script: &Script| self.wrong_run(script, steps).is_some();
        if differs(script) {
            return true;
        }
        let open = self.run(Role::Source, script, steps).open_choices.clone();
        // Sums are settled from the lowest bit up, and comparisons from the highest down.
        let ends = open.iter().flat_map(|&(it, mask)| [(it, mask.trailing_zeros()), (it, mask.ilog2())]);
        let all = open.iter().flat_map(|&(it, mask)| {
            (0..64).filter(move |bit| mask >> bit & 1 == 1).map(move |bit| (it, bit))
        });
        for bit in ends.chain(all) {
            if steps.get() > MAX_STEPS_PER_TRIAL {
                return false;
            }
            if let Some(settled) = [false, true].into_iter().find(|&it| differs(&with_bit(script, bit, it))) {
                return self.each_case_differs(&with_bit(script, bit, !settled), blind_splits, steps);
            }
        }
        let narrowest = open.iter().min_by_key(|it| it.1.count_ones());
        narrowest.filter(|_| blind_splits < MAX_BLIND_SPLITS).is_some_and(|&(choice, mask)| {
            [false, true].into_iter().all(|value| {
                let script = with_bit(script, (choice, mask.trailing_zeros()), value);
                self.each_case_differs(&script, blind_splits + 1, steps)
            })
        })
    }
}

pub(super) fn has_freeze(subject: Subject<'_>) -> bool {
    let freezes = |it: &Function| it.insts().any(|inst| matches!(it[inst].op, Op::Freeze { .. }));
    reachable(subject.module, subject.function).into_iter().any(freezes)
}

/// Whether what `inst` takes is looked at only once. Each use of an `undef` chooses anew, and so does each use of what is
/// computed from it.
fn is_used_once(function: &Function, mut inst: Inst, mut later: &[Inst]) -> bool {
    loop {
        match &function[inst].op {
            Op::Return { .. } | Op::Freeze { .. } => return true,
            Op::Store { value, .. } => {
                let reads = |op: &Op| {
                    op.as_call().is_some() || (op.access().is_some() && !matches!(op, Op::Store { .. }))
                };
                return function.as_constant(*value).is_none()
                    && !later.iter().any(|&it| reads(&function[it].op))
                    && later.last().is_some_and(|&it| matches!(function[it].op, Op::Return { .. }));
            }
            Op::Binary { op, .. } if !op.is_division() => {}
            Op::IntCompare { .. } | Op::Cast { .. } | Op::Select { .. } => {}
            _ => return false,
        }
        let uses = |user: Inst| function[user].op.operands().iter().filter(|it| ***it == inst.into()).count();
        let Some(next) = later.iter().position(|&it| uses(it) > 0) else { return false };
        let is_address = function[later[next]].op.access().is_some_and(|it| *it.0 == inst.into());
        if function.insts().map(uses).sum::<usize>() != 1 || is_address {
            return false;
        }
        (inst, later) = (later[next], &later[next + 1..]);
    }
}

/// The function with a `freeze` on each `undef` that is one choice. The target may make any of them so.
pub(super) fn with_undef_frozen<'m>(subject: Subject<'m>, role: Role) -> Cow<'m, Function> {
    let (old, mut new) = (subject.function, Cow::Borrowed(subject.function));
    let calls_itself = reachable(subject.module, old).into_iter().any(|it| {
        it.insts().any(|inst| it[inst].op.as_call().is_some_and(|call| call.callee.name() == Some(&old.name)))
    });
    let is_undef = |value: Value| old.as_constant(value).is_some_and(|it| it.kind == ConstantKind::Undef);
    for &block in old.layout.iter().filter(|_| !calls_itself) {
        for (position, &inst) in old[block].insts.iter().enumerate().rev() {
            let op = &old[inst].op;
            let computes =
                matches!(op, Op::Binary { .. } | Op::IntCompare { .. } | Op::Cast { .. } | Op::Select { .. });
            let may_freeze = || match role {
                Role::Source => computes && is_used_once(old, inst, &old[block].insts[position + 1..]),
                Role::Target => computes || matches!(op, Op::Store { .. } | Op::Return { .. }),
            };
            for (index, &value) in op.operands().into_iter().enumerate() {
                if is_undef(value) && may_freeze() {
                    let (new, ty) = (new.to_mut(), old.type_of(value).clone());
                    let data =
                        InstData { name: Some("undef".into()), ..InstData::new(Op::Freeze { value }, ty) };
                    let frozen = new.create_inst(InstData { line: old[inst].line, ..data });
                    new[block].insts.insert(position, frozen);
                    *new[inst].op.operands_mut().swap_remove(index) = frozen.into();
                }
            }
        }
    }
    new
}
