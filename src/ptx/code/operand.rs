//! Registers and immediates.

use std::fmt;

/// The size of a register. Registers have no type: each instruction says how it reads them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Class {
    Pred,
    B16,
    B32,
    B64,
    B128,
}

impl Class {
    pub const ALL: [Self; 5] = [Self::Pred, Self::B16, Self::B32, Self::B64, Self::B128];

    /// The smallest register with room for `width` bits.
    pub fn fitting(width: u32) -> Self {
        Self::ALL.into_iter().find(|class| class.bits() >= width).unwrap_or(Self::B128)
    }

    /// Where an integer lives. The hardware has no narrow arithmetic, so a 16-bit register would only add
    /// conversions.
    pub fn of_int(width: u32) -> Self {
        if width == 1 { Self::Pred } else { Self::fitting(width.max(32)) }
    }

    pub fn bits(self) -> u32 {
        match self {
            Self::Pred => 1,
            Self::B16 => 16,
            Self::B32 => 32,
            Self::B64 => 64,
            Self::B128 => 128,
        }
    }

    pub(super) fn prefix(self) -> &'static str {
        match self {
            Self::Pred => "%p",
            Self::B16 => "%rs",
            Self::B32 => "%r",
            Self::B64 => "%rd",
            Self::B128 => "%rq",
        }
    }
}

/// The type suffix of an instruction that only moves bits.
impl fmt::Display for Class {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Pred => f.write_str("pred"),
            _ => write!(f, "b{}", self.bits()),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    Register(Class, u32),
    /// Bits, of which none is set beyond the class. There is no 128-bit immediate.
    Immediate(Class, u64),
    /// An immediate as floating-point instructions want it spelled.
    Float(Class, u64),
}

impl Operand {
    pub const FALSE: Self = Self::Immediate(Class::Pred, 0);
    pub const TRUE: Self = Self::Immediate(Class::Pred, 1);

    pub fn immediate(class: Class, bits: u64) -> Self {
        Self::Immediate(class, bits & low_mask(class.bits()))
    }

    pub fn truth(value: bool) -> Self {
        Self::Immediate(Class::Pred, value.into())
    }

    pub fn u32(value: u32) -> Self {
        Self::Immediate(Class::B32, value.into())
    }

    pub fn u64(value: u64) -> Self {
        Self::Immediate(Class::B64, value)
    }

    pub fn class(self) -> Class {
        let (Self::Register(class, _) | Self::Immediate(class, _) | Self::Float(class, _)) = self;
        class
    }

    pub fn bits(self) -> u32 {
        self.class().bits()
    }

    pub fn known(self) -> Option<u64> {
        match self {
            Self::Register(..) => None,
            Self::Immediate(_, bits) | Self::Float(_, bits) => Some(bits),
        }
    }
}

impl fmt::Display for Operand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Register(class, number) => write!(f, "{}{number}", class.prefix()),
            Self::Immediate(Class::B32, bits) => (bits as i32).fmt(f),
            Self::Immediate(_, bits) => (bits as i64).fmt(f),
            Self::Float(Class::B32, bits) => write!(f, "0f{bits:08X}"),
            Self::Float(_, bits) => write!(f, "0d{bits:016X}"),
        }
    }
}

/// The lowest `count` bits set, or all of them.
pub fn low_mask(count: u32) -> u64 {
    !u64::MAX.unbounded_shl(count)
}

/// Prints items with commas between them.
pub struct List<'a, T>(pub &'a [T]);

impl<T: fmt::Display> fmt::Display for List<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, item) in self.0.iter().enumerate() {
            write!(f, "{}{item}", if index == 0 { "" } else { ", " })?;
        }
        Ok(())
    }
}
