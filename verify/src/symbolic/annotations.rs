//! Attributes and metadata that have no model.
//!
//! Each may promise something of its instruction, or loosen its result. So the target may keep one only where
//! the source has it, with the same operands, and the result is then a value that nothing else equals. One that
//! the target drops is ignored in the source, which is always free to behave as if it were not there.

use cranelift_entity::EntitySet;
use veriptx_ir::analysis::LoopMark;
use veriptx_ir::intrinsics::Kind;
use veriptx_ir::semantics::Domain;
use veriptx_ir::{
    Attribute, AttributeList, Block, Call, Convention, Function, Inst, Metadata, Module, Op, Symbol, Type,
    Value,
};

use super::{Machine, Outcome, Partition, Purpose, Role, Side};
use crate::Failure;
use crate::model::{Lane, Lanes};
use crate::term::{FloatOperation, Name, Term, Terms};

/// The model ignores these and never relies on them.
pub(crate) const ALIAS_METADATA: &[&str] = UNCOPIABLE_METADATA.split_at(4).0;
/// What these say of two accesses need not hold of their copies.
pub const UNCOPIABLE_METADATA: &[&str] = &[
    "tbaa",
    "tbaa.struct",
    "alias.scope",
    "noalias",
    "llvm.access.group",
    "llvm.mem.parallel_loop_access",
    "invariant.group",
];
/// These have no bearing on behaviour.
pub(crate) const ADVISORY_METADATA: &[&str] =
    &["dbg", "DIAssignID", "prof", "srcloc", "annotation", "nontemporal", "unpredictable", "nosanitize"];
/// On loads and calls.
const MODELLED_METADATA: &[&str] = &["range", "nonnull", "align", "noundef"];
const MODELLED_ATTRIBUTES: &[&str] =
    &["noundef", "nonnull", "align", "dereferenceable", "dereferenceable_or_null", "nofpclass"];
/// Breaking one of these is undefined behaviour, so the result is as it would be without it.
const PURE_PROMISES: &[&str] =
    &["invariant.load", "dereferenceable", "dereferenceable_or_null", "llvm.access.group"];

#[derive(PartialEq)]
enum Annotation<'f> {
    Metadata(&'f Symbol, &'f Metadata),
    /// On the function (0), the result (1) or a parameter.
    Attribute(usize, &'f Attribute),
    Tail(&'static str),
    Convention(&'f Convention),
}

impl Annotation<'_> {
    fn may_loosen(&self) -> bool {
        match self {
            Self::Metadata(kind, _) => !PURE_PROMISES.contains(&kind.as_str()),
            Self::Attribute(position, _) => *position > 0,
            Self::Tail(_) | Self::Convention(_) => false,
        }
    }

    /// Whether it may hold at one time and not at another, as objects come and go.
    fn may_depend_on_life(&self) -> bool {
        !matches!(self, Self::Metadata(kind, _) if ***kind == *"invariant.load")
    }
}

pub(crate) fn is_modelled(attribute: &Attribute) -> bool {
    match attribute {
        Attribute::Range(..) => true,
        Attribute::Flag(name) | Attribute::Int(name, _) | Attribute::Other(name, _) => {
            MODELLED_ATTRIBUTES.contains(&name.as_str())
        }
        _ => false,
    }
}

pub(crate) fn is_true_of_arithmetic(attribute: &Attribute) -> bool {
    const FLAGS: &[&str] =
        &["nounwind", "willreturn", "nosync", "nofree", "nocallback", "mustprogress", "signext", "zeroext"];
    matches!(attribute, Attribute::Memory(_))
        || matches!(attribute, Attribute::Flag(name) if FLAGS.contains(&name.as_str()))
}

/// Whether `call` plainly calls `callee` as it is declared, and promises nothing that has no model.
pub(super) fn is_plain_call(call: &Call, callee: &Function) -> bool {
    let is_modelled = |list: &AttributeList| {
        list.params.iter().chain([&list.result]).all(|set| set.iter().all(is_modelled))
    };
    (&call.signature, &call.convention) == (&callee.signature, &callee.convention)
        && call.attributes.function.is_empty()
        && is_modelled(&call.attributes)
        && is_modelled(&callee.attributes)
}

/// All of a call that has no meaning of its own in the model. Its operands are blanked.
pub(crate) fn unmodelled_part(function: &Function, call: &Call, reads_memory: bool) -> (Op, Vec<Type>) {
    let mut call = call.clone();
    let list = &mut call.attributes;
    for set in list.params.iter_mut().chain([&mut list.result]) {
        // The alignment of what is passed in memory is a part of the calling convention.
        *set = set.filtered(|it| !is_modelled(it) || (it.name() == "align" && set.pointee().is_some()));
    }
    while list.params.pop_if(|set| set.is_empty()).is_some() {}
    let types: Vec<Type> = call.args.iter().map(|&arg| function.type_of(arg).clone()).collect();
    // `tail` promises that no alloca is read, through an argument or otherwise.
    call.tail = call.tail.filter(|&tail| reads_memory || tail == "musttail");
    let mut op = Op::Call(Box::new(call));
    op.operands_mut().into_iter().for_each(|operand| *operand = Value::Param(0));
    (op, types)
}

fn unmodelled(function: &Function, inst: Inst) -> Vec<Annotation<'_>> {
    let data = &function[inst];
    let modelled = if matches!(data.op, Op::Load { .. } | Op::Call(_)) { MODELLED_METADATA } else { &[] };
    let on_floats: &[&str] = if FloatOperation::of(&data.op).is_some() { &["fpmath"] } else { &[] };
    let is_known = |kind: &str| {
        [ALIAS_METADATA, ADVISORY_METADATA, modelled, on_floats].iter().any(|kinds| kinds.contains(&kind))
    };
    let metadata = data.metadata.0.iter().filter(|(kind, _)| !is_known(kind));
    let mut found: Vec<_> = metadata.map(|(kind, node)| Annotation::Metadata(kind, node)).collect();
    // Any other call is compared whole with its partner.
    if let Some(call) = data.op.as_call().filter(|call| call.callee.intrinsic().is_some()) {
        let list = &call.attributes;
        for (position, set) in [&list.function, &list.result].into_iter().chain(&list.params).enumerate() {
            let is_arithmetic =
                matches!(data.op.intrinsic(), Some(Kind::Integer(_) | Kind::Pure | Kind::Register(_)));
            let matters =
                |it: &&Attribute| !(is_modelled(it) || (is_arithmetic && is_true_of_arithmetic(it)));
            found.extend(set.iter().filter(matters).map(|it| Annotation::Attribute(position, it)));
        }
        let takes_pointer = call.args.iter().any(|&arg| function.type_of(arg).holds_pointer());
        found.extend(call.tail.filter(|&tail| takes_pointer || tail == "musttail").map(Annotation::Tail));
        found.extend((call.convention != Convention::C).then_some(Annotation::Convention(&call.convention)));
    }
    found
}

/// Whether `mark`, in `block` of the target, says nothing of its loops that the source does not say of its own.
/// The two run in lockstep, so one spins for ever only if the other does.
pub(crate) fn is_true_of_loops(
    module: &Module,
    source: &Side<'_>,
    target: &Side<'_>,
    block: Block,
    mark: &Metadata,
) -> bool {
    let must_progress = |&header: &Block| {
        let mark = source
            .cycles
            .entered_at(header)
            .and_then(|it| LoopMark::of(source.function, &source.cfg, &source.cycles, it));
        source.function.attributes.function.has("mustprogress")
            || mark.is_some_and(|it| LoopMark::new(module, it).must_progress())
    };
    let mut closed = target.cfg.successors(block).iter().filter(|&&to| target.cycles.is_back_edge(block, to));
    let mark = LoopMark::new(module, mark);
    // In an irreducible cycle, any edge becomes a back edge once others are folded.
    let is_settled = target.cycles.enclosing(block).all(|cycle| target.cycles[cycle].entries.len() == 1);
    mark.is_otherwise_advice() && (!mark.must_progress() || (is_settled && closed.all(must_progress)))
}

/// Where `inst` says `noundef`: of its result (0), or of an argument.
fn noundef_positions(function: &Function, inst: Inst) -> Vec<usize> {
    let data = &function[inst];
    let sets = data
        .op
        .as_call()
        .into_iter()
        .flat_map(|it| [&it.attributes.result].into_iter().chain(&it.attributes.params));
    let marked = sets.enumerate().filter(|(_, set)| set.has("noundef")).map(|(position, _)| position);
    marked.chain(data.metadata.get("noundef").map(|_| 0)).collect()
}

/// Whether the target may say `noundef` of a value that the source does not. Where instructions were paired by
/// guessing, one id need not mean one value.
pub(super) fn may_add_noundef([source, target]: [&Side<'_>; 2], is_guessed: bool) -> bool {
    source.function.attributes != target.function.attributes
        || target.function.insts().any(|inst| {
            let is_inherited = |position: &usize| {
                !is_guessed
                    && source.parents[inst].is_some()
                    && noundef_positions(source.function, inst).contains(position)
            };
            !noundef_positions(target.function, inst).iter().all(is_inherited)
        })
}

/// The instructions that have such annotations in the target.
#[derive(Default)]
pub(crate) struct Annotations {
    promising: EntitySet<Inst>,
    loosening: EntitySet<Inst>,
    depending_on_life: EntitySet<Inst>,
}

impl Annotations {
    pub fn new(module: &Module, source: &Side<'_>, target: &Side<'_>) -> Outcome<Self> {
        let mut this = Self::default();
        for (inst, block) in target.parents.iter().filter_map(|(inst, block)| Some((inst, (*block)?))) {
            let mut kept = unmodelled(target.function, inst);
            kept.retain(|it| !matches!(it, Annotation::Metadata(kind, mark) if ***kind == *LoopMark::KIND && is_true_of_loops(module, source, target, block, mark)));
            if kept.is_empty() {
                continue;
            }
            // A loop has a mark once all its back edges have, which it may gain by losing one.
            let keeps_mark = |header: Block| {
                let [old, new] = [source, target]
                    .map(|it| LoopMark::of(it.function, &it.cfg, &it.cycles, it.cycles.entered_at(header)?));
                new.is_none() || old == new || !target.cycles.is_back_edge(block, header)
            };
            let is_inherited = source.parents[inst].is_some_and(|old_block| {
                let (old, new, had) =
                    (&source.function[inst], &target.function[inst], unmodelled(source.function, inst));
                let callee = |op: &Op| op.as_call().and_then(|call| call.callee.name().cloned());
                (old.op.opcode(), callee(&old.op), &old.ty) == (new.op.opcode(), callee(&new.op), &new.ty)
                    // What is said of a branch is about the loop that it closes.
                    && old.op.successors() == new.op.successors()
                    && (!new.op.is_terminator() || source.header_of(old_block) == target.header_of(block))
                    && (!new.op.is_terminator() || new.op.successors().into_iter().all(keeps_mark))
                    && kept.iter().all(|annotation| had.contains(annotation))
            });
            if !is_inherited {
                let reason =
                    "an instruction has an attribute or metadata that it did not have, and that has no model";
                return Err(Failure { suspects: vec![inst], ..Failure::unknown(reason) });
            }
            this.promising.insert(inst);
            this.loosening.extend(kept.iter().any(Annotation::may_loosen).then_some(inst));
            this.depending_on_life.extend(kept.iter().any(Annotation::may_depend_on_life).then_some(inst));
        }
        Ok(this)
    }
}

impl<R: Role> Machine<'_, R> {
    /// All that the annotations of `inst` can be about: its values, and which objects are alive if it has a pointer.
    fn packed(&self, inst: Inst, operands: &[Lanes], result: &[Lane]) -> Vec<Term> {
        let (function, data) = (self.function, &self.function[inst]);
        let has_pointer = data.ty.holds_pointer()
            || data.op.operands().iter().any(|&&it| function.type_of(it).holds_pointer());
        let life = (has_pointer && self.world.annotations.depending_on_life.contains(inst))
            .then(|| self.state.cell(Partition::OPEN).life);
        operands.iter().flatten().chain(result).map(|&lane| self.terms.pack(lane)).chain(life).collect()
    }

    pub(super) fn loosen(&mut self, inst: Inst, operands: &[Lanes], result: &mut [Lane]) {
        if !self.world.annotations.loosening.contains(inst) {
            return;
        }
        let (t, mut arguments) = (self.terms, self.packed(inst, operands, result));
        for (lane, ty) in result.iter_mut().zip(self.function[inst].ty.lane_types()) {
            arguments.push(self.unknown(Purpose::Rounding, 32));
            let packed = t.apply(
                Name::Numbered("loosened", inst.as_u32()),
                Terms::packed_width(t.width(lane.bits)),
                &arguments,
            );
            *lane = Lane { undef: lane.undef, ..self.arbitrary_lane(&ty, packed) };
            arguments.pop();
        }
    }

    pub(super) fn keep_annotations(&mut self, inst: Inst, operands: &[Lanes], result: &[Lane]) -> Outcome {
        if !self.world.annotations.promising.contains(inst) {
            return Ok(());
        }
        self.require(self.terms.apply(
            Name::Numbered("promises hold", inst.as_u32()),
            1,
            &self.packed(inst, operands, result),
        ))
    }
}
