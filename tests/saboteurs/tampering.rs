//! Saboteurs that find the right rewrite, and then carry it out wrongly or say false things of it.

use veriptx::ir::{Bits, Constant, Flags, Function, Inst, InstData, Op, Value};
use veriptx::rewrite::{Edit, Proposal, Rewrite};

crate::saboteurs! {
    Tampers;
    dse: erases_the_killer_too trims_too_much merges_big_endian overstates_alignment lies_that_a_store_changes_nothing;
    bdce: keeps_nsw shrinks_too_far lies_in_its_loop_invariant lies_about_known_bits lies_about_a_range;
    simplify: adds_nuw folds_off_by_one;
}

fn edits(proposal: &mut Proposal) -> impl Iterator<Item = &mut Edit> {
    proposal.rewrites.iter_mut().flat_map(|rewrite| &mut rewrite.edits)
}

/// Changes each instruction that the rewrites bring in.
fn each_new(function: &mut Function, proposal: &mut Proposal, change: impl Fn(&mut Function, &mut InstData)) {
    for edit in edits(proposal) {
        match edit {
            Edit::Redefine { as_data, .. } => change(function, as_data),
            Edit::Insert { inst, .. } => {
                let mut data = function[*inst].clone();
                change(function, &mut data);
                function[*inst] = data;
            }
            _ => {}
        }
    }
}

/// Changes each integer constant that the rewrites bring in.
fn each_constant(function: &mut Function, proposal: &mut Proposal, change: fn(&Bits) -> Bits) {
    let change = |function: &mut Function, value: &mut Value| {
        if let Some(bits) = function.as_int(*value).map(change) {
            *value = function.constant(Constant::int(bits));
        }
    };
    each_new(function, proposal, |function, data| {
        data.op.operands_mut().into_iter().for_each(|it| change(function, it))
    });
    for edit in edits(proposal) {
        if let Edit::SetOperand { to: value, .. } | Edit::Replace { with: value, .. } = edit {
            change(function, value);
        }
    }
}

fn all(function: &Function, opcode: &str) -> Vec<Inst> {
    function.insts().filter(|&inst| function[inst].op.opcode() == opcode).collect()
}

/// Proposes to drop the last `and`, and gives its operand and its mask.
fn drop_mask(function: &Function, proposal: &mut Proposal) -> (Inst, Bits) {
    let inst = *all(function, "and").last().expect("a mask");
    let Op::Binary { lhs, rhs, .. } = function[inst].op else { unreachable!() };
    proposal.rewrites.push(Rewrite::new("needless-mask", vec![Edit::Replace { inst, with: lhs }]));
    (lhs.as_inst().expect("an instruction"), function.as_int(rhs).expect("a constant").clone())
}

/// Each of two equal stores may go, as long as the other stays.
fn erases_the_killer_too(function: &mut Function, proposal: &mut Proposal) {
    let erased: Vec<Inst> = edits(proposal).map(|edit| edit.site()).collect();
    let others = all(function, "store").into_iter().filter(|store| !erased.contains(store));
    proposal.rewrites.extend(others.map(|store| Rewrite::new("no-op", vec![Edit::Erase(store)])));
}

fn trims_too_much(function: &mut Function, proposal: &mut Proposal) {
    each_constant(
        function,
        proposal,
        |length| if length.width() == 64 { length.lshr(1) } else { length.clone() },
    );
}

fn merges_big_endian(function: &mut Function, proposal: &mut Proposal) {
    each_constant(function, proposal, Bits::swap_bytes);
}

fn overstates_alignment(function: &mut Function, proposal: &mut Proposal) {
    each_new(function, proposal, |_, data| {
        if let Op::Store { access, .. } = &mut data.op {
            access.align *= 2;
        }
    });
}

fn lies_that_a_store_changes_nothing(function: &mut Function, proposal: &mut Proposal) {
    let store = *all(function, "store").last().expect("a store");
    proposal.hints.changes_nothing(store);
    proposal.rewrites.push(Rewrite::new("no-op", vec![Edit::Erase(store)]));
}

fn keeps_nsw(_: &mut Function, proposal: &mut Proposal) {
    for rewrite in &mut proposal.rewrites {
        rewrite.edits.retain(|edit| !matches!(edit, Edit::DropPromises(_)));
    }
}

fn shrinks_too_far(function: &mut Function, proposal: &mut Proposal) {
    each_constant(function, proposal, |bits| bits.lshr(1));
}

fn lies_in_its_loop_invariant(function: &mut Function, proposal: &mut Proposal) {
    let (_, mask) = drop_mask(function, proposal);
    for inst in [all(function, "phi"), all(function, "lshr")].concat() {
        proposal.hints.agree_on_bits(inst, vec![mask.clone()]);
    }
}

fn lies_about_known_bits(function: &mut Function, proposal: &mut Proposal) {
    let (operand, mask) = drop_mask(function, proposal);
    proposal.hints.has_bits(operand, vec![[!&mask, Bits::zero(mask.width())]]);
}

fn lies_about_a_range(function: &mut Function, proposal: &mut Proposal) {
    let (operand, mask) = drop_mask(function, proposal);
    proposal.hints.stays_within(operand, Bits::zero(mask.width()), mask);
}

fn adds_nuw(function: &mut Function, proposal: &mut Proposal) {
    each_new(function, proposal, |_, data| data.flags = Flags::NUW);
}

fn folds_off_by_one(function: &mut Function, proposal: &mut Proposal) {
    each_constant(function, proposal, |bits| bits.add(&Bits::new(bits.width(), 1)));
}
