//! Constants, and the instructions that only compute.
//!
//! Where a result is poison its bits may be any, and they are chosen to be what PTX gives. So most values of the two
//! functions are equal with no condition.

use smallvec::{SmallVec, smallvec};
use veriptx_ir::intrinsics::IntegerOp;
use veriptx_ir::semantics::{self, Domain, Scalar, Sign, outside_range};
use veriptx_ir::{
    AddrSpace, Attributes, BinaryOp, Bits, CastOp, Constant, ConstantKind, Flags, Inst, Op, Symbol, Type,
};

use super::casts::Evidence;
use super::{Tracer, unmodelled};
use crate::Failure;
use crate::rules::interface::ptx::symbols::resolve;
use crate::rules::lower::data::{Data, Lane, Lanes};
use crate::rules::lower::frame::aligned;
use crate::term::{Name, Operator, Term, Terms};
use crate::verdict::Outcome;

impl Terms {
    /// A logical shift as a field, so that it is the same term as any other way to take those bits.
    pub(super) fn shifted_down(&self, value: Term, count: u32) -> Term {
        let width = self.width(value);
        self.resize(Sign::Unsigned, self.extract(value, count, width - count), width)
    }

    /// `low | high` as a string of bits, if it is how the PTX reader packs a part above others.
    fn packed(&self, low: Term, high: Term) -> Option<Term> {
        let [part, factor] = self.operands_of(BinaryOp::Mul, high)?;
        let (width, seam) =
            (self.width(low), self.value(factor).filter(|it| it.count_ones() == 1)?.trailing_zeros());
        let is_clear = seam > 0 && self.extract(low, seam, width - seam) == self.int(width - seam, 0);
        is_clear.then(|| self.concat(self.extract(part, 0, width - seam), self.extract(low, 0, seam)))
    }

    /// The plain shift that a choice amounts to, if it is how the PTX reader clamps one. A term's shift clamps too.
    fn unclamped(&self, is_small: Term, shifted: Term, otherwise: Term) -> Option<Term> {
        let (test, shift) = (self.node(is_small), self.node(shifted));
        let (Operator::Binary(op @ (BinaryOp::Shl | BinaryOp::LShr)), &[value, masked], &[count, _]) =
            (shift.operator, shift.operands(), test.operands())
        else {
            return None;
        };
        let (width, widened) = (u64::from(shift.width), |it| self.resize(Sign::Unsigned, it, shift.width));
        let is_clamp = [32, 64].contains(&width)
            && self.width(count) == 32
            && is_small == self.less(Sign::Unsigned, count, self.int(32, width))
            && masked == widened(self.and(count, self.int(32, width - 1)))
            && otherwise == self.like(value, 0);
        is_clamp.then(|| self.binary(op, value, widened(count)))
    }
}

impl Tracer<'_> {
    pub(super) fn constant(&mut self, constant: &Constant) -> Outcome<Lanes> {
        let (t, ty) = (self.t, &constant.ty);
        let each =
            |lane: &dyn Fn(u32) -> Lane| ty.lane_types().iter().map(|ty| lane(self.width_of(ty))).collect();
        let zero = |width| Lane::of(t.int(width, 0));
        Ok(match &constant.kind {
            ConstantKind::Scalar(bits) => smallvec![Lane::of(t.constant(bits.clone()))],
            ConstantKind::Zero => each(&zero),
            ConstantKind::Undef | ConstantKind::Poison if !self.is_source() => {
                each(&|width| Lane::of(t.unknown(width)))
            }
            ConstantKind::Undef => each(&|width| Lane { undef: Term::TRUE, ..zero(width) }),
            ConstantKind::Poison => each(&|width| Lane { poison: Term::TRUE, ..zero(width) }),
            ConstantKind::Members(members) => members
                .iter()
                .map(|it| self.constant(it))
                .collect::<Outcome<Vec<_>>>()?
                .into_iter()
                .flatten()
                .collect(),
            ConstantKind::Bytes(bytes) => bytes.iter().map(|&byte| Lane::of(t.int(8, byte.into()))).collect(),
            ConstantKind::Address(name) => smallvec![Lane::of(self.address_of(name, ty)?)],
            ConstantKind::Expr(expr) => {
                let parts = expr.op.operands();
                let types: SmallVec<[_; 3]> = parts.iter().map(|part| &part.ty).collect();
                let operands = parts.iter().map(|part| self.constant(part)).collect::<Outcome<Vec<_>>>()?;
                self.operation(&expr.op, expr.flags, ty, &types, &operands)?
            }
        })
    }

    /// As a pointer of type `ty`. Both functions get it from the target's declaration.
    pub(super) fn address_of(&mut self, name: &Symbol, ty: &Type) -> Outcome<Term> {
        if let Some(&address) = self.names.get(name) {
            return Ok(address);
        }
        let (t, [source, target], symbols) = (self.t, self.world.modules, self.world.symbols);
        let Some(mut own) = resolve(self.module, name).cloned() else {
            return unmodelled(format!("the alias @{name}"));
        };
        if self.is_source() {
            symbols.fault(&own).map_or(Ok(()), |fault| Err(Failure::unknown(fault)))?;
            own = symbols.in_target(&own);
        }
        let variable = target.globals.get(&own);
        let space = variable.map_or(AddrSpace::GENERIC, |it| it.space);
        let align = variable.and_then(|it| it.placement.align).unwrap_or(1);
        let unknown = |width| t.apply(Name::Symbol(own), width, &[]);
        let address = aligned(t, unknown, source.layout.pointer_width(space), align);
        self.note_within_if(
            Term::TRUE,
            self.cast_pointer(address, space, &Type::PTR),
            space,
            Evidence::Object,
        );
        let address = self.cast_pointer(address, space, ty);
        self.names.insert(name.clone(), address);
        Ok(address)
    }

    /// Applies `compute` to each lane of the operands, a scalar standing for all lanes.
    pub(super) fn lanewise<T>(
        &mut self,
        operands: &[Lanes],
        mut compute: impl FnMut(&mut Self, &[Lane]) -> T,
    ) -> SmallVec<[T; 1]> {
        let count = operands.iter().map(|operand| operand.len()).max().unwrap_or(0);
        let column = |index: usize| {
            operands.iter().map(|it| it[index.min(it.len() - 1)]).collect::<SmallVec<[_; 3]>>()
        };
        (0..count).map(|index| compute(self, &column(index))).collect()
    }

    pub(super) fn operation<V>(
        &mut self,
        op: &Op<V>,
        flags: Flags,
        ty: &Type,
        types: &[&Type],
        operands: &[Lanes],
    ) -> Outcome<Lanes> {
        use CastOp::*;
        let t = self.t;
        let poison = || Lane { poison: Term::TRUE, ..Lane::of(t.int(self.width_of(ty), 0)) };
        Ok(match *op {
            Op::Binary { op, .. } if op.is_division() && self.width_of(ty) > 64 => {
                return unmodelled("a division of more than 64 bits");
            }
            Op::Binary { op, .. } => self.lanewise(operands, |this, x| this.binary(op, flags, x[0], x[1])),
            Op::IntCompare { predicate, .. } => self.lanewise(operands, |_, x| {
                semantics::compare(t, predicate, flags, x[0].scalar(), x[1].scalar()).into()
            }),
            Op::Cast { op: op @ (Trunc | ZExt | SExt | PtrToInt | PtrToAddr | IntToPtr), .. } => {
                let width = self.width_of(ty);
                self.lanewise(operands, |_, x| semantics::int_cast(t, op, flags, x[0].scalar(), width).into())
            }
            Op::Cast { op: AddrSpaceCast, .. } => self.cast_lanes(None, &operands[0], [types[0], ty]),
            Op::Cast { op: Bitcast, .. } => self.decode(ty, &self.encode(types[0], &operands[0])),
            Op::Cast { .. } | Op::FloatBinary { .. } | Op::FloatNeg { .. } | Op::FloatCompare { .. } => {
                self.float_instruction(op, flags, types[0], ty, operands)?
            }
            Op::Select { .. } => {
                let condition = |index: usize| operands[0][index.min(operands[0].len() - 1)];
                (0..operands[1].len())
                    .map(|i| self.select(condition(i), operands[1][i], operands[2][i]))
                    .collect()
            }
            Op::Freeze { .. } => operands[0].iter().map(|lane| Lane::of(lane.bits)).collect(),
            Op::Gep { ref element, .. } => self.lanewise(operands, |this, x| this.gep(element, x)),
            Op::ExtractElement { .. } => {
                let pick =
                    |rest, (position, &lane)| self.select(self.is_lane(operands[1][0], position), lane, rest);
                smallvec![operands[0].iter().enumerate().skip(1).fold(operands[0][0], pick)]
            }
            Op::InsertElement { .. } => {
                let insert = |(position, &old)| {
                    self.select(self.is_lane(operands[2][0], position), operands[1][0], old)
                };
                operands[0].iter().enumerate().map(insert).collect()
            }
            Op::Shuffle { ref mask, .. } => {
                let both: Vec<Lane> = operands[0].iter().chain(&operands[1]).copied().collect();
                mask.iter()
                    .map(|index| {
                        index.map_or(Lane { bits: both[0].bits, ..poison() }, |it| both[it as usize])
                    })
                    .collect()
            }
            Op::ExtractValue { ref path, .. } => operands[0][types[0].member_lanes(path)].into(),
            Op::InsertValue { ref path, .. } => {
                let mut lanes = operands[0].clone();
                lanes[ty.member_lanes(path)].copy_from_slice(&operands[1]);
                lanes
            }
            _ => return unmodelled(format!("a constant `{}`", op.opcode())),
        })
    }

    pub(super) fn binary(&mut self, op: BinaryOp, flags: Flags, a: Lane, b: Lane) -> Lane {
        let (t, width, constant) = (self.t, self.t.width(a.bits), self.t.value(b.bits));
        // As a product, what its flags promise is plain to the comparison of sums.
        if let (BinaryOp::Shl, Some(count)) = (op, constant.as_ref().map(Bits::to_count))
            && count < width - 1
        {
            let factor = b.map(t.constant(Bits::new(width, 1).shl(count)));
            return semantics::binary(t, BinaryOp::Mul, flags, a.scalar(), factor.scalar()).into();
        }
        if op.is_division() {
            let [a, b] = [a, b].map(|it| Lane::of(it.bits).scalar());
            self.require(t.not(semantics::division_is_undefined(t, op, a, b)));
        }
        let Scalar { bits, poison } = semantics::binary(t, op, flags, a.scalar(), b.scalar());
        if op.is_division() && width == 64 && constant.is_none() {
            self.note_short_division(op, a.bits, b.bits);
        }
        let bits = match (op, constant) {
            (BinaryOp::Shl, Some(count)) => {
                t.binary(BinaryOp::Mul, a.bits, t.constant(Bits::new(width, 1).shl(count.to_count())))
            }
            (BinaryOp::LShr, Some(count)) if count.to_count() < width => {
                t.shifted_down(a.bits, count.to_count())
            }
            (BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr, None) if width > 32 && self.is_source() => {
                t.binary(op, a.bits, t.resize(Sign::Unsigned, t.extract(b.bits, 0, 32), width))
            }
            (BinaryOp::URem, Some(it)) if it.count_ones() == 1 => {
                t.and(a.bits, t.sub(b.bits, t.like(b.bits, 1)))
            }
            (BinaryOp::Or, None) => t.packed(a.bits, b.bits).unwrap_or(bits),
            (BinaryOp::SDiv, Some(it))
                if flags.contains(Flags::EXACT) && it.count_ones() == 1 && !it.is_negative() =>
            {
                t.binary(BinaryOp::AShr, a.bits, t.like(a.bits, it.trailing_zeros().into()))
            }
            (_, Some(divisor)) if op.is_division() && [32, 64].contains(&width) => {
                if matches!(op, BinaryOp::UDiv | BinaryOp::URem) {
                    self.note_other_quotients(a.bits, &divisor);
                }
                t.divided(op, a.bits, &divisor).unwrap_or(bits)
            }
            _ => bits,
        };
        Scalar { bits, poison }.into()
    }

    fn is_lane(&self, index: Lane, position: usize) -> Lane {
        let (t, width) = (self.t, self.t.width(index.bits).max(32));
        index.map(t.eq(t.resize(Sign::Unsigned, index.bits, width), t.int(width, position as u64)))
    }

    fn select(&self, condition: Lane, then: Lane, otherwise: Lane) -> Lane {
        let chosen = semantics::select(self.t, condition.scalar(), then.scalar(), otherwise.scalar());
        let bits = self.t.unclamped(condition.bits, then.bits, otherwise.bits).unwrap_or(chosen.bits);
        Lane { bits, undef: self.t.ite(condition.bits, then.undef, otherwise.undef), ..chosen.into() }
    }

    /// Its flags are left out, which only makes the source more defined.
    fn gep(&self, element: &Type, lanes: &[Lane]) -> Lane {
        let constants = lanes[1..].iter().map(|index| self.t.value(index.bits)?.to_u64());
        let steps = self.module.layout.gep_steps(element, constants).expect("well-formed indices");
        let steps = steps.into_iter().zip(lanes[1..].iter().map(|index| index.scalar()));
        semantics::advance(self.t, Flags::NONE, lanes[0].scalar(), steps, |_| Term::TRUE).into()
    }

    pub(super) fn integer_intrinsic(&mut self, op: IntegerOp, args: &[Lanes]) -> Lanes {
        let results = self.lanewise(args, |this, lanes| {
            let scalars: SmallVec<[_; 3]> = lanes.iter().map(|lane| lane.scalar()).collect();
            let (value, overflow) = semantics::integer_intrinsic(this.t, op, &scalars);
            (Lane::from(value), overflow.map(|bits| Lane::from(value).map(bits)))
        });
        results.iter().map(|result| result.0).chain(results.iter().filter_map(|result| result.1)).collect()
    }

    /// Where each lane of a `ty` lies in memory, and its width, in bits.
    pub(super) fn lane_spans(&self, ty: &Type) -> Vec<(u64, u32)> {
        let spans = |(offset, leaf): (u64, Type)| {
            let width = self.width_of(&leaf);
            (0..leaf.lane_count()).map(move |lane| (8 * offset + lane * u64::from(width), width))
        };
        self.module.layout.leaves(ty).into_iter().flat_map(spans).collect()
    }

    pub(super) fn encode(&self, ty: &Type, lanes: &[Lane]) -> Data {
        let starts = self.lane_spans(ty).into_iter().map(|span| span.0);
        Data::new(8 * self.module.layout.store_size(ty), starts.zip(lanes.iter().copied()))
    }

    pub(super) fn decode(&self, ty: &Type, data: &Data) -> Lanes {
        self.lane_spans(ty).into_iter().map(|(start, width)| data.lane(self.t, start, width)).collect()
    }

    /// The promises about a value that back ends make use of.
    pub(super) fn poison_broken(&self, attributes: &Attributes, lanes: &mut [Lane]) {
        let t = self.t;
        for lane in lanes {
            let range = attributes.range().map(|(low, high)| outside_range(t, lane.bits, low, high));
            let align = attributes.int("align").map(|align| t.not(t.is_aligned(lane.bits, align)));
            lane.poison = t.any([lane.poison].into_iter().chain(range).chain(align));
        }
    }

    pub(super) fn poison_out_of_range(&self, inst: Inst, lanes: &mut [Lane]) {
        let (t, data) = (self.t, &self.function[inst]);
        if let Some(call) = data.op.as_call() {
            self.poison_broken(&call.attributes.result, lanes);
        }
        let bounds = self.module.attached_ints(&data.metadata, "range");
        for bounds in bounds.iter().filter(|_| matches!(data.op, Op::Load { .. } | Op::Call(_))) {
            for lane in lanes.iter_mut() {
                let outside =
                    bounds.chunks_exact(2).map(|range| outside_range(t, lane.bits, range[0], range[1]));
                lane.poison = t.or(lane.poison, t.all(outside));
            }
        }
    }
}
