//! Operations of the IR on registers, as methods of [`Code`](super::code::Code). Nothing here sees a function.
//!
//! A value is a list of [`Lanes`], one operand for each scalar in it. An integer narrower than its register
//! lies in the low bits, and **the bits above it are arbitrary**: an operation that depends on them extends
//! its operands first, unless they are known to be extended already.

mod address;
mod atomic;
mod bit_string;
mod bulk;
mod convert;
mod division;
mod float;
mod integer;
mod integer_intrinsics;
mod memory;
mod packed;
mod registers;
mod wide;

use smallvec::SmallVec;
use veriptx_ir::{AddrSpace, DataLayout, FloatKind, Type};

pub use self::address::{Address, Space};
pub use self::atomic::Atomic;
pub use self::bulk::Transfer;
pub use self::float::Float;
pub use self::memory::Manner;
use super::code::{Class, Operand};
use super::error::{Result, unsupported};

pub type Lanes = SmallVec<[Operand; 1]>;

/// Far more than a thread has registers for. It keeps the cost of one instruction bounded.
const MAX_LANES: u64 = 4096;

/// How a scalar or a vector lies in registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    pub lanes: u32,
    /// Of each lane, in bits.
    pub width: u32,
    pub class: Class,
}

impl Shape {
    /// `ty` has passed [`check_type`], and is no aggregate.
    pub fn of(layout: &DataLayout, ty: &Type) -> Self {
        let width = layout.scalar_width(ty);
        let class = if ty.float_kind().is_some() { Class::fitting(width) } else { Class::of_int(width) };
        Self { lanes: ty.lane_count() as u32, width, class }
    }

    pub fn int(width: u32) -> Self {
        Self { lanes: 1, width, class: Class::of_int(width) }
    }

    pub fn bits(self) -> u32 {
        self.lanes * self.width
    }
}

/// Checks that registers can hold a value of type `ty`.
pub fn check_type(ty: &Type) -> Result<()> {
    if ty.lane_count() > MAX_LANES {
        return unsupported(format!("a value of more than {MAX_LANES} scalars"));
    }
    match ty {
        Type::Int(width @ 129..) => unsupported(format!("`i{width}`, which is wider than 128 bits,")),
        Type::Float(kind @ (FloatKind::X86Extended | FloatKind::Quad | FloatKind::PpcDoubleDouble)) => {
            unsupported(format!("a value of type `{kind}`"))
        }
        // Tensor memory has addresses, which only `tcgen05` can use.
        Type::Ptr(AddrSpace(6)) => Ok(()),
        Type::Ptr(space) => Space::of(*space).map(drop),
        Type::Vector(sequence) | Type::Array(sequence) => check_type(&sequence.element),
        Type::Struct(record) => record.fields.iter().try_for_each(check_type),
        _ => Ok(()),
    }
}
