//! Integer expressions: random ones, and those that the rules of `simplify` look for.

use std::fmt;

use rustc_hash::FxHashMap;
use veriptx_ir::intrinsics::IntegerOp;
use veriptx_ir::{BinaryOp, Bits, IntPredicate};

use super::Writer;
use crate::analysis::bits::LaneOp;
use crate::passes::simplify::{Example, Rules};

const WIDTHS: [u32; 7] = [32, 64, 32, 64, 8, 16, 1];

#[derive(Clone)]
pub(super) struct Operand {
    pub text: String,
    pub width: u32,
    pub may_be_poison: bool,
}

impl Operand {
    pub fn constant(bits: &Bits) -> Self {
        let text = if bits.width() == 1 { bits.is_one().to_string() } else { bits.to_signed_string() };
        Self { text, width: bits.width(), may_be_poison: false }
    }

    pub fn number(width: u32, value: u64) -> Self {
        Self::constant(&Bits::new(width, value))
    }

    pub fn defined(text: impl Into<String>, width: u32) -> Self {
        Self { text: text.into(), width, may_be_poison: false }
    }
}

/// With its type.
impl fmt::Display for Operand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "i{} {}", self.width, self.text)
    }
}

impl Writer<'_, '_> {
    pub(super) fn open_values(&mut self) {
        let given = [("%n", 32), ("%m", 64), ("%tid", 32)];
        self.values.extend(given.map(|(name, width)| Operand::defined(name, width)));
        for width in [32, 64, 16, 8] {
            let address =
                self.compute(format_args!("getelementptr i8, ptr %in, i64 {}", width / 2 - width / 2 % 8));
            let loaded = self.compute(format_args!("load i{width}, ptr {address}"));
            self.values.push(Operand::defined(loaded, width));
        }
    }

    pub(super) fn constant(&mut self, width: u32) -> Operand {
        Operand::constant(&match self.choose.below(6) {
            0 => Bits::new(width, self.choose.below(9).into()),
            1 => Bits::low_mask(width, 4 * self.choose.below(width / 4 + 1)),
            2 => Bits::new(width, 1).shl(self.choose.below(width)),
            3 => Bits::high_mask(width, self.choose.below(width + 1)),
            4 => Bits::from_i64(width, -i64::from(self.choose.below(5))),
            _ => Bits::new(width, self.choose.rng().u64(..)),
        })
    }

    /// A value in scope that `accepts`, most often a recent one, at any width.
    fn earlier(&mut self, accepts: impl Fn(&Operand) -> bool) -> Option<Operand> {
        let reach = if self.choose.chance(3) { 16 } else { 2 };
        let candidates: Vec<Operand> =
            self.values.iter().rev().filter(|it| accepts(it)).take(reach).cloned().collect();
        (!candidates.is_empty()).then(|| self.choose.pick(&candidates))
    }

    /// A value that is not a constant. It is poison only if that is `allowed`.
    pub(super) fn variable(&mut self, width: u32, allowed: bool) -> Operand {
        let must_fit = !self.choose.chance(4);
        let fitting = self.earlier(|it| (allowed || !it.may_be_poison) && (it.width == width || !must_fit));
        let any =
            fitting.or_else(|| self.earlier(|it| !it.may_be_poison)).unwrap_or(Operand::defined("%n", 32));
        match any.width {
            from if from == width => any,
            from if from < width && self.choose.chance(2) => {
                self.apply(LaneOp::SignExtend(width), "", width, &[any])
            }
            _ => self.apply(LaneOp::Resize(width), "", width, &[any]),
        }
    }

    pub(super) fn operand(&mut self, width: u32, allows_poison: bool) -> Operand {
        if self.choose.chance(3) { self.constant(width) } else { self.variable(width, allows_poison) }
    }

    pub(super) fn binary(&mut self, op: BinaryOp, lhs: Operand, rhs: u64) -> Operand {
        self.apply(LaneOp::Binary(op), "", lhs.width, &[lhs.clone(), Operand::number(lhs.width, rhs)])
    }

    /// Writes one operation, whose result has `width` bits.
    pub(super) fn apply(&mut self, op: LaneOp, flags: &str, width: u32, operands: &[Operand]) -> Operand {
        let (first, last) = (&operands[0], &operands[operands.len() - 1]);
        let all = operands.iter().map(Operand::to_string).collect::<Vec<_>>().join(", ");
        let instruction = match op {
            LaneOp::Binary(op) => format!("{op} {flags} {first}, {}", last.text),
            LaneOp::Compare(predicate) => format!("icmp {flags} {predicate} {first}, {}", last.text),
            LaneOp::Resize(_) if width < first.width => format!("trunc {flags} {first} to i{width}"),
            LaneOp::Resize(_) => format!("zext {flags} {first} to i{width}"),
            LaneOp::SignExtend(_) => format!("sext {first} to i{width}"),
            LaneOp::Select => format!("select {all}"),
            LaneOp::Intrinsic(IntegerOp::Prmt) => format!("call i32 @llvm.nvvm.prmt({all})"),
            LaneOp::Intrinsic(op) => {
                let flag =
                    matches!(op, IntegerOp::Abs | IntegerOp::Ctlz | IntegerOp::Cttz).then_some(", i1 false");
                let name = format!("{op:?}").to_lowercase();
                format!("call i{width} @llvm.{name}.i{width}({all}{})", flag.unwrap_or_default())
            }
        };
        let is_shift = matches!(op, LaneOp::Binary(BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr));
        let may_overshift = is_shift && !last.text.parse().is_ok_and(|amount: u32| amount < width);
        let may_be_poison = may_overshift || !flags.is_empty() || operands.iter().any(|it| it.may_be_poison);
        Operand { text: self.compute(instruction), width, may_be_poison }
    }

    pub(super) fn arithmetic(&mut self) {
        for _ in 0..=self.choose.below(4) {
            let width = self.choose.pick(&WIDTHS);
            let result = match self.choose.below(12) {
                0..=6 => self.any_binary(width),
                7 => self.comparison(true),
                8 => {
                    let operands =
                        [self.comparison(true), self.operand(width, true), self.operand(width, true)];
                    self.apply(LaneOp::Select, "", width, &operands)
                }
                9 => self.any_intrinsic(width),
                10 => self.packed_and_unpacked(width),
                _ => self.through_a_float(),
            };
            self.values.push(result);
        }
        if !self.choose.chance(3) {
            self.log_recent();
        }
    }

    fn any_binary(&mut self, width: u32) -> Operand {
        use BinaryOp::*;
        let op =
            self.choose.pick(&[Add, And, Or, Mul, LShr, Shl, Xor, Sub, AShr, And, UDiv, URem, SDiv, SRem]);
        let op = if width == 1 && op.is_division() { Xor } else { op };
        let (lhs, mut rhs) =
            (self.variable(width, !op.is_division()), self.operand(width, !op.is_division()));
        match op {
            Shl | LShr | AShr if self.choose.chance(4) => rhs = self.binary(And, rhs, (width - 1).into()),
            Shl | LShr | AShr => rhs = Operand::number(width, self.choose.below(width).into()),
            // A short divisor that is not zero keeps the solver's work short too.
            _ if op.is_division() && self.choose.chance(2) => {
                rhs = Operand::number(width, self.choose.pick(&[4, 3, 1, 16, 10]))
            }
            _ if op.is_division() => {
                let small = self.binary(And, rhs, 0x7e);
                rhs = self.binary(Or, small, 1);
            }
            _ => {}
        }
        let flags: &[&str] = match op {
            Add | Sub | Mul | Shl => &["nuw", "nsw", "nuw nsw"],
            LShr | AShr | UDiv | SDiv => &["exact"],
            Or => &["disjoint"],
            _ => &[""],
        };
        let flags = if self.choose.chance(5) { self.choose.pick(flags) } else { "" };
        self.apply(LaneOp::Binary(op), flags, width, &[lhs, rhs])
    }

    pub(super) fn comparison(&mut self, allows_poison: bool) -> Operand {
        let (width, predicate) = (self.choose.pick(&WIDTHS), self.choose.pick(IntPredicate::ALL));
        let flags = if allows_poison && self.choose.chance(8) { "samesign" } else { "" };
        let operands = [self.variable(width, allows_poison), self.operand(width, allows_poison)];
        self.apply(LaneOp::Compare(predicate), flags, 1, &operands)
    }

    fn any_intrinsic(&mut self, width: u32) -> Operand {
        use IntegerOp::*;
        let choices = [(SMin, 2), (SMax, 2), (UMin, 2), (UMax, 2), (Fshl, 3), (Fshr, 3), (Prmt, 3)];
        let unary = [Abs, Ctlz, Cttz, Ctpop, Bswap, BitReverse].map(|op| (op, 1));
        let (op, count) = self.choose.pick(&[&choices[..], &unary].concat());
        let width = if op == Prmt { 32 } else { width.max(16) };
        let operands: Vec<Operand> = (0..count).map(|_| self.operand(width, true)).collect();
        self.apply(LaneOp::Intrinsic(op), "", width, &operands)
    }

    fn packed_and_unpacked(&mut self, width: u32) -> Operand {
        let (a, b, index) = (self.operand(width, true), self.operand(width, true), self.choose.below(2));
        let (ty, kind, at) = match self.choose.chance(2) {
            true => (format!("<2 x i{width}>"), "element", "i32 "),
            false => (format!("{{ i{width}, i{width} }}"), "value", ""),
        };
        let half = self.compute(format_args!("insert{kind} {ty} poison, {a}, {at}0"));
        let mut whole = self.compute(format_args!("insert{kind} {ty} {half}, {b}, {at}1"));
        if kind == "element" && self.choose.chance(2) {
            let (op, x, y) =
                (self.choose.pick(&["add", "and", "mul"]), self.constant(width), self.constant(width));
            whole = self.compute(format_args!("{op} {ty} {whole}, <{x}, {y}>"));
        }
        let text = self.compute(format_args!("extract{kind} {ty} {whole}, {at}{index}"));
        Operand { text, width, may_be_poison: a.may_be_poison || b.may_be_poison }
    }

    /// No NaN comes of it, whose bits would be free.
    fn through_a_float(&mut self) -> Operand {
        let value = self.variable(16, true);
        let (float, op) =
            (self.compute(format_args!("sitofp {value} to float")), self.choose.pick(&["fadd", "fmul"]));
        let result = self.compute(format_args!("{op} float {float}, 1.5"));
        Operand { text: self.compute(format_args!("bitcast float {result} to i32")), width: 32, ..value }
    }

    pub(super) fn rule_example(&mut self, index: usize) {
        if let Some(example) = Rules::built_in().example(index, &mut self.choose.rng()) {
            let result = self.write_example(&example, &mut FxHashMap::default());
            self.values.push(result);
            self.log_recent();
        }
    }

    fn write_example(&mut self, example: &Example, variables: &mut FxHashMap<usize, Operand>) -> Operand {
        match example {
            Example::Constant(bits) => Operand::constant(bits),
            Example::Value(number, known) if !variables.contains_key(number) => {
                // What is in scope may be known too well for the rule to matter.
                let mut value = if self.choose.chance(2) {
                    self.variable(known.width(), false)
                } else {
                    self.input(known.width())
                };
                for (op, bits) in [(BinaryOp::And, !&known.zeros), (BinaryOp::Or, known.ones.clone())] {
                    if !known.mask().is_zero() {
                        value = self.apply(
                            LaneOp::Binary(op),
                            "",
                            value.width,
                            &[value, Operand::constant(&bits)],
                        );
                    }
                }
                variables.entry(*number).or_insert(value).clone()
            }
            Example::Value(number, _) => variables[number].clone(),
            Example::Apply(op, width, operands) => {
                let operands: Vec<Operand> =
                    operands.iter().map(|it| self.write_example(it, variables)).collect();
                self.apply(*op, "", *width, &operands)
            }
        }
    }
}
