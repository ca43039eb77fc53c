//! `undef`, which may be another value at each use.
//!
//! Terms give each `undef` one value. That is exact for an expression that uses it once, so wherever two
//! operands may share an `undef`, the second is replaced by a sample that the solver knows nothing of.

use cranelift_entity::EntitySet;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use veriptx_ir::analysis::Allocator;
use veriptx_ir::intrinsics::Kind;
use veriptx_ir::semantics::Domain;
use veriptx_ir::{BinaryOp, Call, Constant, Function, Inst, Module, Op, Type, Value};

use super::{Machine, Partition, Partitions, Purpose, Role, Side, World};
use crate::model::{Lane, Origins};
use crate::term::{Name, Operator, Term};

/// Which instructions may give `undef`, whatever the path. Arguments, the memory on entry, and what comes
/// from other functions and threads are taken to hold none.
pub(super) struct UndefFlow {
    tainted: EntitySet<Inst>,
    /// Whether `undef` may get into memory other than private allocas.
    pub leaks: bool,
}

/// Something that `undef` flows through.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Holder {
    Origin,
    Value(Inst),
    Zeroed(Partition),
    OpenMemory,
}

/// A store leaves `undef` in padding.
fn may_have_padding(ty: &Type) -> bool {
    ty.is_aggregate() || ty.int_width().is_some_and(|width| width % 8 != 0)
}

/// Whether `call` is of one of LLVM's own intrinsics that the table lacks, such as `llvm.masked.store`, on a pointer.
pub(crate) fn may_store_its_operands(function: &Function, call: &Call) -> bool {
    call.callee.intrinsic().is_none()
        && call.callee.name().is_some_and(|name| name.starts_with("llvm."))
        && call.args.iter().any(|&arg| function.type_of(arg).holds_pointer())
}

impl UndefFlow {
    /// `is_zeroed` tells the private allocas that hold no `undef` until one is put there.
    pub fn new(
        module: &Module,
        side: &Side<'_>,
        partitions: &Partitions,
        is_zeroed: &dyn Fn(Partition) -> bool,
        memory_holds_undef: bool,
    ) -> Self {
        let function = side.function;
        let is_private = |pointer: Value| partitions.is_private_alloca(partitions.of(side, pointer));
        let of_value = |value: Value| match value {
            Value::Inst(inst) => Some(Holder::Value(inst)),
            _ => function.as_constant(value).is_some_and(Constant::has_undef).then_some(Holder::Origin),
        };
        let behind = |pointer: Value| match partitions.of(side, pointer) {
            partition if is_zeroed(partition) => Some(Holder::Zeroed(partition)),
            _ => (memory_holds_undef || is_private(pointer)).then_some(Holder::Origin),
        };
        let into = |pointer: Value| match partitions.of(side, pointer) {
            partition if is_zeroed(partition) => Some(Holder::Zeroed(partition)),
            _ => (!is_private(pointer)).then_some(Holder::OpenMemory),
        };
        let mut flows: FxHashMap<Holder, SmallVec<[Holder; 2]>> = FxHashMap::default();
        let mut flow = |from: Option<Holder>, to: Option<Holder>| {
            from.zip(to).into_iter().for_each(|(from, to)| flows.entry(from).or_default().push(to))
        };
        let origin_if = |holds: bool| holds.then_some(Holder::Origin);
        for inst in function.insts() {
            let (data, result) = (&function[inst], Some(Holder::Value(inst)));
            let is_noundef = data.metadata.get("noundef").is_some()
                || data.op.as_call().is_some_and(|call| call.attributes.result.has("noundef"));
            match data.op.access() {
                _ if is_noundef || matches!(data.op, Op::Freeze { .. }) => {}
                Some((&pointer, _)) => flow(behind(pointer), result),
                None => data.op.operands().into_iter().for_each(|&operand| flow(of_value(operand), result)),
            }
            match (&data.op, data.op.intrinsic()) {
                (Op::Alloca { .. }, _) => flow(origin_if(!is_private(inst.into())), Some(Holder::OpenMemory)),
                (Op::Call(call), _) if may_store_its_operands(function, call) => {
                    call.args.iter().for_each(|&arg| flow(of_value(arg), Some(Holder::OpenMemory)));
                }
                (Op::Call(call), None) => {
                    flow(
                        origin_if(Allocator::of(module, call) == Some(Allocator::Malloc)),
                        Some(Holder::OpenMemory),
                    );
                }
                (&(Op::Store { value, pointer, .. } | Op::AtomicRmw { value, pointer, .. }), _)
                | (&Op::CmpXchg { new: value, pointer, .. }, _) => {
                    let is_padded = may_have_padding(function.type_of(value)) && !is_private(pointer);
                    flow(origin_if(is_padded).or(of_value(value)), into(pointer));
                }
                (Op::Call(call), Some(Kind::Memset)) => flow(of_value(call.args[1]), into(call.args[0])),
                (Op::Call(call), Some(Kind::Memcpy | Kind::Memmove)) => {
                    flow(behind(call.args[1]), into(call.args[0]))
                }
                _ => {}
            }
        }
        let mut this = Self { tainted: EntitySet::new(), leaks: false };
        let mut pending = vec![Holder::Origin];
        while let Some(holder) = pending.pop() {
            match holder {
                Holder::Origin | Holder::Zeroed(_) => {}
                Holder::Value(inst) => _ = this.tainted.insert(inst),
                Holder::OpenMemory => this.leaks = true,
            }
            pending.extend(flows.remove(&holder).into_iter().flatten());
        }
        this
    }

    pub fn may_be_undef(&self, inst: Inst) -> bool {
        self.tainted.contains(inst)
    }
}

/// The instructions whose value the validator takes to be possibly `undef`. A rewrite that uses one twice, or
/// stores it anew, is not proved.
///
/// The allocas in `dissolved` count as the registers that they are about to become.
pub fn may_be_undef(module: &Module, function: &Function, dissolved: &[Inst]) -> EntitySet<Inst> {
    let is_origin = |inst: Inst| match &function[inst].op {
        Op::Alloca { .. } => true,
        Op::Call(call) => Allocator::of(module, call).is_some(),
        Op::Store { value, .. } | Op::AtomicRmw { value, .. } | Op::CmpXchg { new: value, .. } => {
            may_have_padding(function.type_of(*value))
        }
        _ => false,
    };
    if !function.constants().any(Constant::has_undef) && !function.insts().any(is_origin) {
        return EntitySet::new();
    }
    let side = Side::new(module, function);
    let partitions = Partitions::new([&side; 2]);
    let zeroed = dissolved.iter().map(|&alloca| partitions.of(&side, alloca.into()));
    let zeroed: FxHashSet<_> = zeroed.filter(|&it| partitions.is_private_alloca(it)).collect();
    let flow = |leaked| UndefFlow::new(module, &side, &partitions, &|it| zeroed.contains(&it), leaked);
    match flow(false) {
        UndefFlow { leaks: true, .. } => flow(true).tainted,
        UndefFlow { tainted, .. } => tainted,
    }
}

/// Why a value is sampled anew. Only separate uses give the source a real choice, so the other samples must not be
/// taken for those, nor for each other.
#[derive(Clone, Copy)]
pub(crate) enum Sampling {
    SeparateUses,
    /// Lanes that may be of one use, which then has one value of the `undef` for them all.
    Lanes,
    /// The lanes that a changed instruction of the target puts together.
    NewLanes,
}

impl World<'_> {
    /// `lane`, marked as an `undef` of its own.
    pub fn as_origin(&self, lane: Lane) -> Lane {
        let mut origins = self.origins.borrow_mut();
        let next = 1 << (origins.len() % Origins::BITS as usize);
        Lane { undef: *origins.entry(lane.bits).or_insert(next), ..lane }
    }

    /// The same, for a value that is `undef` in every bit.
    pub(super) fn as_wholly_undef(&self, lane: Lane) -> Lane {
        self.wholly_undef.borrow_mut().insert(lane.bits, [Term::TRUE, lane.provenance]);
        self.as_origin(lane)
    }

    /// A condition under which `lane` is `undef` in every bit. An offset that is `undef` leaves a pointer in its object.
    pub fn wholly_undef_if(&self, lane: Lane) -> Term {
        let is_whole = |[_, provenance]: &[Term; 2]| {
            lane.undef != 0
                && [*provenance, self.terms.plain(lane.bits).provenance].contains(&lane.provenance)
        };
        self.wholly_undef.borrow().get(&lane.bits).copied().filter(is_whole).map_or(Term::FALSE, |it| it[0])
    }

    /// The lane of the first of `arms` whose path is taken.
    pub(super) fn on_paths(&self, arms: &[(Term, Lane)]) -> Lane {
        let lane = self.terms.lane_cases(arms);
        if self.doubts_initialisation && arms.iter().all(|arm| arm.1.bits != lane.bits) {
            self.joined.borrow_mut().insert(lane.bits, arms.iter().map(|arm| (arm.0, arm.1.bits)).collect());
        }
        let is_undef = self.terms.cases(arms.iter().map(|arm| (arm.0, self.wholly_undef_if(arm.1))));
        if is_undef != Term::FALSE {
            self.wholly_undef.borrow_mut().entry(lane.bits).or_insert([is_undef, lane.provenance]);
        }
        lane
    }

    /// Makes the operands of one operation share no `undef`, and gives the origins of its result.
    pub fn decorrelate(&self, operands: &mut [Lane], why: Sampling) -> Origins {
        let name = Name::Numbered("sample", why as u32);
        let mut seen = 0;
        for index in 0..operands.len() {
            if operands[index].undef & seen != 0 {
                let so_far: Vec<Term> =
                    operands[..=index].iter().filter(|it| it.undef != 0).map(|it| it.bits).collect();
                let bits = self.terms.apply(name.clone(), self.terms.width(operands[index].bits), &so_far);
                // Samples of two values need not agree where the values do.
                operands[index] = self.as_origin(Lane { bits: self.terms.opaque(bits), ..operands[index] });
            }
            seen |= operands[index].undef;
        }
        seen
    }

    /// Whether `lane` is neither poison nor `undef`.
    pub(super) fn is_well_defined(&self, lane: Lane) -> Term {
        let t = self.terms;
        let undef = match lane.undef {
            0 => Term::FALSE,
            _ if self.wholly_undef_if(lane) == Term::TRUE => Term::TRUE,
            // A value is `undef` if its negation is.
            _ => match t.operands_of(BinaryOp::Xor, lane.bits) {
                Some([inner, Term::TRUE]) => t.make(Operator::IsUndef, 1, &[inner]),
                _ => t.make(Operator::IsUndef, 1, &[lane.bits]),
            },
        };
        t.not(t.or(lane.poison, undef))
    }
}

impl<R: Role> Machine<'_, R> {
    /// Values are compared lane by lane, which cannot tell lanes that share one use of an `undef` from lanes that
    /// each have their own. So lanes that may share one become samples that only this instruction gives.
    pub(super) fn sample_lanes(&mut self, lanes: &mut [Lane]) {
        let tally =
            |(once, twice): (Origins, Origins), lane: &Lane| (once | lane.undef, twice | (once & lane.undef));
        let (_, shared) = lanes.iter().fold((0, 0), tally);
        for lane in lanes.iter_mut().filter(|lane| lane.undef & shared != 0) {
            let arguments = [lane.bits, self.unknown(Purpose::Sample, 32)];
            lane.bits = self.terms.apply(Name::Model("lane"), self.terms.width(lane.bits), &arguments);
        }
    }
}
