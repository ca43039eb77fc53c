//! Operations on vectors.

use crate::program::{Program, compute};
use crate::types::Type;
use crate::{floats, integers};

pub fn step(p: &mut Program) {
    let (element, lanes) = (p.scalar_type(), p.pick(&[1, 2, 2, 3, 4]));
    let ty = element.vector(lanes);
    match p.rng.u8(..9) {
        0 => {
            let (vector, index) = (p.operand(ty), p.index(lanes));
            p.test(element, format!("extractelement {ty} {vector}, i32 {index}"));
        }
        1 => {
            let (vector, new, index) = (p.operand(ty), p.operand(element), p.index(lanes));
            p.test(ty, format!("insertelement {ty} {vector}, {element} {new}, i32 {index}"));
        }
        2 => {
            let (a, b, len) = (p.operand(ty), p.operand(ty), p.rng.u32(1..=5));
            let mask: Vec<_> = (0..len).map(|_| format!("i32 {}", p.rng.u32(..2 * lanes))).collect();
            let mask = format!("<{len} x i32> <{}>", mask.join(", "));
            p.test(element.vector(len), format!("shufflevector {ty} {a}, {ty} {b}, {mask}"));
        }
        3 => bitcast(p),
        4 => reduction(p, ty),
        _ if ty.float.is_some() => floats::step(p, ty),
        _ => integers::step(p, ty),
    }
}

fn bitcast(p: &mut Program) {
    let bits = p.pick(&[8, 12, 16, 24, 32, 64, 96, 128]);
    let [from, to] = [(); 2].map(|()| {
        loop {
            let element = p.scalar_type();
            match bits / element.width {
                lanes if lanes * element.width != bits || lanes > 16 => {}
                1 if p.rng.bool() => break element,
                lanes => break element.vector(lanes),
            }
        }
    });
    let value = p.operand(from);
    p.test(to, format!("bitcast {from} {value} to {to}"));
}

fn reduction(p: &mut Program, ty: Type) {
    let element = ty.scalar();
    let name = match ty.float {
        Some(_) => p.pick(&["fadd", "fmul", "fmin", "fmax"]),
        None => p.pick(&["add", "mul", "and", "or", "xor", "smin", "smax", "umin", "umax"]),
    };
    let operands = if matches!(name, "fadd" | "fmul") { &[element, ty][..] } else { &[ty] };
    let mut call = p.intrinsic(element, &format!("vector.reduce.{name}"), operands, "");
    if matches!(name, "fmin" | "fmax") {
        // As for `minnum`, the sign of a zero is open.
        call = format!("fadd {element} {}, 0.0", compute!(p, "{call}"));
    }
    p.test(element, call);
}
