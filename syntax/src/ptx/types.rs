//! PTX's types and state spaces.

use veriptx_ir::{AddrSpace, FloatKind, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Predicate,
    Untyped,
    Unsigned,
    Signed,
    Float(FloatKind),
    /// A float format that LLVM has no type for.
    Exotic,
}

/// A type that fits one register. A packed one, such as `f16x2`, has several lanes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scalar {
    pub class: Class,
    /// Of all lanes together, in bits.
    pub width: u32,
    pub lanes: u32,
}

impl Scalar {
    pub const PRED: Self = Self::new(Class::Predicate, 1);
    pub const U32: Self = Self::new(Class::Unsigned, 32);
    pub const F32: Self = Self::new(Class::Float(FloatKind::Single), 32);

    pub const fn new(class: Class, width: u32) -> Self {
        Self { class, width, lanes: 1 }
    }

    pub const fn bits(width: u32) -> Self {
        Self::new(if width == 1 { Class::Predicate } else { Class::Untyped }, width)
    }

    /// From its spelling, without the dot.
    pub fn named(name: &str) -> Option<Self> {
        let (lane, lanes) = [("x2", 2), ("x4", 4)]
            .into_iter()
            .find_map(|(suffix, lanes)| Some((name.strip_suffix(suffix)?, lanes)))
            .unwrap_or((name, 1));
        let (class, width) = match (lane, lanes) {
            ("pred", 1) => (Class::Predicate, 1),
            ("b8" | "b16" | "b32" | "b64" | "b128", 1) => (Class::Untyped, lane[1..].parse().ok()?),
            ("u8" | "u32" | "u64", 1) | ("u16", ..=2) => (Class::Unsigned, lane[1..].parse().ok()?),
            ("s8" | "s32" | "s64", 1) | ("s16", ..=2) => (Class::Signed, lane[1..].parse().ok()?),
            ("f16", ..=2) => (Class::Float(FloatKind::Half), 16),
            ("bf16", ..=2) => (Class::Float(FloatKind::BFloat), 16),
            ("f32", ..=2) => (Class::Float(FloatKind::Single), 32),
            ("f64", 1) => (Class::Float(FloatKind::Double), 64),
            ("tf32", 1) => (Class::Exotic, 32),
            ("e4m3" | "e5m2" | "e2m3" | "e3m2" | "ue8m0", 2..) => (Class::Exotic, 8),
            ("e2m1", 2..) => (Class::Exotic, 4),
            _ => return None,
        };
        Some(Self { class, width: width * lanes, lanes })
    }

    pub fn lane(self) -> Self {
        Self::new(self.class, self.width / self.lanes)
    }

    pub fn is_signed(self) -> bool {
        self.class == Class::Signed
    }

    pub fn is_integer(self) -> bool {
        matches!(self.class, Class::Unsigned | Class::Signed)
    }

    pub fn is_float(self) -> bool {
        matches!(self.class, Class::Float(_) | Class::Exotic)
    }

    pub fn bytes(self) -> u64 {
        self.width.div_ceil(8).into()
    }

    /// The nearest type of LLVM's.
    pub fn to_type(self) -> Type {
        match (self.class, self.lanes) {
            (Class::Float(kind), 1) => Type::Float(kind),
            (Class::Float(kind), lanes) => Type::vector(lanes.into(), Type::Float(kind)),
            _ => Type::Int(self.width),
        }
    }
}

/// The state space that a modifier or directive names, without its dot.
pub fn state_space(name: &str) -> Option<AddrSpace> {
    Some(match name {
        "global" => AddrSpace::GLOBAL,
        "shared" | "shared::cta" => AddrSpace::SHARED,
        "shared::cluster" => AddrSpace::CLUSTER_SHARED,
        "const" => AddrSpace::CONSTANT,
        "local" => AddrSpace::LOCAL,
        "param" | "param::entry" | "param::func" => AddrSpace::PARAM,
        _ => return None,
    })
}

/// The number of lanes that `v2`, `v4` or `v8` gives.
pub fn vector_len(name: &str) -> Option<u32> {
    match name {
        "v2" => Some(2),
        "v4" => Some(4),
        "v8" => Some(8),
        _ => None,
    }
}
