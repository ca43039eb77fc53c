//! Floats. An operation is an uninterpreted function, named by the instruction of PTX that does it.
//!
//! This file is the trusted table of which instructions may stand for one of LLVM's. Where there are several, the
//! source's result is the one that the certificate names, or else an unknown that is settled as the first of them that
//! the target computes.

use std::fmt;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use veriptx_ir::semantics::{Domain, Sign};
use veriptx_ir::{BinaryOp, Bits, CastOp, Flags, FloatKind, FloatOp, FloatPredicate, Op, Symbol, Type};

use super::{Definition, Tracer, unmodelled};
use crate::rules::lower::data::{Lane, Lanes};
use crate::term::{Format, Name, Term, Terms};
use crate::verdict::Outcome;

#[derive(Default)]
pub(super) struct Memo {
    choices: FxHashMap<Vec<Term>, Term>,
    /// The factors of each product that has `contract`.
    products: FxHashMap<Term, [Term; 2]>,
}

/// It prints as a type of PTX.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Float(FloatKind);

const F32: Float = Float(FloatKind::Single);
const BF16: Float = Float(FloatKind::BFloat);

impl Float {
    const ALL: [Self; 4] = [Self(FloatKind::Half), BF16, F32, Self(FloatKind::Double)];

    fn of(ty: &Type) -> Outcome<Self> {
        let known = ty.float_kind().map(Self).filter(|it| Self::ALL.contains(it));
        known.map_or_else(|| unmodelled(format!("arithmetic on `{ty}`")), Ok)
    }

    fn width(self) -> u32 {
        self.0.width()
    }

    fn format(self) -> Format {
        Format::of(&Type::Float(self.0)).expect("the types of PTX are IEEE's")
    }

    fn one(self, t: &Terms) -> Term {
        let Format { exponent, fraction } = self.format();
        t.int(self.width(), ((1 << (exponent - 1)) - 1) << fraction)
    }
}

impl fmt::Display for Float {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}f{}", if *self == BF16 { "b" } else { "" }, self.width())
    }
}

/// An application of the function with this name, with the operands that commute in order.
pub(in crate::rules::lower) fn ptx_operation(t: &Terms, name: Symbol, width: u32, args: &[Term]) -> Term {
    let mut args: SmallVec<[Term; 3]> = args.into();
    if args.len() > 1
        && ["add.", "mul.", "fma.", "min.", "max."].iter().any(|opcode| name.starts_with(opcode))
    {
        args[..2].sort();
    }
    let extremum = [F32, Float(FloatKind::Double)].into_iter().find_map(|ty| {
        let opcode = name
            .strip_suffix(if ty == F32 { ".f32" } else { ".f64" })
            .filter(|it| ["min", "max"].contains(it))?;
        t.clamped(opcode == "max", ty, &args).filter(|&it| t.width(it) == width)
    });
    let result = t.apply(Name::Ptx(name), width, &args);
    extremum.into_iter().for_each(|meaning| t.define(result, meaning));
    result
}

impl Terms {
    fn sign_bit(&self, float: Term) -> Term {
        self.constant(Bits::sign_mask(self.width(float)))
    }

    fn negate_float(&self, float: Term) -> Term {
        self.binary(BinaryOp::Xor, float, self.sign_bit(float))
    }

    fn absolute(&self, float: Term) -> Term {
        self.and(float, self.not(self.sign_bit(float)))
    }

    fn copy_sign(&self, magnitude: Term, sign: Term) -> Term {
        self.or(self.absolute(magnitude), self.and(sign, self.sign_bit(sign)))
    }

    /// `min` or `max` of a float and a constant number, which is what a back end makes of a comparison and a `select`.
    /// They pass over a NaN, and take -0 to be less than 0.
    fn clamped(&self, is_max: bool, ty: Float, args: &[Term]) -> Option<Term> {
        let &[a, b] = args else { return None };
        let [x, bound] = if self.is_constant(b) { [a, b] } else { [b, a] };
        let is_number = |it| self.is_constant(it) && self.is_nan(ty.format(), it) == Term::FALSE;
        (self.width(x) == ty.width() && self.width(bound) == ty.width() && is_number(bound)).then(|| {
            let [own, limit] =
                [x, bound].map(|it| self.ite(self.is_negative(it), self.not(self.absolute(it)), it));
            let wins = if is_max {
                self.less(Sign::Signed, limit, own)
            } else {
                self.less(Sign::Signed, own, limit)
            };
            self.ite(self.and(wins, self.not(self.is_nan(ty.format(), x))), x, bound)
        })
    }

    /// The integer that `cvt` makes of a constant float. It saturates, and a NaN gives 0 unless a side has 64 bits.
    fn converted(&self, mode: &str, [to, from]: [&str; 2], float: Term) -> Option<u64> {
        let bits = self.value(float)?.to_u64()?;
        let number = match from {
            "f32" => f32::from_bits(bits as u32).into(),
            "f64" => f64::from_bits(bits),
            _ => return None,
        };
        let whole = match mode {
            "rni" => number.round_ties_even(),
            "rzi" => number.trunc(),
            "rmi" => number.floor(),
            "rpi" => number.ceil(),
            _ => return None,
        };
        Some(match to {
            "s64" | "u64" if number.is_nan() => 1 << 63,
            "s32" | "u32" if number.is_nan() && from == "f64" => 1 << 31,
            "s32" => (whole as i32 as u32).into(),
            "u32" => (whole as u32).into(),
            "s64" => whole as i64 as u64,
            "u64" => whole as u64,
            _ => return None,
        })
    }

    /// What the instruction `mnemonic` gives. Each operation has one spelling here, whichever it came with.
    pub(in crate::rules::lower) fn instruction(&self, mnemonic: &str, width: u32, args: &[Term]) -> Term {
        let is_type = |word: &&str| word.ends_with(|c: char| c.is_ascii_digit());
        let (opcode, rest) = mnemonic.split_once('.').unwrap_or((mnemonic, ""));
        let (types, mut modes): (Vec<_>, Vec<_>) = rest.split('.').partition(is_type);
        modes.sort_unstable();
        // ptxas 12 and 13.0 fuse these even if they have a rounding mode.
        let may_fuse = ["add", "sub", "mul"].contains(&opcode) && types == ["f32x2"];
        modes.retain(|&it| !(may_fuse && it == "rn"));
        let is_directed = may_fuse && modes.iter().any(|&it| it != "ftz");
        let spelled = |opcode, types: &[&str]| [&[opcode], &modes[..], types].concat().join(".");
        let is_lanewise = ["add", "sub", "mul", "fma", "min", "max", "neg", "abs"].contains(&opcode);
        match (opcode, &modes[..], &types[..], args) {
            (_, _, [ty], _) if is_lanewise && !is_directed && (ty.ends_with("16x2") || *ty == "f32x2") => {
                let each = if *ty == "f32x2" { 32 } else { 16 };
                let half = |low| {
                    let args: Vec<_> = args.iter().map(|&arg| self.extract(arg, low, each)).collect();
                    self.instruction(&spelled(opcode, &[ty.trim_end_matches("x2")]), each, &args)
                };
                self.concat(half(each), half(0))
            }
            ("cvt", _, &[to @ ("f16x2" | "bf16x2"), "f32"], &[high, low]) => {
                let half =
                    |x| self.instruction(&spelled(opcode, &[to.trim_end_matches("x2"), "f32"]), 16, &[x]);
                self.concat(half(high), half(low))
            }
            ("min" | "max", _, ["f32"], &[a, b, c]) if !modes.contains(&"abs") => {
                self.instruction(mnemonic, width, &[self.instruction(mnemonic, width, &[a, b]), c])
            }
            ("copysign", [], _, &[sign, magnitude]) => self.copy_sign(magnitude, sign),
            ("mad", ..) => self.instruction(&spelled("fma", &types), width, args),
            ("rcp", [.., "rn"], ["f32" | "f64"], &[x]) => {
                let one = if width == 32 { F32 } else { Float(FloatKind::Double) }.one(self);
                self.instruction(&spelled("div", &types), width, &[one, x])
            }
            ("cvt", &[mode], &[to, from], &[x]) if self.converted(mode, [to, from], x).is_some() => {
                self.int(width, self.converted(mode, [to, from], x).unwrap_or_default())
            }
            ("cvt", [], ["f32", "bf16"], &[x]) => self.concat(x, self.int(16, 0)),
            // The number matters, and not how it is held.
            ("cvt", _, &[to, from], &[x]) if from.starts_with(['s', 'u']) => {
                let number =
                    self.resize(if from.starts_with('s') { Sign::Signed } else { Sign::Unsigned }, x, 65);
                ptx_operation(self, spelled(opcode, &[to, "integer"]).into(), width, &[number])
            }
            _ => ptx_operation(self, spelled(opcode, &types).into(), width, args),
        }
    }
}

impl Tracer<'_> {
    /// `.ftz` where the function flushes denormals.
    fn ftz(&self, ty: Float) -> Outcome<&'static str> {
        let attributes = &self.function.attributes.function;
        match attributes
            .text("denormal-fp-math-f32")
            .filter(|_| ty == F32)
            .or(attributes.text("denormal-fp-math"))
        {
            _ if attributes.has("strictfp") => unmodelled("`strictfp`"),
            Some("preserve-sign" | "preserve-sign,preserve-sign") => Ok(if ty == F32 { ".ftz" } else { "" }),
            Some(mode) if !["ieee", "ieee,ieee"].contains(&mode) => {
                unmodelled(format!("denormals under `{mode}`"))
            }
            _ => Ok(""),
        }
    }

    /// `neg` or `abs`. PTX's may change a NaN, so they stand for the source's on floats, and for no integer operation.
    fn signed(&mut self, opcode: &str, ty: Float, x: Term) -> Term {
        let (t, instruction) = (self.t, self.t.instruction(&format!("{opcode}.{ty}"), ty.width(), &[x]));
        if !self.is_source() {
            return instruction;
        }
        let exact = if opcode == "neg" { t.negate_float(x) } else { t.absolute(x) };
        if !t.is_constant(x) {
            return self.one_of(vec![instruction, exact]);
        }
        self.trace.synonyms.extend((t.is_nan(ty.format(), x) == Term::FALSE).then_some((instruction, exact)));
        exact
    }

    fn native(&self, opcode: &str, ty: Float, args: &[Term]) -> Outcome<Term> {
        Ok(self.t.instruction(&format!("{opcode}{}.{ty}", self.ftz(ty)?), ty.width(), args))
    }

    /// For a short type, the same in `float`. That has over twice the digits, so one operation rounds as if once.
    fn promoted(&mut self, opcode: &str, ty: Float, args: &[Term]) -> Option<Term> {
        let t = self.t;
        let wide: Vec<_> =
            args.iter().map(|&arg| t.instruction(&format!("cvt.f32.{ty}"), 32, &[arg])).collect();
        self.trace.values.extend(&wide);
        let opcode = opcode.replace(&format!(".{ty}"), ".f32");
        let result = || t.instruction(&format!("{opcode}.f32"), 32, &wide);
        (ty.width() == 16).then(|| t.instruction(&format!("cvt.rn.{ty}.f32"), 16, &[result()]))
    }

    /// Each of `opcodes`, on `ty` or in `float`.
    fn forms(&mut self, opcodes: &[&str], ty: Float, args: &[Term]) -> Outcome<Vec<Term>> {
        let promoted =
            opcodes.iter().filter(|_| ty.width() == 16).filter_map(|it| self.promoted(it, ty, args));
        let mut forms: Vec<Term> = promoted.collect();
        for opcode in opcodes {
            forms.push(self.native(opcode, ty, args)?);
        }
        Ok(forms)
    }

    fn one_of(&mut self, mut forms: Vec<Term>) -> Term {
        self.keep_spelled(&mut forms);
        if let [only] = forms[..] {
            return only;
        }
        if let Some(&choice) = self.floats.choices.get(&forms) {
            return choice;
        }
        let choice = self.define(self.t.width(forms[0]), Definition::Like(forms[0]));
        forms.iter().for_each(|&form| self.trace.choices.entry(form).or_default().push(choice));
        self.floats.choices.insert(forms, choice);
        choice
    }

    fn floatwise(
        &mut self,
        operands: &[Lanes],
        mut compute: impl FnMut(&mut Self, &[Term]) -> Outcome<Term>,
    ) -> Outcome<Lanes> {
        let lanes = self.lanewise(operands, |this, lanes| {
            let bits = compute(this, &lanes.iter().map(|lane| lane.bits).collect::<SmallVec<[_; 3]>>())?;
            Ok(Lane { poison: this.t.any(lanes.iter().map(|lane| lane.poison)), ..Lane::of(bits) })
        });
        lanes.into_iter().collect()
    }

    pub(super) fn float_instruction<V>(
        &mut self,
        op: &Op<V>,
        flags: Flags,
        from: &Type,
        to: &Type,
        operands: &[Lanes],
    ) -> Outcome<Lanes> {
        self.floatwise(operands, |this, x| match *op {
            Op::FloatBinary { op, .. } => this.float_binary(op, flags, to, [x[0], x[1]]),
            Op::FloatCompare { predicate, .. } => {
                this.float_compare(predicate, Float::of(from)?, [x[0], x[1]])
            }
            Op::Cast { op, .. } => this.convert(op, from, to, x[0]),
            _ => Ok(this.signed("neg", Float::of(to)?, x[0])),
        })
    }

    pub(super) fn float_binary(
        &mut self,
        op: FloatOp,
        flags: Flags,
        ty: &Type,
        args: [Term; 2],
    ) -> Outcome<Term> {
        let (t, ty, contracts) = (self.t, Float::of(ty)?, flags.contains(Flags::CONTRACT));
        // With no rounding, ptxas may fuse the instruction.
        let (loose, rounded) = (&op.keyword()[1..], &format!("{}.rn", &op.keyword()[1..]));
        let mut forms = match op {
            FloatOp::Rem => return unmodelled("frem"),
            _ if !self.is_source() => return self.native(if contracts { loose } else { rounded }, ty, &args),
            FloatOp::Div if flags.contains(Flags::AFN) && ty.width() <= 32 => {
                let mut forms = self.forms(&[rounded, "div.approx", "div.full"], ty, &args)?;
                if args[0] == ty.one(t) {
                    forms.extend(self.forms(&["rcp.approx"], ty, &args[1..])?);
                }
                forms
            }
            FloatOp::Add | FloatOp::Sub | FloatOp::Mul if contracts => {
                let mut forms = self.forms(&[rounded], ty, &args)?;
                forms.push(self.native(loose, ty, &args)?);
                for fused in self.fusions(op, ty, args) {
                    forms.push(self.native("fma.rn", ty, &fused)?);
                }
                forms
            }
            _ => self.forms(&[rounded], ty, &args)?,
        };
        if ty == BF16 || !self.world.is_described() {
            forms.extend(self.rewordings(op, ty, args, contracts)?);
        }
        let result = self.one_of(forms);
        self.floats.products.extend((contracts && op == FloatOp::Mul).then_some((result, args)));
        Ok(result)
    }

    /// Other instructions that give the same number as an operation, and round it once too.
    fn rewordings(
        &mut self,
        op: FloatOp,
        ty: Float,
        [a, b]: [Term; 2],
        contracts: bool,
    ) -> Outcome<Vec<Term>> {
        let (t, one) = (self.t, ty.one(self.t));
        let fused = match op {
            FloatOp::Add => vec![[a, one, b], [b, one, a]],
            FloatOp::Sub => vec![[b, t.negate_float(one), a]],
            FloatOp::Mul => vec![[a, b, t.sign_bit(a)]],
            _ => Vec::new(),
        };
        // Before sm_90, `fma` is all the arithmetic that there is on this type.
        let fused = fused.iter().filter(|_| ty == BF16).map(|it| self.native("fma.rn", ty, it));
        let is_doubling = op == FloatOp::Mul && b == t.int(ty.width(), 1 << (ty.width() - 2));
        let sums = ["add.rn"].into_iter().chain(contracts.then_some("add")).filter(|_| is_doubling);
        fused.chain(sums.map(|it| self.native(it, ty, &[a, a]))).collect()
    }

    /// The operands of each `fma` that a sum or difference with `contract` may be.
    fn fusions(&mut self, op: FloatOp, ty: Float, [lhs, rhs]: [Term; 2]) -> Vec<[Term; 3]> {
        let factors = |(side, term)| self.floats.products.get(&term).copied().filter(|_| self.may_fuse(side));
        let [left, right] = [(0, lhs), (1, rhs)].map(|it| factors(it).into_iter());
        match op {
            FloatOp::Add => left.map(|[a, b]| [a, b, rhs]).chain(right.map(|[a, b]| [a, b, lhs])).collect(),
            FloatOp::Sub => {
                let mut fused: Vec<_> = left.map(|[a, b]| [a, b, self.signed("neg", ty, rhs)]).collect();
                for [kept, negated] in right.flat_map(|[a, b]| [[a, b], [b, a]]) {
                    if self.may_negate(negated) {
                        fused.push([kept, self.signed("neg", ty, negated), lhs]);
                    }
                }
                fused
            }
            _ => Vec::new(),
        }
    }

    /// A comparison is simple enough to have its meaning: numbers are ordered as their signs and magnitudes.
    fn float_compare(&self, predicate: FloatPredicate, ty: Float, mut args: [Term; 2]) -> Outcome<Term> {
        use FloatPredicate::*;
        let t = self.t;
        if !self.ftz(ty)?.is_empty() {
            args = args
                .map(|it| t.ite(t.ne(t.and(it, t.like(it, 0x7f80_0000)), t.like(it, 0)), it, t.like(it, 0)));
        }
        let is_unordered = t.any(args.map(|it| t.is_nan(ty.format(), it)));
        let [a, b] =
            args.map(|it| t.ite(t.is_negative(it), t.sub(t.like(it, 0), t.absolute(it)), t.absolute(it)));
        let (less, greater) = (t.less(Sign::Signed, a, b), t.less(Sign::Signed, b, a));
        let ordered = |predicate| match predicate {
            Oeq => t.eq(a, b),
            One => t.ne(a, b),
            Olt => less,
            Oge => t.not(less),
            Ogt => greater,
            Ole => t.not(greater),
            _ => t.truth(predicate == Ord),
        };
        let holds = |predicate| t.and(t.not(is_unordered), ordered(predicate));
        let opposites = [
            (True, False),
            (Une, Oeq),
            (Ueq, One),
            (Uge, Olt),
            (Ult, Oge),
            (Ule, Ogt),
            (Ugt, Ole),
            (Uno, Ord),
        ];
        Ok(opposites
            .iter()
            .find(|it| it.0 == predicate)
            .map_or_else(|| holds(predicate), |it| t.not(holds(it.1))))
    }

    fn convert(&mut self, op: CastOp, from: &Type, to: &Type, x: Term) -> Outcome<Term> {
        let (t, width) = (self.t, self.width_of(to));
        let sign = if matches!(op, CastOp::FpToSi | CastOp::SiToFp) { 's' } else { 'u' };
        if width > 64 || t.width(x) > 64 {
            return unmodelled(format!("a conversion from `{from}` to `{to}`"));
        }
        if matches!(op, CastOp::SiToFp | CastOp::UiToFp) {
            return Ok(t.instruction(
                &format!("cvt.rn.{}.{sign}{}", Float::of(to)?, t.width(x)),
                width,
                &[x],
            ));
        }
        let (mut from, mut x) = (Float::of(from)?, x);
        // The short types are never flushed.
        let is_short = from.width() == 16;
        if from == BF16 {
            (from, x) = (F32, t.instruction("cvt.f32.bf16", 32, &[x]));
        }
        if matches!(op, CastOp::FpToSi | CastOp::FpToUi) {
            // A number that does not fit gives poison, so a wider conversion will do.
            let is_narrow = self.world.target_has.short_conversions && !self.world.is_described();
            let whole = width.next_power_of_two().max(if is_narrow { 16 } else { 32 });
            let mnemonic = format!("cvt.rzi{}.{sign}{whole}.{from}", self.ftz(from)?);
            return Ok(t.extract(t.instruction(&mnemonic, whole, &[x]), 0, width));
        }
        let to = Float::of(to)?;
        let (rounding, ftz) = (
            if width < from.width() { ".rn" } else { "" },
            if is_short || width == 16 { "" } else { self.ftz(F32)? },
        );
        Ok(if from == to {
            x
        } else {
            t.instruction(&format!("cvt{rounding}{ftz}.{to}.{from}"), width, &[x])
        })
    }

    /// The intrinsic `llvm.{name}`, on floats of type `ty`.
    pub(super) fn float_intrinsic(
        &mut self,
        name: &str,
        flags: Flags,
        ty: &Type,
        args: &[Lanes],
    ) -> Outcome<Lanes> {
        let unknown = || unmodelled(format!("llvm.{name}"));
        let (t, Ok(float)) = (self.t, Float::of(ty)) else { return unknown() };
        let may_approximate = flags.contains(Flags::AFN) && float.width() <= 32;
        let rounding = |mode| format!("cvt.{mode}.{float}");
        let opcodes: Vec<String> = match name {
            "fabs" => return self.floatwise(args, |this, x| Ok(this.signed("abs", float, x[0]))),
            "copysign" => return self.floatwise(args, |_, x| Ok(t.copy_sign(x[0], x[1]))),
            "fma" | "fmuladd" => return self.floatwise(args, |this, x| this.native("fma.rn", float, x)),
            "sqrt" if may_approximate => vec!["sqrt.rn".into(), "sqrt.approx".into()],
            "sqrt" => vec!["sqrt.rn".into()],
            "exp2" if float.width() <= 32 => vec!["ex2.approx".into()],
            "log2" if may_approximate => vec!["lg2.approx".into()],
            "sin" | "cos" => vec![format!("{name}.approx"); may_approximate.into()],
            // This one has no `.ftz`.
            "tanh" if may_approximate && float == F32 => {
                return self.floatwise(args, |_, x| Ok(t.instruction("tanh.approx.f32", 32, x)));
            }
            "floor" => vec![rounding("rmi")],
            "ceil" => vec![rounding("rpi")],
            "trunc" => vec![rounding("rzi")],
            "rint" | "nearbyint" | "roundeven" => vec![rounding("rni")],
            "minnum" | "maxnum" | "minimumnum" | "maximumnum" => vec![name[..3].into()],
            "minimum" | "maximum" if float.width() <= 32 => vec![format!("{}.NaN", &name[..3])],
            _ => Vec::new(),
        };
        if opcodes.is_empty() {
            return unknown();
        }
        let opcodes: Vec<&str> = opcodes.iter().map(String::as_str).collect();
        self.floatwise(args, |this, x| {
            let forms = this.forms(&opcodes, float, x)?;
            let result = this.one_of(forms);
            this.note_regroupings(result);
            Ok(result)
        })
    }

    /// `min` and `max` are associative. From sm_100 on they take three operands, in whatever order.
    fn note_regroupings(&mut self, result: Term) {
        let (t, node) = (self.t, self.t.node(result));
        let (Some(Name::Ptx(name)), &[a, b]) = (t.name(result), node.operands()) else { return };
        if self.world.is_described() || !["min.", "max."].iter().any(|it| name.starts_with(it)) {
            return;
        }
        let of = |x, y| ptx_operation(t, name.clone(), node.width, &[x, y]);
        for (alone, pair) in [(a, t.node(b)), (b, t.node(a))] {
            if let (true, &[x, y]) = (pair.operator == node.operator, pair.operands()) {
                self.trace.synonyms.extend([(of(of(alone, x), y), result), (of(of(alone, y), x), result)]);
            }
        }
    }
}
