//! Making and combining [`Scalar`]s. A mode wraps an operation only where it is on, so that it costs the
//! plain operation nothing.

use smallvec::SmallVec;

use super::Scalar;
use super::ieee::Format;
use crate::cell::low_bits;
use crate::register::tabulate;

/// The arithmetic of one lane, with a loop over a warp's that is compiled for it.
pub trait Function: Fn(&[u64]) -> Option<u64> + Send + Sync {
    /// Gives the lanes whose result is poison.
    fn in_lanes(&self, args: &[&[u64]], lanes: u32, results: &mut [u64]) -> u32;
}

impl<F: Fn(&[u64]) -> Option<u64> + Send + Sync> Function for F {
    fn in_lanes(&self, args: &[&[u64]], lanes: u32, results: &mut [u64]) -> u32 {
        match *args {
            [a] => tabulate(lanes, results, |lane| self(&[a[lane]])),
            [a, b] => tabulate(lanes, results, |lane| self(&[a[lane], b[lane]])),
            [a, b, c] => tabulate(lanes, results, |lane| self(&[a[lane], b[lane], c[lane]])),
            _ => tabulate(lanes, results, |lane| self(&Vec::from_iter(args.iter().map(|it| it[lane])))),
        }
    }
}

pub fn unary(f: impl Fn(u64) -> u64 + Send + Sync + 'static) -> Scalar {
    Box::new(move |args| args.first().map(|&a| f(a)))
}

pub fn binary(f: impl Fn(u64, u64) -> u64 + Send + Sync + 'static) -> Scalar {
    Box::new(move |args| args.first_chunk().map(|&[a, b]| f(a, b)))
}

pub fn ternary(f: impl Fn(u64, u64, u64) -> u64 + Send + Sync + 'static) -> Scalar {
    Box::new(move |args| args.first_chunk().map(|&[a, b, c]| f(a, b, c)))
}

/// `operation` of what `f` makes of each argument.
pub fn before(operation: Scalar, f: impl Fn(u64) -> u64 + Send + Sync + 'static) -> Scalar {
    Box::new(move |args| operation(&args.iter().map(|&arg| f(arg)).collect::<SmallVec<[u64; 3]>>()))
}

/// `f` of the result of `operation`.
pub fn after(operation: Scalar, f: impl Fn(u64) -> u64 + Send + Sync + 'static) -> Scalar {
    Box::new(move |args| operation(args).map(&f))
}

/// `operation`, with subnormals flushed to zero on each side whose format is given.
pub fn flushing(mut operation: Scalar, operands: Option<Format>, result: Option<Format>) -> Scalar {
    if let Some(format) = operands {
        operation = before(operation, move |bits| format.flush(bits));
    }
    if let Some(format) = result {
        operation = after(operation, move |bits| format.flush(bits));
    }
    operation
}

/// `operation` on each half of its arguments. A half has `from` bits, and a half of the result has `to`.
pub fn paired(operation: Scalar, from: u32, to: u32) -> Scalar {
    Box::new(move |args| {
        let half = |shift: u32| {
            operation(&args.iter().map(|arg| arg >> shift & low_bits(from)).collect::<SmallVec<[u64; 3]>>())
        };
        Some(half(from)? << to | half(0)?)
    })
}
