//! The attributes and metadata that have a model. Breaking one gives poison or undefined behaviour.

use smallvec::SmallVec;
use veriptx_ir::analysis::ModuleEffects;
use veriptx_ir::semantics::{Domain, outside_range};
use veriptx_ir::wellformed::NOUNDEF_RESULT;
use veriptx_ir::{Attribute, Attributes, InstData, Op, Type};

use super::{Machine, Outcome, Partition, Role};
use crate::model::{Lane, Lanes};
use crate::term::{Name, Operator, Term};

/// How far arithmetic is followed, to values that are known to be initialised.
const MAX_INITIALISED_DEPTH: u32 = 8;

impl<'a, R: Role> Machine<'a, R> {
    /// Those of a call's result, at the call and in the callee's declaration.
    fn result_attributes(&self, data: &'a InstData) -> SmallVec<[&'a Attributes; 2]> {
        let Some(call) = data.op.as_call() else { return SmallVec::new() };
        let callee = call.callee.name().and_then(|name| self.world.surroundings.module.functions.get(name));
        let declared = callee
            .filter(|callee| callee.signature == call.signature)
            .map(|callee| &callee.attributes.result);
        [&call.attributes.result].into_iter().chain(declared).collect()
    }

    fn poison_if(&self, lanes: &mut [Lane], broken: impl Fn(Term) -> Term) {
        lanes.iter_mut().for_each(|lane| lane.poison = self.terms.or(lane.poison, broken(lane.bits)));
    }

    fn poison_broken_attributes(&self, ty: &Type, attributes: &Attributes, lanes: &mut [Lane]) {
        let t = self.terms;
        if let Some((low, high)) = attributes.range() {
            self.poison_if(lanes, |bits| outside_range(t, bits, low, high));
        }
        for attribute in
            attributes.iter().filter(|it| matches!(it, Attribute::Other(name, _) if **name == *"nofpclass"))
        {
            for (lane, ty) in lanes.chunks_mut(1).zip(ty.lane_types()) {
                self.poison_if(lane, |bits| {
                    t.apply(Name::Attribute(attribute.clone(), ty.clone()), 1, &[bits])
                });
            }
        }
        if attributes.has("nonnull") {
            self.poison_if(lanes, |bits| t.is_zero(bits));
        }
        if let Some(align) = attributes.int("align") {
            self.poison_if(lanes, |bits| t.not(t.is_aligned(bits, align)));
        }
    }

    /// Whether `lane` has no bit of padding, or of anything else that was never written. The rest of the model takes
    /// that for granted of what comes from outside, but a promise that the target adds must not rest on it.
    pub(super) fn is_initialised(&self, lane: Lane) -> Term {
        if self.world.doubts_initialisation {
            self.has_no_padding(lane.bits, MAX_INITIALISED_DEPTH)
        } else {
            Term::TRUE
        }
    }

    fn has_no_padding(&self, bits: Term, depth: u32) -> Term {
        let (t, node, known) =
            (self.terms, self.terms.node(bits), self.world.initialised.borrow().get(&bits).copied());
        let is_arithmetic = !matches!(
            node.operator,
            Operator::Unknown(_)
                | Operator::Apply(_)
                | Operator::Read(..)
                | Operator::Opaque
                | Operator::IsUndef
        );
        let arms = self.world.joined.borrow().get(&bits).filter(|_| depth > 0).cloned();
        match known {
            _ if t.is_constant(bits) || known == Some(true) => Term::TRUE,
            // What a path turns on has been branched on, so it counts for nothing here.
            None if arms.is_some() && !R::IS_SOURCE => t.any(
                arms.into_iter().flatten().map(|(path, it)| t.and(path, self.has_no_padding(it, depth / 2))),
            ),
            None if !R::IS_SOURCE && is_arithmetic && depth > 0 => {
                t.all(node.operands().iter().map(|&it| self.has_no_padding(it, depth - 1)))
            }
            _ => {
                self.world.initialised.borrow_mut().extend(R::IS_SOURCE.then_some((bits, false)));
                let arms = arms.into_iter().flatten().filter(|_| R::IS_SOURCE);
                let each = t.all(arms.map(|(path, it)| t.implies(path, self.has_no_padding(it, depth / 4))));
                t.and(each, t.apply(Name::Model("is initialised"), 1, &[bits]))
            }
        }
    }

    fn require_noundef(&mut self, lanes: &mut [Lane]) -> Outcome {
        let is_noundef =
            |&lane: &Lane| self.terms.and(self.world.is_well_defined(lane), self.is_initialised(lane));
        self.require(self.terms.all(lanes.iter().map(is_noundef)))?;
        lanes.iter_mut().for_each(|lane| (lane.poison, lane.undef) = (Term::FALSE, 0));
        Ok(())
    }

    fn require_attributes(
        &mut self,
        ty: &Type,
        partition: Partition,
        attributes: &Attributes,
        lanes: &mut [Lane],
    ) -> Outcome {
        if let (Some(len @ 1..), &Type::Ptr(space)) = (attributes.int("dereferenceable"), ty) {
            let target = self.target_in(partition, space, lanes[0]);
            self.require(self.is_accessible(target, self.terms.int(64, len), false))?;
        }
        if let (Some(len @ 1..), &Type::Ptr(space)) = (attributes.int("dereferenceable_or_null"), ty) {
            let (t, target) = (self.terms, self.target_in(partition, space, lanes[0]));
            let is_null = t.and(self.world.is_well_defined(lanes[0]), t.is_zero(lanes[0].bits));
            self.require(t.or(is_null, self.is_accessible(target, t.int(64, len), false)))?;
        }
        if attributes.has("noundef") { self.require_noundef(lanes) } else { Ok(()) }
    }

    /// Applies the attributes of a value that is passed in or out.
    pub(super) fn keep_attributes(
        &mut self,
        ty: &Type,
        partition: Partition,
        sets: &[&Attributes],
        lanes: &mut [Lane],
    ) -> Outcome {
        sets.iter().for_each(|attributes| self.poison_broken_attributes(ty, attributes, lanes));
        sets.iter().try_for_each(|attributes| self.require_attributes(ty, partition, attributes, lanes))
    }

    pub(super) fn keep_operand_promises(&mut self, data: &InstData, operands: &mut [Lanes]) -> Outcome {
        let Some(call) = data.op.as_call() else { return Ok(()) };
        for (index, (&arg, lanes)) in call.args.iter().zip(operands).enumerate() {
            let relaxed;
            let mut sets: SmallVec<[_; 2]> =
                ModuleEffects::param_attributes(self.world.surroundings.module, call, index).collect();
            // The call says how a `byval` argument is aligned, and the callee only how its copy is.
            if let [own, theirs] = &mut sets[..]
                && own.typed("byval").is_some()
                && own.int("align").is_some()
            {
                relaxed = theirs.filtered(|it| it.name() != "align");
                *theirs = &relaxed;
            }
            self.keep_attributes(
                self.function.type_of(arg),
                self.world.partitions.of(self.side, arg),
                &sets,
                lanes,
            )?;
        }
        Ok(())
    }

    pub(super) fn poison_broken_promises(&self, data: &'a InstData, result: &mut [Lane]) {
        let (t, module) = (self.terms, self.world.surroundings.module);
        self.result_attributes(data)
            .into_iter()
            .for_each(|attributes| self.poison_broken_attributes(&data.ty, attributes, result));
        if !matches!(data.op, Op::Load { .. } | Op::Call(_)) {
            return;
        }
        if let Some(bounds) = module.attached_ints(&data.metadata, "range") {
            self.poison_if(result, |bits| {
                t.all(bounds.chunks_exact(2).map(|range| outside_range(t, bits, range[0], range[1])))
            });
        }
        if data.metadata.get("nonnull").is_some() {
            self.poison_if(result, |bits| t.is_zero(bits));
        }
        if let Some(align) =
            module.attached_ints(&data.metadata, "align").and_then(|ints| ints.first()?.to_u64())
        {
            self.poison_if(result, |bits| t.not(t.is_aligned(bits, align)));
        }
    }

    pub(super) fn keep_result_promises(&mut self, data: &'a InstData, result: &mut [Lane]) -> Outcome {
        for attributes in self.result_attributes(data) {
            self.require_attributes(&data.ty, Partition::OPEN, attributes, result)?;
        }
        for kind in ["dereferenceable", "dereferenceable_or_null"]
            .into_iter()
            .filter(|_| matches!(data.op, Op::Load { .. }))
        {
            let len = self
                .world
                .surroundings
                .module
                .attached_ints(&data.metadata, kind)
                .and_then(|it| it.first()?.to_u64());
            let promise = Attributes::from_iter(len.map(|len| Attribute::Int(kind.into(), len)));
            self.require_attributes(&data.ty, Partition::OPEN, &promise, result)?;
        }
        let kind = if matches!(data.op, Op::Load { .. } | Op::Call(_)) { "noundef" } else { NOUNDEF_RESULT };
        let is_noundef = data.metadata.get(kind).is_some();
        if is_noundef { self.require_noundef(result) } else { Ok(()) }
    }
}
