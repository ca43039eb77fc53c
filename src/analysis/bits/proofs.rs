//! z3's proofs of the transfer functions.
//!
//! A transfer function is code on concrete masks. So it is run on many states of knowledge, and z3 proves each answer
//! for all the values that fit that state, with the meaning that the validator gives the operation.

use fastrand::Rng;
use veriptx_ir::intrinsics::IntegerOp::{self, *};
use veriptx_ir::semantics::{self, Domain, Scalar, Sign};
use veriptx_ir::{BinaryOp, Bits, CastOp, Flags, IntPredicate};
use veriptx_search::{Algebra, Solver, Word};
use veriptx_verify::{Failure, Verdict};

use super::{Known, LaneOp, Range};

/// Widths, and how many states are drawn at each.
const STATES: [(u32, usize); 4] = [(1, 8), (8, 48), (32, 16), (64, 8)];
/// Above this width, z3 takes minutes over a product or a quotient of variables.
const WIDEST_ARITHMETIC: u32 = 8;

/// An operation, and the widths of its operands and its result.
#[derive(Clone, Debug)]
pub(super) struct Case {
    pub op: LaneOp,
    pub operands: Vec<u32>,
    pub result: u32,
}

pub(super) fn cases(width: u32) -> Vec<Case> {
    let case = |op, operands: &[u32], result| Case { op, operands: operands.to_vec(), result };
    let intrinsic = |op, operands: &[u32]| case(LaneOp::Intrinsic(op), operands, width);
    let mut cases = vec![
        case(LaneOp::Resize(width), &[width + 1], width),
        case(LaneOp::Resize(width + 2), &[width], width + 2),
        case(LaneOp::SignExtend(width + 2), &[width], width + 2),
        case(LaneOp::Select, &[1, width, width], width),
    ];
    cases.extend(BinaryOp::ALL.iter().map(|&op| case(LaneOp::Binary(op), &[width; 2], width)));
    cases.extend(IntPredicate::ALL.iter().map(|&predicate| case(LaneOp::Compare(predicate), &[width; 2], 1)));
    cases.extend([SMin, SMax, UMin, UMax].map(|op| intrinsic(op, &[width; 2])));
    cases.extend([Abs, Ctlz, Cttz].map(|op| intrinsic(op, &[width, 1])));
    cases.extend([Ctpop, BitReverse].map(|op| intrinsic(op, &[width])));
    cases.extend([Fshl, Fshr].map(|op| intrinsic(op, &[width; 3])));
    if width.is_multiple_of(16) {
        cases.push(intrinsic(Bswap, &[width]));
    }
    if width == 32 {
        cases.extend([intrinsic(Prmt, &[32; 3]), intrinsic(SMul24, &[32; 2]), intrinsic(UMul24, &[32; 2])]);
    }
    cases
}

#[derive(Clone, Copy)]
enum Analysis {
    Known,
    Range,
    Demanded,
}

/// One analysis of one operation, at all widths.
pub struct Transfer {
    analysis: Analysis,
    operation: String,
}

impl Transfer {
    pub fn all() -> impl Iterator<Item = Self> {
        let each =
            |analysis| cases(32).into_iter().map(move |case| Self { analysis, operation: case.name() });
        [Analysis::Known, Analysis::Range, Analysis::Demanded].into_iter().flat_map(each)
    }

    pub fn name(&self) -> String {
        let analysis = ["known-bits", "ranges", "demanded-bits"][self.analysis as usize];
        format!("{analysis}/{}", self.operation)
    }

    pub fn prove(&self, solver: &Solver) -> Result<(), Failure> {
        let mut rng = Rng::with_seed(1);
        for (width, count) in STATES {
            for case in cases(width).into_iter().filter(|case| case.name() == self.operation) {
                let count = if case.is_arithmetic() && width > WIDEST_ARITHMETIC && !case.is_mul24() {
                    0
                } else {
                    count
                };
                for _ in 0..count {
                    let d = Algebra::new(solver);
                    let known: Vec<Known> =
                        case.operands.iter().map(|&width| any_known(width, &mut rng)).collect();
                    let wrong = match self.analysis {
                        Analysis::Known => case.breaks_known(&d, &known),
                        Analysis::Range => case.breaks_range(&d, &mut rng),
                        Analysis::Demanded => {
                            case.breaks_demands(&d, &known, &any_mask(case.result, &mut rng))
                        }
                    };
                    if d.is_possible(wrong)? {
                        let mut failure = Failure::unknown(format!("it is wrong at {width} bits"));
                        failure.verdict = Verdict::Refuted;
                        return Err(failure);
                    }
                }
            }
        }
        Ok(())
    }
}

fn any_mask(width: u32, rng: &mut Rng) -> Bits {
    match rng.u8(..5) {
        0 => Bits::low_mask(width, rng.u32(..=width)),
        1 => Bits::high_mask(width, rng.u32(..=width)),
        2 => Bits::new(width, 1).shl(rng.u32(..width)),
        3 => Bits::new(width, rng.u32(..width).into()),
        _ => Bits::new(width, rng.u64(..)),
    }
}

fn any_known(width: u32, rng: &mut Rng) -> Known {
    let mask = [Bits::zero(width), Bits::ones(width), any_mask(width, rng), any_mask(width, rng)]
        [rng.usize(..4)]
    .clone();
    let value = any_mask(width, rng);
    Known { zeros: &mask & &!&value, ones: &mask & &value }
}

fn masked(d: &Algebra<'_>, word: Word, mask: &Bits) -> Word {
    d.and(word, d.constant(mask.clone()))
}

/// `word` in the bits of `kept`, and anything in the others.
fn loosened(d: &Algebra<'_>, word: Word, kept: &Bits) -> Word {
    d.or(masked(d, word, kept), masked(d, d.variable(kept.width()), &!kept))
}

fn fitting(d: &Algebra<'_>, known: &[Known]) -> Vec<Word> {
    known.iter().map(|it| loosened(d, d.constant(it.ones.clone()), &it.mask())).collect()
}

fn is_within(d: &Algebra<'_>, word: Word, range: Range) -> Word {
    let [least, greatest] = range.bounds().map(|bound| d.constant(bound));
    d.and(d.at_most(Sign::Signed, least, word), d.at_most(Sign::Signed, word, greatest))
}

impl Case {
    fn name(&self) -> String {
        match self.op {
            LaneOp::Binary(op) => op.to_string(),
            LaneOp::Compare(predicate) => format!("icmp-{predicate}"),
            LaneOp::Resize(to) if to < self.operands[0] => "trunc".into(),
            LaneOp::Resize(_) => "zext".into(),
            LaneOp::SignExtend(_) => "sext".into(),
            LaneOp::Select => "select".into(),
            LaneOp::Intrinsic(op) => format!("{op:?}").to_lowercase(),
        }
    }

    fn is_arithmetic(&self) -> bool {
        matches!(self.op, LaneOp::Binary(op) if op == BinaryOp::Mul || op.is_division())
    }

    fn is_mul24(&self) -> bool {
        matches!(self.op, LaneOp::Intrinsic(IntegerOp::SMul24 | IntegerOp::UMul24))
    }

    /// The result, with undefined behaviour counted as poison.
    fn evaluate(&self, d: &Algebra<'_>, operands: &[Word]) -> Scalar<Word> {
        let x: Vec<_> = operands.iter().map(|&bits| Scalar { bits, poison: d.truth(false) }).collect();
        match self.op {
            LaneOp::Binary(op) if op.is_division() => Scalar {
                poison: semantics::division_is_undefined(d, op, x[0], x[1]),
                ..semantics::binary(d, op, Flags::NONE, x[0], x[1])
            },
            LaneOp::Binary(op) => semantics::binary(d, op, Flags::NONE, x[0], x[1]),
            LaneOp::Compare(predicate) => semantics::compare(d, predicate, Flags::NONE, x[0], x[1]),
            LaneOp::Resize(to) => semantics::int_cast(d, CastOp::ZExt, Flags::NONE, x[0], to),
            LaneOp::SignExtend(to) => semantics::int_cast(d, CastOp::SExt, Flags::NONE, x[0], to),
            LaneOp::Select => semantics::select(d, x[0], x[1], x[2]),
            LaneOp::Intrinsic(op) => semantics::integer_intrinsic(d, op, &x).0,
        }
    }

    fn breaks_known(&self, d: &Algebra<'_>, known: &[Known]) -> Word {
        let (result, claim) = (self.evaluate(d, &fitting(d, known)), self.op.known(self.result, known));
        d.and(d.not(result.poison), d.ne(masked(d, result.bits, &claim.mask()), d.constant(claim.ones)))
    }

    fn breaks_range(&self, d: &Algebra<'_>, rng: &mut Rng) -> Word {
        let any_range = |&width: &u32| {
            let ends = [any_mask(width, rng), any_mask(width, rng)];
            Range::between(&ends[0], &ends[1]).or_else(|| Range::between(&ends[1], &ends[0]))
        };
        let ranges: Option<Vec<Range>> = self.operands.iter().map(any_range).collect();
        let Some((claim, ranges)) =
            ranges.and_then(|ranges| Some((self.op.range(self.result, &ranges)?, ranges)))
        else {
            return d.truth(false);
        };
        let operands: Vec<Word> = self.operands.iter().map(|&width| d.variable(width)).collect();
        let result = self.evaluate(d, &operands);
        let fit = d.all(operands.iter().zip(ranges).map(|(&word, range)| is_within(d, word, range)));
        d.all([fit, d.not(result.poison), d.not(is_within(d, result.bits, claim))])
    }

    /// Whether bits that are not demanded matter, or an operand that is said to pass through does not.
    fn breaks_demands(&self, d: &Algebra<'_>, known: &[Known], wanted: &Bits) -> Word {
        let operands = fitting(d, known);
        let changed: Vec<Word> = operands
            .iter()
            .zip(self.op.demands(wanted, known))
            .map(|(&word, kept)| loosened(d, word, &kept))
            .collect();
        let (before, after) = (self.evaluate(d, &operands), self.evaluate(d, &changed));
        let differs = |other: Word| d.ne(masked(d, before.bits, wanted), masked(d, other, wanted));
        let passed = (0..operands.len()).filter(|&position| self.op.passes_through(position, wanted, known));
        let faults =
            passed.map(|position| differs(operands[position])).chain([after.poison, differs(after.bits)]);
        d.and(d.not(before.poison), d.any(faults))
    }
}
