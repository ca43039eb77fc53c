//! The exact operations on floats, and on vectors of them.

use crate::program::{Program, compute};
use crate::types::{BFLOAT, DOUBLE, FLOATS, HALF, SINGLE, Type};

const PREDICATES: [&str; 16] = [
    "false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt", "uge", "ult", "ule",
    "une", "true",
];

pub fn step(p: &mut Program, ty: Type) {
    let flag = ty.with_int(1);
    match p.rng.u8(..13) {
        0..=2 => {
            let (op, a, b) =
                (p.pick(&["fadd", "fsub", "fmul", "fdiv", "frem"]), p.operand(ty), p.operand(ty));
            p.test(ty, format!("{op} {ty} {a}, {b}"));
        }
        3 => {
            let (predicate, a, b) = (p.pick(&PREDICATES), p.operand(ty), p.operand(ty));
            let negated = compute!(p, "fneg {ty} {a}");
            p.test(flag, format!("fcmp {predicate} {ty} {negated}, {b}"));
        }
        4 => {
            let (to, a) = (p.pick(&FLOATS), p.operand(ty));
            // Few hosts have the routine that this would need.
            let to = ty.with(if (ty.scalar(), to) == (DOUBLE, BFLOAT) { HALF } else { to });
            p.test(to, format!("{} {ty} {a} to {to}", cast(ty, to)));
        }
        5 => {
            // LLVM rounds twice on the way to a short float, unless the integer fits in a float.
            let from = ty.with(if ty.width == 16 { Type::int(p.rng.u32(1..=24)) } else { p.integer_type() });
            let (op, a) = (p.pick(&["sitofp", "uitofp"]), p.operand(from));
            p.test(ty, format!("{op} {from} {a} to {ty}"));
        }
        6 | 7 => to_integer(p, ty),
        8 => {
            let mask = format!(", i32 {}", p.rng.u32(..1024));
            let call = p.intrinsic(flag, "is.fpclass", &[ty], &mask);
            p.test(flag, call);
        }
        9 => {
            // Which zero `minnum` gives is the target's choice, and the sum forgets it.
            let name = p.pick(&["minnum", "maxnum"]);
            let call = p.intrinsic(ty, name, &[ty, ty], "");
            let chosen = p.compute(&call);
            p.test(ty, format!("fadd {ty} {chosen}, {}", ty.splat("0.0")));
        }
        _ => {
            let (name, arity) = match p.rng.u8(..6) {
                // LLVM rounds a short `fma` twice, too.
                0 | 1 if ty.width > 16 => ("fma", 3),
                2 => (p.pick(&["copysign", "minimum", "maximum", "minimumnum", "maximumnum"]), 2),
                3 => (p.pick(&["sqrt", "fabs"]), 1),
                _ => (p.pick(&["floor", "ceil", "trunc", "rint", "nearbyint", "round", "roundeven"]), 1),
            };
            let call = p.intrinsic(ty, name, &vec![ty; arity], "");
            p.test(ty, call);
        }
    }
}

/// The conversions that PTX is not emitted for.
pub fn wide_conversion(p: &mut Program, wide: Type) {
    let (ty, narrow) = (p.pick(&[SINGLE, DOUBLE]), Type::int(p.rng.u32(65..=128)));
    let (sign, extend) = p.pick(&[("s", "sext"), ("u", "zext")]);
    let call = p.intrinsic(narrow, &format!("fpto{sign}i.sat"), &[ty], "");
    p.test(narrow, call);
    let integer = p.operand(narrow);
    let extended = compute!(p, "{extend} {narrow} {integer} to {wide}");
    p.test(ty, format!("{sign}itofp {wide} {extended} to {ty}"));
}

fn to_integer(p: &mut Program, ty: Type) {
    let (to, op, a) = (ty.with(p.integer_type()), p.pick(&["fptosi", "fptoui"]), p.operand(ty));
    if to.width <= 64 && p.rng.bool() {
        return p.test(to, format!("call {to} @llvm.{op}.sat({ty} {a})"));
    }
    // Out of range, the conversion is poison, which the `select` passes over.
    let magnitude = compute!(p, "call {ty} @llvm.fabs({ty} {a})");
    let (source, bits) = if op == "fptoui" { (&magnitude, to.width) } else { (&a, to.width - 1) };
    let converted = compute!(p, "{op} {ty} {source} to {to}");
    let double = ty.with(DOUBLE);
    let magnitude = compute!(p, "{} {ty} {magnitude} to {double}", cast(ty, double));
    let limit = double.splat(format!("{:#x}", u64::from(1023 + bits) << 52));
    let fits = compute!(p, "fcmp olt {double} {magnitude}, {limit}");
    p.test(to, format!("select {} {fits}, {to} {converted}, {to} zeroinitializer", ty.with_int(1)));
}

fn cast(from: Type, to: Type) -> &'static str {
    match to.width.cmp(&from.width) {
        std::cmp::Ordering::Less => "fptrunc",
        std::cmp::Ordering::Equal => "bitcast",
        std::cmp::Ordering::Greater => "fpext",
    }
}
