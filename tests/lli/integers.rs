//! Operations on integers, and on vectors of them.

use crate::program::{Program, compute};
use crate::types::Type;

pub fn step(p: &mut Program, ty: Type) {
    let flag = ty.with_int(1);
    match p.rng.u8(..14) {
        0 | 1 => {
            let (op, a, b) =
                (p.pick(&["add", "sub", "mul", "and", "or", "xor"]), p.operand(ty), p.operand(ty));
            p.test(ty, format!("{op} {ty} {a}, {b}"));
        }
        2 | 3 => division(p, ty),
        4 | 5 => {
            // Too long a shift is poison, which the `select` passes over.
            let (op, a, any) = (p.pick(&["shl", "lshr", "ashr"]), p.operand(ty), p.operand(ty));
            let amount = compute!(p, "and {ty} {any}, {}", ty.splat(ty.width.next_power_of_two() - 1));
            let fits = compute!(p, "icmp ule {ty} {amount}, {}", ty.splat(ty.width - 1));
            let shifted = compute!(p, "{op} {ty} {a}, {amount}");
            p.test(ty, format!("select {flag} {fits}, {ty} {shifted}, {ty} {a}"));
        }
        6 => {
            let predicate = p.pick(&["eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"]);
            let (a, b) = (p.operand(ty), p.operand(ty));
            p.test(flag, format!("icmp {predicate} {ty} {a}, {b}"));
        }
        7 => {
            let (to, a) = (ty.with(p.integer_type()), p.operand(ty));
            let op = match to.width.cmp(&ty.width) {
                std::cmp::Ordering::Less => "trunc",
                std::cmp::Ordering::Equal => "bitcast",
                std::cmp::Ordering::Greater => p.pick(&["zext", "sext"]),
            };
            p.test(to, format!("{op} {ty} {a} to {to}"));
        }
        8 => {
            let (condition, a, b) = (p.operand(flag), p.operand(ty), p.operand(ty));
            let frozen = compute!(p, "freeze {ty} {a}");
            p.test(ty, format!("select {flag} {condition}, {ty} {frozen}, {ty} {b}"));
        }
        9 => overflow(p, ty),
        _ => intrinsic(p, ty),
    }
}

fn division(p: &mut Program, ty: Type) {
    let (op, a, flag) = (p.pick(&["udiv", "sdiv", "urem", "srem"]), p.operand(ty), ty.with_int(1));
    if ty.width < 3 {
        return p.test(ty, format!("udiv {ty} {a}, {}", ty.splat(1)));
    }
    let divisor = if p.rng.u8(..3) == 0 {
        let size = p.rng.u32(2..ty.width.min(64));
        ty.splat(p.rng.i128(2..1 << size) * p.pick(&[1, -1]))
    } else {
        // Neither 0 nor -1.
        let any = p.operand(ty);
        let next = compute!(p, "add {ty} {any}, {}", ty.splat(1));
        let is_safe = compute!(p, "icmp ugt {ty} {next}, {}", ty.splat(1));
        compute!(p, "select {flag} {is_safe}, {ty} {any}, {ty} {}", ty.splat(3))
    };
    p.test(ty, format!("{op} {ty} {a}, {divisor}"));
}

/// The intrinsics that report overflow, and the flags that are poison just when they do.
fn overflow(p: &mut Program, ty: Type) {
    let (sign, op, flag) = (p.pick(&["s", "u"]), p.pick(&["add", "sub", "mul"]), ty.with_int(1));
    let (a, b, pair) = (p.operand(ty), p.operand(ty), format!("{{ {ty}, {flag} }}"));
    let both = compute!(p, "call {pair} @llvm.{sign}{op}.with.overflow({ty} {a}, {ty} {b})");
    let wrapped = compute!(p, "extractvalue {pair} {both}, 0");
    let overflows = compute!(p, "extractvalue {pair} {both}, 1");
    let promised = compute!(p, "{op} n{sign}w {ty} {a}, {b}");
    p.test(ty, format!("select {flag} {overflows}, {ty} {wrapped}, {ty} {promised}"));
    p.observe(flag, overflows, "an overflow bit");
}

fn intrinsic(p: &mut Program, ty: Type) {
    let (name, arity, rest) = match p.rng.u8(..8) {
        0 | 1 => (p.pick(&["abs", "ctlz", "cttz"]), 1, ", i1 false"),
        2 if ty.width.is_multiple_of(16) => ("bswap", 1, ""),
        2 | 3 => (p.pick(&["ctpop", "bitreverse"]), 1, ""),
        // LLVM cannot compile the remainder that a wide funnel shift would need.
        4 if ty.width <= 128 || ty.width.is_power_of_two() => (p.pick(&["fshl", "fshr"]), 3, ""),
        5 => (p.pick(&["uadd.sat", "sadd.sat", "usub.sat", "ssub.sat"]), 2, ""),
        6 => (p.pick(&["smin", "smax", "umin", "umax"]), 2, ""),
        _ => (p.pick(&["scmp", "ucmp"]), 2, ""),
    };
    let result = if name.ends_with("cmp") { ty.with_int(p.pick(&[2, 8, 32])) } else { ty };
    let call = p.intrinsic(result, name, &vec![ty; arity], rest);
    p.test(result, call);
}
