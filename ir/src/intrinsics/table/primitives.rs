//! The primitives of the PTX reader, each family by its opcode.

use super::row;
use crate::intrinsics::Intrinsic;
use crate::intrinsics::Kind::*;

macro_rules! families {
    ($kind:ident: $($opcode:literal)*) => { &[$(row(concat!("ptx.", $opcode, ".*"), "", $kind)),*] };
}

pub(super) const ROWS: &[&[Intrinsic]] = &[
    families!(Pure: "add" "sub" "mul" "fma" "mad" "div" "rcp" "sqrt" "rsqrt" "sin" "cos" "lg2" "ex2" "tanh"),
    families!(Pure: "abs" "neg" "min" "max" "copysign" "testp" "cvt" "isspacep" "getctarank" "fns"),
    families!(Volatile: "sreg" "mapa"),
    families!(Collective: "shfl" "vote" "match" "redux" "activemask" "elect" "mma" "wmma.mma" "movmatrix"),
    families!(CollectiveLoad: "ldmatrix" "wmma.load"),
    families!(CollectiveStore: "stmatrix" "wmma.store"),
    // Barriers, asynchronous copies, and all else.
    &[row("ptx.*", "", Synchronise)],
];
