//! Float operations.
//!
//! Each is an uninterpreted function, which is all that a rewrite round it needs. Where IEEE 754 fixes the
//! result, the function's name says so, and a query that needs the meaning can ask for it.

mod choices;
mod nvvm;
mod saturating;

use smallvec::{SmallVec, smallvec};
use veriptx_ir::semantics::{Domain, Sign};
use veriptx_ir::{Attribute, BinaryOp, Bits, CastOp, Flags, FloatKind, FloatPredicate, Function, Type};

pub(crate) use self::choices::Choices;
use super::{Machine, Role};
use crate::model::{Lane, Lanes};
use crate::term::{FloatFunction, FloatOperation, Format, Latitude, Name, Term};

pub(super) type Arguments = SmallVec<[Term; 4]>;

/// Whether nothing in `function`'s attributes changes what its float operations mean.
pub fn is_ieee(function: &Function) -> bool {
    function.attributes.function.iter().all(|attribute| match attribute {
        Attribute::Text(key, value) if key.contains("fp-math") || key.contains("ftz") => {
            ["ieee", "ieee,ieee", "false"].contains(&value.as_str())
        }
        Attribute::Flag(name) => name.as_str() != "strictfp",
        _ => true,
    })
}

/// A predicate as an ordered one that is not "greater", and whether to swap the operands and negate the result.
pub(crate) fn canonical_predicate(predicate: FloatPredicate) -> (FloatPredicate, bool, bool) {
    use FloatPredicate::*;
    match predicate {
        False | Oeq | Olt | Ole | One | Ord => (predicate, false, false),
        Ogt => (Olt, true, false),
        Oge => (Ole, true, false),
        True => (False, false, true),
        Une => (Oeq, false, true),
        Uge => (Olt, false, true),
        Ugt => (Ole, false, true),
        Ueq => (One, false, true),
        Uno => (Ord, false, true),
        Ule => (Olt, true, true),
        Ult => (Ole, true, true),
    }
}

impl<R: Role> Machine<'_, R> {
    pub(super) fn float_operation(
        &mut self,
        operation: FloatOperation,
        flags: Flags,
        from: &Type,
        to: &Type,
        operands: &[Lanes],
    ) -> Lanes {
        let fused = self.fused(operation, operands);
        let (operation, flags, allowed, operands) = match &fused {
            Some((operation, flags, operands)) => {
                (*operation, *flags, choices::relaxing(*flags), &operands[..])
            }
            None => (operation, flags, self.latitude(operation, flags), operands),
        };
        let function = FloatFunction { operation, from: from.scalar().clone(), to: to.scalar().clone() };
        self.lanewise(operands, |this, lanes, undef| {
            let t = this.terms;
            // Only the operations on the sign can tell one NaN from another.
            let seen = |lane: &Lane| match operation.is_on_sign() {
                true => lane.bits,
                false => this.world.choices.without_nan_choice(lane.bits),
            };
            let arguments: Arguments = lanes.iter().map(seen).collect();
            let bits = this.float_result(function.clone(), allowed, arguments.clone());
            let poison = t.or(
                t.any(lanes.iter().map(|lane| lane.poison)),
                this.makes_poison(&function, flags, &arguments, bits),
            );
            let bits = if operation.is_on_sign() { bits } else { this.with_nan_choice(&function.to, bits) };
            Lane { poison, undef, ..t.plain(bits) }
        })
    }

    fn float_result(
        &mut self,
        mut function: FloatFunction,
        allowed: Latitude,
        mut arguments: Arguments,
    ) -> Term {
        let (t, width, mut is_negated) = (self.terms, self.width_of(&function.to), false);
        if let FloatOperation::Compare(predicate) = &mut function.operation {
            let is_swapped;
            (*predicate, is_swapped, is_negated) = canonical_predicate(*predicate);
            if *predicate == FloatPredicate::False {
                return t.truth(is_negated);
            }
            arguments.rotate_left(is_swapped.into());
        }
        let operation = function.operation;
        if operation.commutes() {
            arguments[..2].sort();
        }
        let always_chooses = operation == FloatOperation::MulAdd;
        let latitude =
            self.choose_within(&Name::Float(function.clone()), allowed, always_chooses, &mut arguments);
        // A double-double has two signs.
        let has_one_sign = function.to.float_kind() != Some(FloatKind::PpcDoubleDouble);
        let sign = || t.constant(Bits::sign_mask(width));
        let bits = match operation {
            _ if !latitude.is_none() || !has_one_sign => {
                t.apply(Name::OpenFloat(function, latitude), width, &arguments)
            }
            FloatOperation::Neg => t.binary(BinaryOp::Xor, arguments[0], sign()),
            FloatOperation::Abs => t.and(arguments[0], t.not(sign())),
            FloatOperation::CopySign => t.or(t.and(arguments[0], t.not(sign())), t.and(arguments[1], sign())),
            _ if function.is_in_theory() && is_ieee(self.function) => {
                t.apply(Name::Float(function), width, &arguments)
            }
            _ => t.apply(Name::OpenFloat(function, latitude), width, &arguments),
        };
        if is_negated { t.not(bits) } else { bits }
    }

    /// Whether an operation gives poison on operands that are not.
    fn makes_poison(&self, function: &FloatFunction, flags: Flags, arguments: &[Term], result: Term) -> Term {
        let (t, FloatFunction { operation, from, to }) = (self.terms, function);
        let values = arguments.iter().map(|&argument| (from, argument)).chain([(to, result)]);
        let is_excluded = t.any(values.map(|(ty, bits)| self.breaks_math_flags(flags, ty, bits)));
        let is_out_of_range = match *operation {
            FloatOperation::Cast(op @ (CastOp::FpToUi | CastOp::FpToSi)) => {
                let sign = if op == CastOp::FpToSi { Sign::Signed } else { Sign::Unsigned };
                match Format::of(from) {
                    Some(format) => t.not(t.fits_integer(format, arguments[0], sign, self.width_of(to))),
                    None => t.apply(Name::Poison(op.keyword(), from.clone(), to.clone()), 1, arguments),
                }
            }
            _ if flags.contains(Flags::NNEG) => t.is_negative(arguments[0]),
            _ => Term::FALSE,
        };
        t.or(is_excluded, is_out_of_range)
    }

    /// Whether a value is a NaN under `nnan`, or an infinity under `ninf`.
    pub(super) fn breaks_math_flags(&self, flags: Flags, ty: &Type, bits: Term) -> Term {
        let t = self.terms;
        let is_broken = |flag| match Format::of(ty) {
            Some(format) if flag == Flags::NNAN => t.is_nan(format, bits),
            Some(format) => t.is_infinite(format, bits),
            None => t.apply(Name::Operation("is excluded", flag, ty.clone()), 1, &[bits]),
        };
        let applies = |flag: &Flags| flags.contains(*flag) && ty.float_kind().is_some();
        t.any([Flags::NNAN, Flags::NINF].into_iter().filter(applies).map(is_broken))
    }

    /// Adds the choice that `flags` leave open to the arguments of an operation that has no meaning here, and
    /// gives the flags that belong in its name.
    pub(super) fn open_by_math_flags(
        &mut self,
        name: &Name,
        flags: Flags,
        always_chooses: bool,
        arguments: &mut Arguments,
    ) -> Flags {
        self.choose_within(name, choices::relaxing(flags), always_chooses, arguments).flags
    }

    /// The effect of fast-math flags on an instruction that passes a float on unchanged.
    pub(super) fn with_math_flags(&mut self, flags: Flags, ty: &Type, lanes: Lanes) -> Lanes {
        if !flags.intersects(Flags::FAST) {
            return lanes;
        }
        let relax = |(lane, ty): (&Lane, Type)| {
            let (t, mut arguments) = (self.terms, smallvec![lane.bits]);
            let poison = t.or(lane.poison, self.breaks_math_flags(flags, &ty, lane.bits));
            let name = Name::Operation("either zero", Flags::NSZ, ty);
            let is_open = flags.contains(Flags::NSZ)
                && !self.open_by_math_flags(&name, Flags::NSZ, false, &mut arguments).is_empty();
            let bits = if is_open { t.apply(name, t.width(lane.bits), &arguments) } else { lane.bits };
            Lane { bits, poison, ..*lane }
        };
        lanes.iter().zip(ty.lane_types()).map(relax).collect()
    }
}
