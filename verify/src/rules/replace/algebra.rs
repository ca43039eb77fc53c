//! The table of what a float operation may be rewritten to. z3 takes minutes over one such division, so this is trusted.
//! `tests/routines.rs` holds the exact rows against the executor.

use veriptx_ir::{
    Attribute, Bits, CastOp, Constant, ConstantKind, Flags, FloatKind, FloatOp, FloatPredicate, Function,
    Inst, Op, Type, Value,
};

use super::claims::Claims;
use crate::rules::instructions::has_plain_value;

const SINGLE: Type = Type::Float(FloatKind::Single);
const DOUBLE: Type = Type::Float(FloatKind::Double);

/// An expression of the target.
#[derive(Clone, Debug)]
pub enum Form {
    /// A value of the source.
    Same(Value),
    Number(Constant),
    Binary(FloatOp, Box<[Form; 2]>),
    Compare(FloatPredicate, Box<[Form; 2]>),
    /// The intrinsic of this name, of one operand.
    Call(&'static str, Box<Form>),
}

/// A row of the table, as it applies to one instruction.
#[derive(Clone, Debug)]
pub struct Rewriting {
    pub rule: &'static str,
    pub form: Form,
    /// The most that its arithmetic and comparisons may have. None makes poison, since they see other values.
    pub flags: Flags,
}

/// The value of a constant `float` or `double`.
fn number(function: &Function, value: Value) -> Option<f64> {
    let constant = function.as_constant(value)?;
    let bits = match &constant.kind {
        ConstantKind::Scalar(bits) => bits.to_u64()?,
        ConstantKind::Zero => 0,
        _ => return None,
    };
    (constant.ty == SINGLE)
        .then(|| f32::from_bits(bits as u32).into())
        .or((constant.ty == DOUBLE).then(|| f64::from_bits(bits)))
}

/// `number` rounded to `ty`, and whether that is exact, if the result is zero or normal. So flushing changes nothing.
fn rounded(ty: &Type, number: f64) -> Option<(Form, bool)> {
    let short = number as f32;
    let (bits, is_normal, is_exact) = match ty {
        _ if *ty == SINGLE => {
            (Bits::new(32, short.to_bits().into()), short.is_normal(), f64::from(short) == number)
        }
        _ if *ty == DOUBLE => (Bits::new(64, number.to_bits()), number.is_normal(), true),
        _ => return None,
    };
    let constant = Constant { ty: ty.clone(), kind: ConstantKind::Scalar(bits) };
    (is_normal || number == 0.0).then_some((Form::Number(constant), is_exact))
}

/// The operation that gives `value`, with its flags.
fn operation(function: &Function, value: Value) -> Option<(&Op, Flags)> {
    value.as_inst().map(|it| (&function[it].op, function[it].flags))
}

/// Whether `function` flushes the denormals of `ty`. `None` if it has a mode that the table does not know.
fn flushes(function: &Function, ty: &Type) -> Option<bool> {
    let set = &function.attributes.function;
    match set.text("denormal-fp-math-f32").filter(|_| *ty == SINGLE).or(set.text("denormal-fp-math")) {
        _ if set.has("strictfp")
            || set.iter().any(|it| matches!(it, Attribute::Text(key, _) if key.contains("ftz"))) =>
        {
            None
        }
        None | Some("ieee" | "ieee,ieee") => Some(false),
        Some("preserve-sign" | "preserve-sign,preserve-sign") => Some(true),
        _ => None,
    }
}

fn common(a: Flags, b: Flags) -> Flags {
    a.without(a.without(b))
}

/// Two `double`s as the `float`s that they were made from, with the flags that all the extensions have.
fn narrowed(
    function: &Function,
    operands: [Value; 2],
    is_lone: &dyn Fn(Value) -> bool,
) -> Option<(Box<[Form; 2]>, Flags)> {
    let narrow = |wide: Value| match operation(function, wide) {
        _ if *function.type_of(wide) != DOUBLE => None,
        Some((&Op::Cast { op: CastOp::FpExt, value }, flags)) => {
            let is_exact = (Flags::CONTRACT | Flags::NNAN | Flags::NINF).contains(flags);
            (*function.type_of(value) == SINGLE && (is_exact || is_lone(wide)))
                .then_some((Form::Same(value), flags))
        }
        _ => rounded(&SINGLE, number(function, wide)?).filter(|it| it.1).map(|it| (it.0, Flags::FAST)),
    };
    let ((a, first), (b, second)) = (narrow(operands[0])?, narrow(operands[1])?);
    let keeps_denormals = [SINGLE, DOUBLE].iter().all(|it| flushes(function, it) == Some(false));
    keeps_denormals.then(|| (Box::new([a, b]), common(first, second)))
}

/// All that `inst` may become. An open result is looked through only if it `is_lone`, so that no other use can tell
/// which was chosen, or if both it and `inst` are approximations.
pub fn rewritings(function: &Function, inst: Inst, is_lone: &dyn Fn(Value) -> bool) -> Vec<Rewriting> {
    let (data, mut found) = (&function[inst], Vec::new());
    let mut row = |rule, form: Option<(Form, Flags)>| {
        let most = data.flags.without(Flags::NNAN | Flags::NINF);
        found.extend(form.map(|(form, flags)| Rewriting { rule, form, flags: common(most, flags) }));
    };
    match data.op {
        // With over twice the digits, rounding twice gives what rounding once does (Figueroa, "When is double rounding
        // innocuous?").
        Op::Cast { op: CastOp::FpTrunc, value } if data.ty == SINGLE => {
            if let Some((&Op::FloatBinary { op, lhs, rhs }, flags)) = operation(function, value)
                && op != FloatOp::Rem
                && let Some((forms, inner)) =
                    narrowed(function, [lhs, rhs], is_lone).filter(|_| is_lone(value))
            {
                row("narrowed", Some((Form::Binary(op, forms), common(flags, inner))));
            }
        }
        Op::FloatCompare { predicate, lhs, rhs } => row(
            "narrowed",
            narrowed(function, [lhs, rhs], is_lone).map(|it| (Form::Compare(predicate, it.0), it.1)),
        ),
        Op::FloatBinary { op, lhs, rhs } if [SINGLE, DOUBLE].contains(&data.ty) => {
            let Some(is_flushed) = flushes(function, &data.ty) else { return found };
            let orders = if matches!(op, FloatOp::Add | FloatOp::Mul) { 2 } else { 1 };
            for (x, y) in [(lhs, rhs), (rhs, lhs)].into_iter().take(orders) {
                // Even this changes a denormal that is flushed, and with no `contract` it keeps a product from a sum.
                let may_go = !is_flushed && data.flags.contains(Flags::CONTRACT);
                let same = identity(op, data.flags, x, (y, number(function, y))).filter(|_| may_go);
                row("identity", same.map(|it| (it, Flags::NONE)));
                row("reassociated", regrouped(function, inst, op, [x, y]).filter(|_| is_lone(x)));
            }
            if op == FloatOp::Div {
                quotients(function, inst, [lhs, rhs], is_flushed, row);
            }
        }
        _ => {}
    }
    found
}

/// The operand that `x op y` is.
fn identity(op: FloatOp, flags: Flags, x: Value, (y, number): (Value, Option<f64>)) -> Option<Form> {
    let (number, has_one_zero) = (number?, flags.contains(Flags::NSZ));
    let kept = match op {
        FloatOp::Mul | FloatOp::Div if number == 1.0 => x,
        FloatOp::Mul if number == 0.0 && has_one_zero && flags.contains(Flags::NNAN) => y,
        FloatOp::Add if number == 0.0 && (has_one_zero || number.is_sign_negative()) => x,
        FloatOp::Sub if number == 0.0 && (has_one_zero || number.is_sign_positive()) => x,
        _ => return None,
    };
    Some(Form::Same(kept))
}

/// `(x op a) op b` as `x op (a op b)`, for two constants, with the flags of the inner operation.
fn regrouped(function: &Function, inst: Inst, op: FloatOp, [inner, b]: [Value; 2]) -> Option<(Form, Flags)> {
    let (&Op::FloatBinary { op: first, lhs, rhs }, flags) = operation(function, inner)? else { return None };
    let is_allowed = first == op && common(flags, function[inst].flags).contains(Flags::REASSOC | Flags::NSZ);
    let normal =
        |value| number(function, value).filter(|&it| it != 0.0 && rounded(&function[inst].ty, it).is_some());
    let (x, a) = normal(rhs).map(|it| (lhs, it)).or_else(|| Some((rhs, normal(lhs)?)))?;
    let joined = match op {
        FloatOp::Add => a + normal(b)?,
        FloatOp::Mul => Some(a * normal(b)?).filter(|&it| it != 0.0)?,
        _ => return None,
    };
    let constant = rounded(&function[inst].ty, joined).filter(|_| is_allowed)?.0;
    Some((Form::Binary(op, Box::new([Form::Same(x), constant])), flags))
}

/// `x / y` as a product.
fn quotients(
    function: &Function,
    inst: Inst,
    [x, y]: [Value; 2],
    is_flushed: bool,
    mut row: impl FnMut(&'static str, Option<(Form, Flags)>),
) {
    let (ty, flags) = (&function[inst].ty, function[inst].flags);
    let times = |factor| (Form::Binary(FloatOp::Mul, Box::new([Form::Same(x), factor])), flags);
    if let Some(divisor) = number(function, y) {
        let is_power = divisor.to_bits() << 12 == 0;
        let is_allowed = divisor.is_normal()
            && rounded(ty, divisor).is_some()
            && (is_power || flags.contains(Flags::ARCP));
        return row("reciprocal", rounded(ty, 1.0 / divisor).filter(|_| is_allowed).map(|it| times(it.0)));
    }
    if let Some((Op::Call(call), its)) = operation(function, y)
        && call.callee.name().is_some_and(|it| it.as_str() == "llvm.sqrt.f32")
        && *ty == SINGLE
        && common(flags, its).contains(Flags::ARCP | Flags::AFN | Flags::CONTRACT)
    {
        let inverse = if is_flushed { "llvm.nvvm.rsqrt.approx.ftz.f" } else { "llvm.nvvm.rsqrt.approx.f" };
        row("inverse-root", Some((times(Form::Call(inverse, Box::new(Form::Same(call.args[0])))).0, its)));
    }
    let one = rounded(ty, 1.0).filter(|_| flags.contains(Flags::ARCP));
    row(
        "shared-reciprocal",
        one.map(|it| times(Form::Binary(FloatOp::Div, Box::new([it.0, Form::Same(y)])))),
    );
}

impl Claims<'_> {
    /// Whether the target's `new` is one of the things that the source's `old` may become.
    pub(super) fn is_rewriting(&self, new: Value, old: Inst) -> bool {
        rewritings(self.lockstep.source, old, &|it| self.lockstep.is_used_once(it))
            .iter()
            .any(|it| self.has_form(new, &it.form, it.flags))
    }

    fn has_form(&self, new: Value, form: &Form, flags: Flags) -> bool {
        let target = self.lockstep.target;
        let data =
            new.as_inst().map(|it| &target[it]).filter(|it| has_plain_value(it) && flags.contains(it.flags));
        let are = |operands: [Value; 2], forms: &[Form; 2]| {
            (0..2).all(|at| self.has_form(operands[at], &forms[at], flags))
        };
        match (form, data.map(|it| &it.op)) {
            (&Form::Same(old), _) => self.covers(new, old),
            (Form::Number(constant), _) => target.as_constant(new) == Some(constant),
            (Form::Binary(wanted, forms), Some(&Op::FloatBinary { op, lhs, rhs })) => {
                op == *wanted && are([lhs, rhs], forms)
            }
            (Form::Compare(wanted, forms), Some(&Op::FloatCompare { predicate, lhs, rhs })) => {
                predicate == *wanted && are([lhs, rhs], forms)
            }
            (Form::Call(name, form), Some(Op::Call(call))) => {
                call.callee.name().is_some_and(|it| it.as_str() == *name)
                    && call.attributes == Default::default()
                    && matches!(call.args[..], [operand] if self.has_form(operand, form, flags))
            }
            _ => false,
        }
    }
}
