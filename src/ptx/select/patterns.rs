//! Groups of IR instructions that one PTX instruction does. A member that nothing else uses is then not printed.

use veriptx_ir::{BinaryOp, Bits, CastOp, Flags, FloatOp, Inst, IntPredicate, Op, Type, Value};

use super::Selector;
use super::bounds::Bounds;
use super::indices::Index;
use super::operation::float_type;
use crate::analysis::fold::constant_last;
use crate::ptx::code::{Class, Operand, Sign};
use crate::ptx::error::Result;
use crate::ptx::lower::Lanes;

/// The most sums that one product is folded into.
const MAX_SUMS: usize = 8;

/// An operand of a multiplication.
#[derive(Clone, Copy)]
enum Factor {
    Value(Value),
    Constant(u64),
}

impl Selector<'_> {
    /// The result of `inst`, if a pattern ends in it.
    pub(super) fn pattern(&mut self, inst: Inst) -> Result<Option<Lanes>> {
        let data = &self.function[inst];
        let scalar = match (&data.op, &data.ty) {
            (&Op::FloatBinary { op: op @ (FloatOp::Add | FloatOp::Sub), lhs, rhs }, _) => {
                return self.contraction(inst, op == FloatOp::Sub, [lhs, rhs]);
            }
            (&Op::Binary { op, lhs, rhs }, &Type::Int(width @ 2..=64)) => match op {
                BinaryOp::Add => match self.sum_with_product([lhs, rhs])? {
                    None => self.sum_with_offset([lhs, rhs])?,
                    sum => sum,
                },
                BinaryOp::Mul | BinaryOp::Shl if width > 32 => {
                    self.wide_product(inst.into(), Operand::u64(0))?
                }
                BinaryOp::Mul => self.product_with_offset([lhs, rhs])?,
                BinaryOp::And => self.bit_field(inst, lhs, rhs)?,
                BinaryOp::SDiv if data.flags.contains(Flags::EXACT) => {
                    self.exact_quotient(width, lhs, rhs)?
                }
                _ => None,
            },
            (
                &Op::IntCompare { predicate: predicate @ (IntPredicate::Eq | IntPredicate::Ne), lhs, rhs },
                _,
            ) => self.pointer_equality(predicate, lhs, rhs)?,
            _ => None,
        };
        Ok(scalar.map(|scalar| [scalar].into()))
    }

    /// The instruction that defines `value`, if it stands in the same loop as `user`. Folding one from further off
    /// could move work into a loop.
    fn neighbour(&self, user: Inst, value: Value) -> Option<Inst> {
        let cycle = |inst| self.parents[inst].and_then(|block| self.cycles.innermost(block));
        value.as_inst().filter(|&inst| cycle(inst) == cycle(user))
    }

    fn is_used_once(&self, value: Value) -> bool {
        self.users.of(value).len() == 1
    }

    /// Whether a few `mad` can do all that is done with `product`.
    fn is_only_added(&self, product: Value) -> bool {
        let is_sum = |&user: &Inst| {
            matches!(self.function[user].op, Op::Binary { op: BinaryOp::Add, .. })
                && self.neighbour(user, product).is_some()
        };
        let users = self.users.of(product);
        users.len() <= MAX_SUMS && users.iter().all(is_sum)
    }

    /// `fma`, where both the sum and the product allow it.
    fn contraction(&mut self, inst: Inst, subtracts: bool, terms: [Value; 2]) -> Result<Option<Lanes>> {
        let function = self.function;
        let contracts = |inst: Inst| function[inst].flags.contains(Flags::CONTRACT);
        let product = |side: usize| match function
            [self.neighbour(inst, terms[side]).filter(|&term| contracts(term))?]
        .op
        {
            Op::FloatBinary { op: FloatOp::Mul, lhs, rhs } if contracts(inst) => Some((side, lhs, rhs)),
            _ => None,
        };
        let least_used = [0, 1]
            .into_iter()
            .filter_map(product)
            .min_by_key(|product| self.users.of(terms[product.0]).len());
        let Some((side, a, b)) = least_used else { return Ok(None) };
        self.code.claims.spelling.iter_mut().for_each(|it| it.fused = Some(side));
        let mut args = [self.lanes(a)?, self.lanes(b)?, self.lanes(terms[1 - side])?];
        let ty = float_type(&function[inst].ty)?;
        if subtracts {
            let negated = &mut args[if side == 0 { 2 } else { 1 }];
            *negated = self.code.negate_lanes(ty, negated);
        }
        let packed = self.code.packed_intrinsic("fma", ty, &args.each_ref().map(|arg| &arg[..]));
        Ok(Some(packed.unwrap_or_else(|| {
            self.lanewise(&function[inst].ty, |code, i| {
                code.fused_multiply_add(ty, args.each_ref().map(|arg| arg[i]))
            })
        })))
    }

    fn factors(&self, product: Value) -> Option<[Factor; 2]> {
        let factor = |value| {
            self.function.as_int(value).and_then(Bits::to_u64).map_or(Factor::Value(value), Factor::Constant)
        };
        match *self.function.definition(product)? {
            Op::Binary { op: BinaryOp::Mul, lhs, rhs } => Some([factor(lhs), factor(rhs)]),
            Op::Binary { op: BinaryOp::Shl, lhs, rhs } => Some([
                factor(lhs),
                Factor::Constant(1u64.checked_shl(self.function.as_int(rhs)?.to_count())?),
            ]),
            _ => None,
        }
    }

    /// `mad`.
    fn sum_with_product(&mut self, terms: [Value; 2]) -> Result<Option<Operand>> {
        for (product, addend) in [(terms[0], terms[1]), (terms[1], terms[0])] {
            let Some([a, b]) = self.factors(product).filter(|_| self.is_only_added(product)) else {
                continue;
            };
            let addend = self.scalar(addend)?;
            if let Some(sum) = self.wide_product(product, addend)? {
                return Ok(Some(sum));
            }
            let mut operand = |factor| match factor {
                Factor::Constant(constant) => Ok(Operand::immediate(addend.class(), constant)),
                Factor::Value(value) => self.scalar(value),
            };
            let (a, b) = (operand(a)?, operand(b)?);
            return Ok(Some(self.code.multiply_add(Sign::Signed, a, b, addend)));
        }
        Ok(None)
    }

    /// `(x + y) + c` for `(x + c) + y`. Sums that differ in the constant then share the rest, and need no register each.
    fn sum_with_offset(&mut self, terms: [Value; 2]) -> Result<Option<Operand>> {
        let function = self.function;
        let parts = |[sum, other]: [Value; 2]| {
            let &Op::Binary { op, lhs, rhs } = function.definition(sum)? else { return None };
            let (value, constant) = constant_last(op, lhs, rhs);
            let offset = function.as_int(constant)?.to_u64()?;
            let adds = op == BinaryOp::Add
                || (matches!(op, BinaryOp::Or | BinaryOp::Xor) && Bounds::of(function, value).lacks(offset));
            let is_sum = |&user: &Inst| matches!(function[user].op, Op::Binary { op: BinaryOp::Add, .. });
            let users = self.users.of(sum);
            let goes = users.len() <= MAX_SUMS && users.iter().all(is_sum);
            (adds && goes && function.as_constant(other).is_none()).then_some(([value, other], offset))
        };
        let Some(([a, b], offset)) = parts(terms).or_else(|| parts([terms[1], terms[0]])) else {
            return Ok(None);
        };
        let (a, b) = (self.scalar(a)?, self.scalar(b)?);
        let sum = self.code.add(a, b);
        Ok(Some(self.code.add(sum, Operand::immediate(sum.class(), offset))))
    }

    /// `y * c + x * y` for `(x + c) * y`. The rows of an unrolled loop then take one instruction each.
    fn product_with_offset(&mut self, factors: [Value; 2]) -> Result<Option<Operand>> {
        let function = self.function;
        let parts = |[sum, other]: [Value; 2]| {
            let &Op::Binary { op: op @ BinaryOp::Add, lhs, rhs } = function.definition(sum)? else {
                return None;
            };
            let (value, constant) = constant_last(op, lhs, rhs);
            let offset = function.as_int(constant)?.to_u64()?;
            (self.is_used_once(sum) && function.as_constant(other).is_none())
                .then_some(([value, other], offset))
        };
        let Some(([a, b], offset)) = parts(factors).or_else(|| parts([factors[1], factors[0]])) else {
            return Ok(None);
        };
        let (a, b) = (self.scalar(a)?, self.scalar(b)?);
        let product = self.code.mul(a, b);
        Ok(Some(self.code.multiply_add(Sign::Signed, b, Operand::immediate(b.class(), offset), product)))
    }

    /// `mul.wide`, if both factors of `product` are extensions of 32 bits or fewer.
    fn wide_product(&mut self, product: Value, addend: Operand) -> Result<Option<Operand>> {
        let Some(factors) = self.factors(product).filter(|_| addend.class() == Class::B64) else {
            return Ok(None);
        };
        for sign in [Sign::Unsigned, Sign::Signed] {
            if let [Some(a), Some(b)] = factors.map(|factor| self.narrowed(factor, sign)) {
                for (position, factor) in [a, b].into_iter().enumerate() {
                    // Only its flag says that this has no sign to extend.
                    if let ((Factor::Value(value), Sign::Unsigned), Some(inst)) = (factor, product.as_inst())
                        && sign == Sign::Signed
                        && self.shape_of(value).width == 32
                    {
                        self.claim_operand(inst, position, &Index { value, sign, scale: 1, offset: 0 });
                    }
                }
                let mut operand = |(factor, sign)| match factor {
                    Factor::Constant(constant) => Ok(Operand::immediate(Class::B32, constant)),
                    Factor::Value(value) => {
                        let (width, scalar) = (self.shape_of(value).width, self.scalar(value)?);
                        Ok(self.code.cast_int(sign, width, 32, scalar))
                    }
                };
                let (a, b) = (operand(a)?, operand(b)?);
                return Ok(Some(self.code.multiply_add(sign, a, b, addend)));
            }
        }
        Ok(None)
    }

    /// A factor of at most 32 bits, and how to extend it to 32, such that `sign` extends that to `factor`.
    fn narrowed(&self, factor: Factor, sign: Sign) -> Option<(Factor, Sign)> {
        let is_signed = sign == Sign::Signed;
        let data = match factor {
            Factor::Value(value) => &self.function[value.as_inst()?],
            Factor::Constant(constant) => {
                let fits = if is_signed {
                    i32::try_from(constant as i64).is_ok()
                } else {
                    u32::try_from(constant).is_ok()
                };
                return fits.then_some((factor, sign));
            }
        };
        let Op::Cast { op, value } = data.op else { return None };
        match (op, self.shape_of(value).width) {
            (CastOp::SExt, ..=32) if is_signed => Some((Factor::Value(value), Sign::Signed)),
            (CastOp::ZExt, width @ ..=32) if !is_signed || width < 32 || data.flags.contains(Flags::NNEG) => {
                Some((Factor::Value(value), Sign::Unsigned))
            }
            _ => None,
        }
    }

    /// `bfe`, for a shift and a mask.
    fn bit_field(&mut self, inst: Inst, shifted: Value, mask: Value) -> Result<Option<Operand>> {
        let function = self.function;
        let field = || {
            let Op::Binary { op: BinaryOp::LShr | BinaryOp::AShr, lhs, rhs } =
                function[self.neighbour(inst, shifted)?].op
            else {
                return None;
            };
            let (start, mask) = (function.as_int(rhs)?.to_count(), function.as_int(mask)?);
            let width = mask.active_bits();
            let is_field =
                width > 0 && mask.count_ones() == width && start.saturating_add(width) <= mask.width();
            (is_field && self.is_used_once(shifted)).then_some((lhs, start, width))
        };
        let Some((value, start, width)) = field() else { return Ok(None) };
        let value = self.scalar(value)?;
        Ok(Some(self.code.extract_field(value, Operand::u32(start), width)))
    }

    /// A shift, for a division by a power of two that leaves no remainder.
    fn exact_quotient(&mut self, width: u32, dividend: Value, divisor: Value) -> Result<Option<Operand>> {
        let divisor = self
            .function
            .as_int(divisor)
            .filter(|divisor| divisor.count_ones() == 1 && !divisor.is_negative());
        let Some(count) = divisor.map(Bits::trailing_zeros) else { return Ok(None) };
        let dividend = self.scalar(dividend)?;
        Ok(Some(self.code.binary(
            BinaryOp::AShr,
            width,
            dividend,
            Operand::immediate(dividend.class(), count.into()),
        )))
    }

    /// Pointers into one space are compared there, so that neither need be made generic.
    fn pointer_equality(
        &mut self,
        predicate: IntPredicate,
        lhs: Value,
        rhs: Value,
    ) -> Result<Option<Operand>> {
        let Some(space) = self.common_space(lhs).filter(|&space| self.common_space(rhs) == Some(space))
        else {
            return Ok(None);
        };
        let (lhs, rhs) = (self.pointer_in(lhs, space)?, self.pointer_in(rhs, space)?);
        Ok(Some(self.code.compare(predicate, lhs.bits(), lhs, rhs)))
    }
}
