//! Instructions that only compute a value.
//!
//! Integers and addresses get their meaning from [`veriptx_ir::semantics`]. Floats get theirs in [`super::floats`].

use smallvec::{SmallVec, smallvec};
use veriptx_ir::semantics::{self, Domain, Scalar, Sign};
use veriptx_ir::{CastOp, Flags, Inst, Op, Type};

use super::{Machine, Partition, Purpose, Role, Sampling, Site};
use crate::model::{Lane, Lanes};
use crate::term::{FloatOperation, Name, Term};

/// A `freeze` of the source. It gives what it likes if `is_open` holds, and else `kept`.
#[derive(Clone, Copy)]
pub(crate) struct Frozen {
    pub inst: Inst,
    pub is_open: Term,
    pub kept: Term,
}

impl<R: Role> Machine<'_, R> {
    /// The condition for `op` not to have immediate undefined behaviour.
    pub(super) fn defined_operation(&self, op: &Op, operands: &[Lanes]) -> Term {
        let t = self.terms;
        let Op::Binary { op, .. } = *op else { return Term::TRUE };
        let defined = |(&a, &b): (&Lane, &Lane)| {
            // An `undef` operand may or may not be able to take the one value that is not allowed.
            let uncertain = |role: &'static str, lane: Lane| {
                let bits = t.apply(Name::Model(role), 1, &[lane.bits]);
                Scalar { poison: t.not(self.world.is_well_defined(Lane { bits, ..lane })), ..lane.scalar() }
            };
            t.not(semantics::division_is_undefined(
                t,
                op,
                uncertain("dividend", a),
                uncertain(op.keyword(), b),
            ))
        };
        if op.is_division() { t.all(operands[0].iter().zip(&operands[1]).map(defined)) } else { Term::TRUE }
    }

    /// Applies `compute` to each lane of the operands, a scalar standing for all lanes.
    pub(super) fn lanewise<T>(
        &mut self,
        operands: &[Lanes],
        mut compute: impl FnMut(&mut Self, &[Lane], u64) -> T,
    ) -> SmallVec<[T; 1]> {
        let count = operands.iter().map(|operand| operand.len()).max().unwrap_or(0);
        let lane = |index: usize| {
            let mut lanes: SmallVec<[Lane; 3]> =
                operands.iter().map(|operand| operand[index.min(operand.len() - 1)]).collect();
            let undef = self.world.decorrelate(&mut lanes, Sampling::SeparateUses);
            compute(self, &lanes, undef)
        };
        (0..count).map(lane).collect()
    }

    fn integers(
        &mut self,
        operands: &[Lanes],
        mut compute: impl FnMut(&mut Self, &[Lane]) -> Scalar<Term>,
    ) -> Lanes {
        self.lanewise(operands, |this, lanes, undef| {
            let scalar = compute(this, lanes);
            Lane { poison: scalar.poison, undef, ..this.terms.plain(scalar.bits) }
        })
    }

    /// The result of `op`, which is an instruction's or a constant expression's.
    pub(super) fn operation<V>(
        &mut self,
        op: &Op<V>,
        flags: Flags,
        ty: &Type,
        types: &[&Type],
        operands: &[Lanes],
    ) -> Lanes {
        let t = self.terms;
        match op {
            Op::Binary { op, .. } => {
                self.integers(operands, |_, x| semantics::binary(t, *op, flags, x[0].scalar(), x[1].scalar()))
            }
            Op::IntCompare { predicate, .. } => self.integers(operands, |_, x| {
                semantics::compare(t, *predicate, flags, x[0].scalar(), x[1].scalar())
            }),
            Op::FloatBinary { op, .. } => {
                self.float_operation(FloatOperation::Binary(*op), flags, ty, ty, operands)
            }
            Op::FloatCompare { predicate, .. } => {
                self.float_operation(FloatOperation::Compare(*predicate), flags, types[0], ty, operands)
            }
            Op::FloatNeg { .. } => self.float_operation(FloatOperation::Neg, flags, ty, ty, operands),
            Op::Cast { op, .. } => self.cast(*op, flags, types[0], ty, &operands[0]),
            Op::Select { .. } => {
                let chosen = (0..operands[1].len()).map(|i| {
                    self.select(operands[0][i.min(operands[0].len() - 1)], operands[1][i], operands[2][i])
                });
                let chosen = chosen.collect();
                self.with_math_flags(flags, ty, chosen)
            }
            Op::Freeze { .. } => operands[0].iter().map(|&lane| self.freeze(lane)).collect(),
            Op::Gep { element, .. } => self.lanewise(operands, |this, lanes, undef| Lane {
                undef,
                ..this.gep(element, flags, ty, lanes)
            }),
            Op::ExtractElement { .. } => {
                let index = operands[1][0];
                let pick = |rest, (position, &lane)| self.select(self.is_lane(index, position), lane, rest);
                match t.value(index.bits).filter(|_| index.poison == Term::FALSE && index.undef == 0) {
                    Some(index) => smallvec![
                        operands[0]
                            .get(index.to_count() as usize)
                            .copied()
                            .unwrap_or_else(|| self.poison(ty))
                    ],
                    None => {
                        let lane = operands[0].iter().enumerate().fold(self.poison(ty), pick);
                        // One use of an `undef` index must not equal the several of a chain of `select`s.
                        let once = |part| match index.undef == 0 || t.is_constant(part) {
                            true => part,
                            false => t.opaque(t.apply(Name::Model("element"), t.width(part), &[part])),
                        };
                        smallvec![Lane {
                            bits: once(lane.bits),
                            poison: once(lane.poison),
                            provenance: once(lane.provenance),
                            ..lane
                        }]
                    }
                }
            }
            Op::InsertElement { .. } => {
                let (index, count) = (operands[2][0], operands[0].len());
                let fits = t.any((0..count).map(|position| self.is_lane(index, position).bits));
                let insert = |(position, &old)| {
                    let lane = self.select(self.is_lane(index, position), operands[1][0], old);
                    Lane { poison: t.or(lane.poison, t.not(fits)), ..lane }
                };
                operands[0].iter().enumerate().map(insert).collect()
            }
            Op::Shuffle { mask, .. } => {
                let both: Vec<Lane> = operands[0].iter().chain(&operands[1]).copied().collect();
                mask.iter()
                    .map(|index| index.map_or_else(|| self.poison(ty), |index| both[index as usize]))
                    .collect()
            }
            Op::ExtractValue { path, .. } => operands[0][types[0].member_lanes(path)].into(),
            Op::InsertValue { path, .. } => {
                let mut lanes = operands[0].clone();
                lanes[ty.member_lanes(path)].copy_from_slice(&operands[1]);
                lanes
            }
            _ => unreachable!("`{}` does more than compute a value", op.opcode()),
        }
    }

    fn is_lane(&self, index: Lane, position: usize) -> Lane {
        let t = self.terms;
        let width = t.width(index.bits).max(32);
        Lane {
            bits: t.eq(t.resize(Sign::Unsigned, index.bits, width), t.int(width, position as u64)),
            ..index
        }
    }

    /// A `part` of `lane`, of which the solver knows nothing if it may depend on an `undef`.
    fn sampled(&self, lane: Lane, part: Term) -> Term {
        if lane.undef == 0 || self.terms.is_constant(part) { part } else { self.terms.opaque(part) }
    }

    fn select(&self, condition: Lane, then: Lane, otherwise: Lane) -> Lane {
        let t = self.terms;
        let [then, otherwise] = [then, otherwise].map(|arm| {
            let mut pair = [condition, arm];
            let undef = self.world.decorrelate(&mut pair, Sampling::SeparateUses);
            // The condition says nothing of another use of an `undef`.
            let [poison, provenance] = [arm.poison, arm.provenance]
                .map(|it| if condition.undef != 0 { self.sampled(arm, it) } else { it });
            Lane { undef, poison, provenance, bits: pair[1].bits }
        });
        let undef = match condition.bits {
            Term::TRUE => then.undef,
            Term::FALSE => otherwise.undef,
            _ => then.undef | otherwise.undef,
        };
        let Scalar { bits, poison } =
            semantics::select(t, condition.scalar(), then.scalar(), otherwise.scalar());
        Lane { bits, poison, provenance: t.ite(condition.bits, then.provenance, otherwise.provenance), undef }
    }

    fn freeze(&mut self, lane: Lane) -> Lane {
        let t = self.terms;
        let choice = self.unknown(Purpose::Freeze, t.width(lane.bits));
        // What is frozen must not be taken for a later use of the same `undef`.
        let kept = if lane.undef == 0 {
            lane.bits
        } else {
            t.apply(Name::Model("frozen"), t.width(choice), &[self.sampled(lane, lane.bits), choice])
        };
        let poison = self.sampled(lane, lane.poison);
        let bits = t.ite(poison, choice, kept);
        let provenance = t.ite(poison, t.plain(choice).provenance, self.sampled(lane, lane.provenance));
        if let (true, Site::Inst(inst)) = (R::IS_SOURCE && (bits != kept || lane.undef != 0), self.site) {
            let is_open = t.or(poison, self.world.wholly_undef_if(lane));
            self.world.frozen.borrow_mut().insert(bits, Frozen { inst, is_open, kept });
        }
        Lane { provenance, ..t.plain(bits) }
    }

    fn gep(&self, element: &Type, flags: Flags, ty: &Type, lanes: &[Lane]) -> Lane {
        let (t, base, indices) = (self.terms, lanes[0], &lanes[1..]);
        if indices.iter().all(|index| *index == t.plain(t.like(index.bits, 0))) {
            return base;
        }
        let space = ty.address_space().unwrap_or_default();
        let provenance = self.settle(base, space).provenance;
        let constants = indices.iter().map(|index| t.value(index.bits)?.to_u64());
        let steps =
            self.world.surroundings.module.layout.gep_steps(element, constants).expect("well-formed indices");
        let steps = steps.into_iter().zip(indices.iter().map(|index| index.scalar()));
        let in_bounds = |address| self.in_bounds(provenance, t.to_generic(address, space), t.int(64, 0));
        Lane { provenance, ..base.with_scalar(semantics::advance(t, flags, base.scalar(), steps, in_bounds)) }
    }

    pub(super) fn cast(&mut self, op: CastOp, flags: Flags, from: &Type, to: &Type, value: &Lanes) -> Lanes {
        use CastOp::*;
        let (t, width, operands) = (self.terms, self.width_of(to), std::slice::from_ref(value));
        match op {
            // `inttoptr` cannot undo it, so it must not pass for `ptrtoint`.
            PtrToAddr => self.integers(operands, |_, x| Scalar {
                bits: t.apply(Name::Model("address"), width, &[x[0].bits]),
                poison: x[0].poison,
            }),
            Trunc | ZExt | SExt | PtrToInt | IntToPtr => {
                self.integers(operands, |_, x| semantics::int_cast(t, op, flags, x[0].scalar(), width))
            }
            // The number matters, and not how it is held.
            UiToFp | SiToFp if self.world.is_unaided && matches!(from, Type::Int(..=64)) => {
                let (extension, sign) = if op == SiToFp { (SExt, Flags::NONE) } else { (ZExt, flags) };
                let number = self
                    .integers(operands, |_, x| semantics::int_cast(t, extension, sign, x[0].scalar(), 65));
                self.float_operation(
                    FloatOperation::Cast(SiToFp),
                    flags.without(Flags::NNEG),
                    &Type::Int(65),
                    to,
                    &[number],
                )
            }
            FpTrunc | FpExt | FpToUi | FpToSi | UiToFp | SiToFp => {
                self.float_operation(FloatOperation::Cast(op), flags, from, to, operands)
            }
            Bitcast => self.regroup(value, width),
            AddrSpaceCast => {
                let [from, to] = [from, to].map(|ty| ty.address_space().unwrap_or_default());
                value
                    .iter()
                    .map(|&lane| {
                        t.cast_pointer(lane, [from, to], width, self.state.cell(Partition::OPEN).life)
                    })
                    .collect()
            }
        }
    }

    /// The same bits in lanes of another width. A lane is poison if any of its bits was.
    pub(super) fn regroup(&self, lanes: &[Lane], width: u32) -> Lanes {
        let t = self.terms;
        let old = t.width(lanes[0].bits);
        if old == width {
            return lanes.into();
        }
        let lane = |start: u32| {
            let piece = |index: u32| {
                let (low, high) = (start.max(index * old), (start + width).min((index + 1) * old));
                Lane {
                    bits: t.extract(lanes[index as usize].bits, low - index * old, high - low),
                    ..lanes[index as usize]
                }
            };
            let mut pieces: Vec<Lane> = (start / old..=(start + width - 1) / old).map(piece).collect();
            let undef = self.world.decorrelate(&mut pieces, Sampling::Lanes);
            let bits = pieces[1..].iter().fold(pieces[0].bits, |low, piece| t.concat(piece.bits, low));
            Lane { poison: t.any(pieces.iter().map(|piece| piece.poison)), undef, ..t.plain(bits) }
        };
        (0..old * lanes.len() as u32).step_by(width as usize).map(lane).collect()
    }
}
