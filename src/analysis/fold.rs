//! What an instruction gives when its operands are constants, or make it an identity.

use veriptx_ir::intrinsics::Kind;
pub use veriptx_ir::semantics::fold::{destination, integer};
use veriptx_ir::{
    BinaryOp, Bits, CastOp, Constant, ConstantKind, FloatKind, FloatOp, FloatPredicate, Function, Inst,
    InstData, Op, Type, Value,
};

/// What an operation on literal floats gives, where that is a normal number or zero, and no denormal mode could change it.
pub fn float(function: &Function, data: &InstData) -> Option<Constant> {
    (!function.attributes.function.has("strictfp")).then_some(())?;
    let is_ordinary = |it: f64, kind| {
        it == 0.0 || if kind == FloatKind::Single { (it as f32).is_normal() } else { it.is_normal() }
    };
    let number = |value| {
        let Constant { ty: Type::Float(kind), kind: ConstantKind::Scalar(bits) } =
            function.as_constant(value)?
        else {
            return None;
        };
        let number = match kind {
            FloatKind::Single => f32::from_bits(bits.to_u64()? as u32).into(),
            FloatKind::Double => f64::from_bits(bits.to_u64()?),
            _ => return None,
        };
        is_ordinary(number, *kind).then_some(number)
    };
    // Rounding to double and then to single is as good as rounding once, for these operations.
    let result = match data.op {
        Op::FloatBinary { op: FloatOp::Add, lhs, rhs } => number(lhs)? + number(rhs)?,
        Op::FloatBinary { op: FloatOp::Sub, lhs, rhs } => number(lhs)? - number(rhs)?,
        Op::FloatBinary { op: FloatOp::Mul, lhs, rhs } => number(lhs)? * number(rhs)?,
        Op::FloatBinary { op: FloatOp::Div, lhs, rhs } => number(lhs)? / number(rhs)?,
        Op::FloatNeg { value } => -number(value)?,
        Op::Cast { op: CastOp::FpExt | CastOp::FpTrunc, value } => number(value)?,
        Op::Cast { op: CastOp::SiToFp, value } => {
            i32::try_from(function.as_int(value)?.to_i64()?).ok()?.into()
        }
        Op::Cast { op: CastOp::UiToFp, value } => {
            u32::try_from(function.as_int(value)?.to_u64()?).ok()?.into()
        }
        Op::FloatCompare { predicate, lhs, rhs } => {
            use FloatPredicate::*;
            let (a, b) = (number(lhs)?, number(rhs)?);
            let holds = match predicate {
                Oeq | Ueq => a == b,
                One | Une => a != b,
                Olt | Ult => a < b,
                Ole | Ule => a <= b,
                Ogt | Ugt => a > b,
                Oge | Uge => a >= b,
                Ord | True => true,
                Uno | False => false,
            };
            return Some(Constant::int(Bits::from_bool(holds)));
        }
        _ => return None,
    };
    let least =
        if data.ty == Type::Float(FloatKind::Single) { f32::MIN_POSITIVE.into() } else { f64::MIN_POSITIVE };
    (result.to_bits() == 0 || result.abs() >= 2.0 * least || veriptx_verify::is_ieee(function))
        .then_some(())?;
    let (kind, bits) = match data.ty {
        Type::Float(kind @ FloatKind::Single) => (kind, Bits::new(32, (result as f32).to_bits().into())),
        Type::Float(kind @ FloatKind::Double) => (kind, Bits::new(64, result.to_bits())),
        _ => return None,
    };
    is_ordinary(result, kind).then(|| Constant { ty: data.ty.clone(), kind: ConstantKind::Scalar(bits) })
}

/// A constant with the bits or the member that `data` takes from another.
pub fn part(function: &Function, data: &InstData) -> Option<Constant> {
    let found = match &data.op {
        Op::ExtractValue { aggregate, path } => path
            .iter()
            .try_fold(function.as_constant(*aggregate)?.clone(), |it, &index| it.member(index.into()))?,
        Op::ExtractElement { vector, index } => {
            function.as_constant(*vector)?.member(function.as_int(*index)?.to_u64()?)?
        }
        Op::Cast { op: CastOp::Bitcast, value } if matches!(data.ty, Type::Int(_) | Type::Float(_)) => {
            let kind = Some(&function.as_constant(*value)?.kind)
                .filter(|it| matches!(it, ConstantKind::Scalar(_)))?;
            Constant { ty: data.ty.clone(), kind: kind.clone() }
        }
        _ => return None,
    };
    (!found.has_undef()).then_some(found)
}

/// The operands of `op`, with a constant last if they commute. Front ends write it on either side.
pub fn constant_last(op: BinaryOp, lhs: Value, rhs: Value) -> (Value, Value) {
    if op.is_commutative() && matches!(lhs, Value::Const(_)) { (rhs, lhs) } else { (lhs, rhs) }
}

/// The value that `inst`, which is `data`, passes on as it is.
pub fn identity(function: &Function, inst: Inst, data: &InstData) -> Option<Value> {
    use BinaryOp::*;
    let is = |value: Value, test: fn(&Bits) -> bool| function.as_int(value).is_some_and(test);
    let is_neutral = |op, value| match op {
        Add | Sub | Or | Xor | Shl | LShr | AShr => is(value, Bits::is_zero),
        Mul | UDiv => is(value, Bits::is_one),
        And => is(value, Bits::is_ones),
        _ => false,
    };
    let value = match (&data.op, data.op.intrinsic()) {
        (&Op::Binary { op, lhs, rhs }, _) if is_neutral(op, rhs) => lhs,
        (&Op::Binary { op, lhs, rhs }, _) if op.is_commutative() && is_neutral(op, lhs) => rhs,
        (Op::Gep { base, indices, .. }, _) if indices.iter().all(|&index| is(index, Bits::is_zero)) => *base,
        (&Op::Select { condition, then, otherwise }, _) => match function.as_int(condition) {
            Some(condition) if condition.is_zero() => otherwise,
            Some(_) => then,
            None => (then == otherwise).then_some(then)?,
        },
        (&Op::Cast { op: CastOp::Bitcast, value }, _) => match function.definition(value) {
            // Between scalars. Lanes would have shared their poison on the way.
            Some(&Op::Cast { op: CastOp::Bitcast, value: first })
                if data.ty.vector_len().is_none() && *function.type_of(first) == data.ty =>
            {
                first
            }
            _ => value,
        },
        (Op::Phi { incoming }, _) => {
            let mut values = incoming.iter().map(|edge| edge.1).filter(|&value| value != inst.into());
            values.next().filter(|&first| values.all(|other| other == first))?
        }
        (Op::Call(call), Some(Kind::Expect)) => call.args[0],
        _ => return None,
    };
    (*function.type_of(value) == data.ty).then_some(value)
}
