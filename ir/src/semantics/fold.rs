//! What an instruction gives when its operands are known integers.

use crate::intrinsics::Kind;
use crate::semantics::{self, Domain, Scalar, Sign};
use crate::{BinaryOp, Bits, Block, CastOp, InstData, Op, Type, Value};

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
