//! Constants, and the operations that only compute, lane by lane and with no look at their neighbours.

use veriptx_ir::{CastOp, Constant, ConstantKind, Flags, GepStep, IntPredicate, Op, Type, Value};

use super::Selector;
use super::origins::declared_space;
use crate::ptx::code::{Code, Operand, Sign};
use crate::ptx::error::{Result, unsupported};
use crate::ptx::lower::{Address, Float, Lanes, check_type};

/// An operand, with its type.
pub(super) struct Typed<'a> {
    pub ty: &'a Type,
    pub lanes: Lanes,
}

impl Typed<'_> {
    /// A scalar stands for a vector of itself.
    pub fn lane(&self, index: usize) -> Operand {
        self.lanes[index % self.lanes.len()]
    }
}

pub(super) fn float_type(ty: &Type) -> Result<Float> {
    Float::of(ty).map_or_else(|| unsupported("floating-point arithmetic on this type"), Ok)
}

impl<'a> Selector<'a> {
    pub(super) fn typed(&mut self, value: Value) -> Result<Typed<'a>> {
        Ok(Typed { ty: self.function.type_of(value), lanes: self.lanes(value)? })
    }

    pub(super) fn all_typed<'v>(
        &mut self,
        values: impl IntoIterator<Item = &'v Value>,
    ) -> Result<Vec<Typed<'a>>> {
        values.into_iter().map(|&value| self.typed(value)).collect()
    }

    /// Zero stands for `undef` and `poison`, so that every register holds one definite value.
    pub(super) fn constant(&mut self, constant: &Constant) -> Result<Lanes> {
        let ty = &constant.ty;
        check_type(ty)?;
        if let Some(place) = self.symbols.locate(constant) {
            let address = self.place_address(&place, ty)?;
            return Ok(self.pointer_value(&address, ty));
        }
        Ok(match &constant.kind {
            ConstantKind::Scalar(bits) => {
                [self.code.constant(self.shape(ty).class, bits.to_u128().unwrap_or(0))].into()
            }
            ConstantKind::Zero | ConstantKind::Undef | ConstantKind::Poison => {
                let classes: Vec<_> = self.classes(ty).collect();
                classes.into_iter().map(|class| self.code.constant(class, 0)).collect()
            }
            ConstantKind::Bytes(bytes) => bytes.iter().map(|&byte| Operand::u32(byte.into())).collect(),
            ConstantKind::Members(members) => {
                let members = members.iter().map(|member| self.constant(member));
                members.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect()
            }
            ConstantKind::Address(name) => return unsupported(format!("the address of `@{name}`")),
            ConstantKind::Expr(expr) => {
                let args = expr
                    .op
                    .operands()
                    .into_iter()
                    .map(|arg| Ok(Typed { ty: &arg.ty, lanes: self.constant(arg)? }));
                let args = args.collect::<Result<Vec<_>>>()?;
                self.operation(&expr.op, expr.flags, ty, &args)?
            }
        })
    }

    /// Calls `lane` with the number of each lane of `ty`.
    pub(super) fn lanewise(&mut self, ty: &Type, mut lane: impl FnMut(&mut Code, usize) -> Operand) -> Lanes {
        (0..ty.lane_count() as usize).map(|index| lane(&mut self.code, index)).collect()
    }

    /// `args` are the operands of `op`, and `ty` is the type of its result.
    pub(super) fn operation<V>(
        &mut self,
        op: &Op<V>,
        flags: Flags,
        ty: &Type,
        args: &[Typed],
    ) -> Result<Lanes> {
        Ok(match (op, args) {
            (&Op::Binary { op, .. }, [a, b]) => {
                let width = self.shape(ty).width;
                self.lanewise(ty, |code, i| code.binary(op, width, a.lane(i), b.lane(i)))
            }
            (&Op::FloatBinary { op, .. }, [a, b]) => {
                let float = float_type(ty)?;
                let packed = self.code.packed_binary(op, flags, float, [&a.lanes, &b.lanes]);
                packed.unwrap_or_else(|| {
                    self.lanewise(ty, |code, i| code.float_binary(op, flags, float, [a.lane(i), b.lane(i)]))
                })
            }
            (Op::FloatNeg { .. }, [a]) => self.code.negate_lanes(float_type(ty)?, &a.lanes),
            (&Op::IntCompare { predicate, .. }, [a, b]) => {
                let width = self.shape(a.ty).width;
                self.lanewise(ty, |code, i| code.compare(predicate, width, a.lane(i), b.lane(i)))
            }
            (&Op::FloatCompare { predicate, .. }, [a, b]) => {
                let float = float_type(a.ty)?;
                self.lanewise(ty, |code, i| code.float_compare(predicate, float, a.lane(i), b.lane(i)))
            }
            (&Op::Cast { op, .. }, [a]) => self.cast(op, a, ty)?,
            (Op::Select { .. }, [condition, a, b]) => {
                self.lanewise(ty, |code, i| code.select(condition.lane(i), a.lane(i), b.lane(i)))
            }
            (Op::Freeze { .. }, [a]) => a.lanes.clone(),
            (Op::Gep { element, .. }, [base, indices @ ..]) => self.gep_lanes(ty, element, base, indices)?,
            (Op::ExtractElement { .. }, [vector, index]) => {
                let mut chosen = vector.lane(0);
                for (position, &lane) in vector.lanes.iter().enumerate().skip(1) {
                    let is_chosen = self.is_index(index, position);
                    chosen = self.code.select(is_chosen, lane, chosen);
                }
                [chosen].into()
            }
            (Op::InsertElement { .. }, [vector, element, index]) => {
                let lane = |(position, &lane)| {
                    let is_chosen = self.is_index(index, position);
                    self.code.select(is_chosen, element.lane(0), lane)
                };
                vector.lanes.iter().enumerate().map(lane).collect()
            }
            (Op::Shuffle { mask, .. }, [a, b]) => {
                let lane = |index: usize| if index < a.lanes.len() { a.lane(index) } else { b.lane(index) };
                mask.iter().map(|index| lane(index.unwrap_or(0) as usize)).collect()
            }
            (Op::ExtractValue { path, .. }, [aggregate]) => {
                let first = aggregate.ty.member_at(path).map_or(0, |(_, first)| first as usize);
                self.lanewise(ty, |_, i| aggregate.lane(first + i))
            }
            (Op::InsertValue { path, .. }, [aggregate, member]) => {
                let first = aggregate.ty.member_at(path).map_or(0, |(_, first)| first as usize);
                let mut lanes = aggregate.lanes.clone();
                lanes.iter_mut().skip(first).zip(&member.lanes).for_each(|(old, new)| *old = *new);
                lanes
            }
            _ => return unsupported(format!("a constant `{}`", op.opcode())),
        })
    }

    fn is_index(&mut self, index: &Typed, position: usize) -> Operand {
        let (shape, position) = (self.shape(index.ty), position as u64);
        match index.lane(0).known() {
            _ if position.unbounded_shr(shape.width) != 0 => Operand::FALSE,
            Some(known) => {
                let known =
                    self.code.extend(Sign::Unsigned, shape.width, Operand::immediate(shape.class, known));
                Operand::truth(known.known() == Some(position))
            }
            None => {
                let position = self.code.constant(shape.class, position.into());
                self.code.compare(IntPredicate::Eq, shape.width, index.lane(0), position)
            }
        }
    }

    fn cast(&mut self, op: CastOp, value: &Typed, ty: &Type) -> Result<Lanes> {
        use CastOp::*;
        let (from, to) = (self.shape(value.ty), self.shape(ty));
        let sign = if matches!(op, SExt | FpToSi | SiToFp) { Sign::Signed } else { Sign::Unsigned };
        Ok(match op {
            Bitcast => self.code.reshape(from, to, &value.lanes),
            Trunc | ZExt | SExt | PtrToInt | PtrToAddr | IntToPtr => {
                self.lanewise(ty, |code, i| code.cast_int(sign, from.width, to.width, value.lane(i)))
            }
            FpTrunc | FpExt => {
                let (from, to) = (float_type(value.ty)?, float_type(ty)?);
                self.lanewise(ty, |code, i| code.convert_float(from, to, value.lane(i)))
            }
            FpToUi | FpToSi => {
                let from = float_type(value.ty)?;
                self.lanewise(ty, |code, i| code.float_to_int(sign, from, to.width, value.lane(i)))
            }
            UiToFp | SiToFp => {
                let to = float_type(ty)?;
                self.lanewise(ty, |code, i| code.int_to_float(sign, from.width, to, value.lane(i)))
            }
            AddrSpaceCast => {
                let Some(space) = declared_space(ty.scalar()).and(declared_space(value.ty.scalar())) else {
                    return unsupported("this `addrspacecast`");
                };
                let lane = |&lane| self.pointer_value(&Address::new(space, lane, 1), ty.scalar());
                value.lanes.iter().flat_map(lane).collect()
            }
        })
    }

    /// A `getelementptr` on vectors, or in a constant that is not a symbol and an offset.
    fn gep_lanes(&mut self, ty: &Type, element: &Type, base: &Typed, indices: &[Typed]) -> Result<Lanes> {
        let steps = self.gep_steps(element, indices.iter().map(|index| index.lane(0).known()))?;
        let layout = self.layout;
        Ok(self.lanewise(ty, |code, i| {
            steps.iter().zip(indices).fold(base.lane(i), |pointer, (step, index)| match *step {
                GepStep::Field(offset) => code.add(pointer, Operand::immediate(pointer.class(), offset)),
                GepStep::Scaled(stride) => code.add_scaled(
                    pointer,
                    Sign::Signed,
                    layout.scalar_width(index.ty),
                    index.lane(i),
                    stride,
                ),
            })
        }))
    }
}
