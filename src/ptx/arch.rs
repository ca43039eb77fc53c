//! The GPU architectures that PTX can be written for.

use std::{fmt, str::FromStr};

use super::code::List;
use super::error::{Problem, Result};

/// A compute capability, such as `sm_80`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Arch {
    number: u32,
    /// `a` for a target with features that later ones need not have.
    suffix: &'static str,
}

#[derive(Debug, thiserror::Error)]
#[error("unknown architecture `{0}`: expected one of {known}", known = List(&Arch::ALL))]
pub struct UnknownArch(String);

impl Arch {
    const ALL: [Self; 9] = [
        Self::sm(70),
        Self::sm(72),
        Self::sm(75),
        Self::sm(80),
        Self::sm(86),
        Self::sm(87),
        Self::sm(89),
        Self::sm(90),
        Self { number: 90, suffix: "a" },
    ];

    const fn sm(number: u32) -> Self {
        Self { number, suffix: "" }
    }

    /// The 80 of `sm_80`.
    pub fn number(self) -> u32 {
        self.number
    }

    /// Whether this has the features of `sm_{number}`.
    pub(super) fn has(self, number: u32) -> bool {
        self.number >= number
    }

    pub(super) fn require(self, number: u32, feature: impl fmt::Display) -> Result<()> {
        if self.has(number) {
            return Ok(());
        }
        Err(Problem::NewerArch { feature: feature.to_string(), needed: number, arch: self })
    }

    /// The PTX version, times ten, that has the instructions which we select for this target.
    pub(super) fn ptx_version(self) -> u32 {
        if self.has(89) { 81 } else { 78 }
    }
}

impl Default for Arch {
    fn default() -> Self {
        Self::sm(80)
    }
}

impl fmt::Display for Arch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "sm_{}{}", self.number, self.suffix)
    }
}

impl FromStr for Arch {
    type Err = UnknownArch;

    fn from_str(text: &str) -> Result<Self, UnknownArch> {
        Self::ALL.into_iter().find(|arch| arch.to_string() == text).ok_or_else(|| UnknownArch(text.into()))
    }
}
