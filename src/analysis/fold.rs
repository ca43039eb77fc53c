//! What an instruction gives when its operands are constants, or make it an identity.

use veriptx_ir::intrinsics::Kind;
use veriptx_ir::semantics::{self, Domain, Scalar, Sign};
use veriptx_ir::{
    BinaryOp, Bits, Block, CastOp, Constant, ConstantKind, FloatKind, FloatOp, FloatPredicate, Function,
    Inst, InstData, Op, Type, Value,
};

/// Words that are known.
struct Concrete;

/// Enough for the products of two words of 64 bits, which overflow checks make.
const MAX_WIDTH: u32 = 64;

#[derive(Clone, Copy)]
struct Word {
    value: u128,
    width: u32,
}

impl Word {
    fn bits(self) -> Bits {
        Bits::from_u128(self.width, self.value)
    }
}

impl Domain for Concrete {
    type Word = Word;

    fn constant(&self, value: Bits) -> Word {
        Word { value: value.to_u128().unwrap_or_default(), width: value.width() }
    }

    fn width(&self, word: Word) -> u32 {
        word.width
    }

    fn binary(&self, op: BinaryOp, a: Word, b: Word) -> Word {
        self.constant(a.bits().apply(op, &b.bits()))
    }

    fn eq(&self, a: Word, b: Word) -> Word {
        self.truth(a.value == b.value)
    }

    fn less(&self, sign: Sign, a: Word, b: Word) -> Word {
        self.truth(if sign == Sign::Signed { a.bits().slt(&b.bits()) } else { a.value < b.value })
    }

    fn ite(&self, condition: Word, then: Word, otherwise: Word) -> Word {
        if condition.value == 0 { otherwise } else { then }
    }

    fn extract(&self, word: Word, low: u32, width: u32) -> Word {
        self.constant(word.bits().extract(low, width))
    }

    fn concat(&self, high: Word, low: Word) -> Word {
        self.constant(high.bits().concat(&low.bits()))
    }

    fn sign_extend(&self, word: Word, width: u32) -> Word {
        self.constant(word.bits().sresize(width))
    }
}

/// The integer that `data` gives, if `known` has its operands, and that is neither poison nor undefined.
pub fn integer(data: &InstData, known: impl Fn(Value) -> Option<Bits>) -> Option<Bits> {
    let (d, &Type::Int(width @ ..=MAX_WIDTH)) = (&Concrete, &data.ty) else { return None };
    let scalar = |value| {
        let bits = known(value).filter(|bits| bits.width() <= MAX_WIDTH)?;
        Some(Scalar { bits: d.constant(bits), poison: d.truth(false) })
    };
    let result = match (&data.op, data.op.intrinsic()) {
        (&Op::Binary { op, lhs, rhs }, _) => {
            let (a, b) = (scalar(lhs)?, scalar(rhs)?);
            let is_defined = !op.is_division() || semantics::division_is_undefined(d, op, a, b).value == 0;
            is_defined.then(|| semantics::binary(d, op, data.flags, a, b))?
        }
        (&Op::IntCompare { predicate, lhs, rhs }, _) => {
            semantics::compare(d, predicate, data.flags, scalar(lhs)?, scalar(rhs)?)
        }
        (&Op::Cast { op: op @ (CastOp::Trunc | CastOp::ZExt | CastOp::SExt), value }, _) => {
            semantics::int_cast(d, op, data.flags, scalar(value)?, width)
        }
        (&Op::Select { condition, then, otherwise }, _) => {
            scalar(if known(condition)?.is_zero() { otherwise } else { then })?
        }
        (&Op::Freeze { value }, _) => scalar(value)?,
        (Op::Call(call), Some(Kind::Integer(op))) => {
            let args: Vec<_> = call.args.iter().map(|&arg| scalar(arg)).collect::<Option<_>>()?;
            semantics::integer_intrinsic(d, op, &args).0
        }
        _ => return None,
    };
    (result.poison.value == 0).then(|| result.bits.bits())
}

/// Where `terminator` goes, if `known` has what it branches on.
pub fn destination(terminator: &Op, known: impl Fn(Value) -> Option<Bits>) -> Option<Block> {
    match terminator {
        &Op::Branch { condition, then, otherwise } => {
            Some(if known(condition)?.is_zero() { otherwise } else { then })
        }
        Op::Switch { value, default, cases } => {
            let value = known(*value)?;
            Some(cases.iter().find(|case| case.0 == value).map_or(*default, |case| case.1))
        }
        _ => None,
    }
}

/// What an operation on literal floats gives, where that is a normal number or zero: those are the same in any mode.
pub fn float(function: &Function, data: &InstData) -> Option<Constant> {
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
