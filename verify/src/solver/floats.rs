//! The meaning of float operations, in SMT-LIB's theory of floating point.

use veriptx_ir::{CastOp, FloatOp, FloatPredicate, Type};

use crate::term::{FloatFunction, FloatOperation, Format, Rounding};

/// The conversion to the float type `ty`: from its encoding, or with a rounding mode from a number.
fn conversion(name: &str, ty: &Type) -> Option<String> {
    Format::of(ty).map(|Format { exponent, fraction }| format!("(_ {name} {exponent} {})", fraction + 1))
}

/// A term of the theory for the bit-vector `word`, of type `ty`.
fn decoded(ty: &Type, word: &str) -> String {
    conversion("to_fp", ty).map_or(word.into(), |decode| format!("({decode} {word})"))
}

/// States that the bit-vector `result` is `function` of `operands`. The theory has one NaN, so this says of a NaN
/// only that it is one, and some `result` always satisfies it.
pub(super) fn meaning(function: &FloatFunction, operands: &[String], result: &str) -> Option<String> {
    let FloatFunction { operation, from, to } = function;
    let x: Vec<String> = operands.iter().map(|word| decoded(from, word)).collect();
    let call = |head: &str| format!("({head} {})", x.join(" "));
    let first_if = |order: &str, sign: &str| {
        let (a, b, is_ahead, is_equal) = (&x[0], &x[1], call(order), call("fp.eq"));
        format!("(ite (or (fp.isNaN {a}) {is_ahead} (and {is_equal} ({sign} {a}))) {a} {b})")
    };
    let value = match *operation {
        FloatOperation::Binary(FloatOp::Add) => call("fp.add RNE"),
        FloatOperation::Binary(FloatOp::Sub) => call("fp.sub RNE"),
        FloatOperation::Binary(FloatOp::Mul) => call("fp.mul RNE"),
        FloatOperation::Binary(FloatOp::Div) => call("fp.div RNE"),
        FloatOperation::Sqrt => call("fp.sqrt RNE"),
        FloatOperation::Fma => call("fp.fma RNE"),
        FloatOperation::ToWhole(rounding) => call(match rounding {
            Rounding::Down => "fp.roundToIntegral RTN",
            Rounding::Up => "fp.roundToIntegral RTP",
            Rounding::TowardZero => "fp.roundToIntegral RTZ",
            Rounding::TiesToEven => "fp.roundToIntegral RNE",
            Rounding::TiesAway => "fp.roundToIntegral RNA",
        }),
        FloatOperation::Minimum => first_if("fp.lt", "fp.isNegative"),
        FloatOperation::Maximum => first_if("fp.gt", "fp.isPositive"),
        FloatOperation::Cast(CastOp::FpToSi) => call(&format!("(_ fp.to_sbv {}) RTZ", to.int_width()?)),
        FloatOperation::Cast(CastOp::FpToUi) => call(&format!("(_ fp.to_ubv {}) RTZ", to.int_width()?)),
        FloatOperation::Cast(CastOp::UiToFp) => call(&(conversion("to_fp_unsigned", to)? + " RNE")),
        FloatOperation::Cast(CastOp::SiToFp | CastOp::FpExt | CastOp::FpTrunc) => {
            call(&(conversion("to_fp", to)? + " RNE"))
        }
        FloatOperation::Compare(predicate) => {
            let holds = match predicate {
                FloatPredicate::Oeq => call("fp.eq"),
                FloatPredicate::Olt => call("fp.lt"),
                FloatPredicate::Ole => call("fp.leq"),
                FloatPredicate::One => format!("(or {} {})", call("fp.lt"), call("fp.gt")),
                FloatPredicate::Ord => format!("(not (or (fp.isNaN {}) (fp.isNaN {})))", x[0], x[1]),
                _ => return None,
            };
            format!("(ite {holds} #b1 #b0)")
        }
        _ => return None,
    };
    Some(format!("(= {} {value})", decoded(to, result)))
}

#[cfg(test)]
mod tests {
    use veriptx_ir::FloatKind;
    use veriptx_ir::semantics::{Domain, Sign};

    use super::*;
    use crate::solver::{Answer, Query, Shape, Z3};
    use crate::term::Name;
    use crate::term::Terms;

    const FLOAT: Type = Type::Float(FloatKind::Single);
    const EDGES: [f32; 12] =
        [0.0, -0.0, 1e-45, -0.5, 2.5, -3.5, 127.9, -128.9, -129.0, 256.0, f32::INFINITY, f32::NAN];

    #[test]
    fn the_theory_agrees_with_the_host() {
        use FloatOperation::{Binary, Fma, Maximum, Minimum, Sqrt, ToWhole};
        type Case = (FloatOperation, usize, fn(f32, f32, f32) -> f32);
        let cases: [Case; 13] = [
            (Minimum, 2, |a, b, _| {
                if a.is_nan() || b.is_nan() { f32::NAN } else { std::cmp::min_by(a, b, f32::total_cmp) }
            }),
            (Maximum, 2, |a, b, _| {
                if a.is_nan() || b.is_nan() { f32::NAN } else { std::cmp::max_by(a, b, f32::total_cmp) }
            }),
            (Binary(FloatOp::Add), 2, |a, b, _| a + b),
            (Binary(FloatOp::Sub), 2, |a, b, _| a - b),
            (Binary(FloatOp::Mul), 2, |a, b, _| a * b),
            (Binary(FloatOp::Div), 2, |a, b, _| a / b),
            (Fma, 3, f32::mul_add),
            (Sqrt, 1, |a, _, _| a.sqrt()),
            (ToWhole(Rounding::Down), 1, |a, _, _| a.floor()),
            (ToWhole(Rounding::Up), 1, |a, _, _| a.ceil()),
            (ToWhole(Rounding::TowardZero), 1, |a, _, _| a.trunc()),
            (ToWhole(Rounding::TiesToEven), 1, |a, _, _| a.round_ties_even()),
            (ToWhole(Rounding::TiesAway), 1, |a, _, _| a.round()),
        ];
        let (t, format) = (Terms::new(true), Format::of(&FLOAT).unwrap());
        let constant = |value: f32| t.int(32, value.to_bits().into());
        for (operation, arity, host) in cases {
            let agrees = |index: usize| {
                let x = [1, 5, 7].map(|step| EDGES[(index * step + step / 2) % EDGES.len()]);
                let name = Name::Float(FloatFunction { operation, from: FLOAT, to: FLOAT });
                let (ours, expected) = (t.apply(name, 32, &x.map(constant)[..arity]), host(x[0], x[1], x[2]));
                if expected.is_nan() { t.is_nan(format, ours) } else { t.eq(ours, constant(expected)) }
            };
            let differs = t.not(t.all((0..EDGES.len()).map(agrees)));
            let answer = Z3::default().solve(Query::new(&t, differs, |_| Shape::Ieee), None);
            assert_eq!(answer, Answer::Unsatisfiable, "{operation:?}");
        }
    }

    #[test]
    fn a_conversion_fits_up_to_the_last_integer() {
        let (t, format) = (Terms::new(true), Format::of(&FLOAT).unwrap());
        for width in [1, 8, 24, 25, 32, 64, 128, 200] {
            let half = 2f64.powi(width - 1);
            for (sign, range) in [(Sign::Signed, -half..half), (Sign::Unsigned, 0.0..2.0 * half)] {
                let ends = [range.start, range.start - 1.0, range.end].map(|end| end as f32);
                for value in ends.into_iter().flat_map(|it| [it.next_down(), it, it.next_up()]).chain(EDGES) {
                    let fits = t.fits_integer(format, t.int(32, value.to_bits().into()), sign, width as u32);
                    assert_eq!(
                        fits,
                        t.truth(range.contains(&f64::from(value).trunc())),
                        "{value} in {width} bits"
                    );
                }
            }
        }
    }
}
