//! The GPU architectures that PTX can be written for, and the versions of PTX.

use std::{fmt, str::FromStr};

use veriptx_ir::Module;

/// A compute capability, such as `sm_80` or `sm_100a`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Arch {
    number: u32,
    reach: Reach,
}

/// Which GPUs the code must run on. The fewer they are, the more instructions it may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Reach {
    /// This one and all later ones.
    Onward,
    /// `f`: this one and the later ones of its family.
    Family,
    /// `a`: this one alone.
    Exact,
}

/// Each architecture, with the PTX version that brought it.
#[rustfmt::skip]
const KNOWN: [(u32, u32); 22] = [
    (50, 40), (52, 41), (53, 42), (60, 50), (61, 50), (62, 50), (70, 60), (72, 61), (75, 63), (80, 70), (86, 71),
    (87, 74), (88, 90), (89, 78), (90, 78), (100, 86), (101, 86), (103, 88), (107, 94), (110, 90), (120, 87), (121, 88),
];

#[derive(Debug, thiserror::Error)]
#[error(
    "unknown architecture `{0}`: expected one of {known}, with `a` from sm_90 on, or `f` from sm_100 on",
    known = KNOWN.map(|it| format!("sm_{}", it.0)).join(", ")
)]
pub struct UnknownArch(String);

impl Arch {
    /// The newest `"target-cpu"` among the functions that `module` defines. One that no ptxas of today takes, such as
    /// `sm_35` or `generic`, says nothing.
    pub fn of(module: &Module) -> Result<Option<Self>, UnknownArch> {
        let stated = module.functions.values().filter(|it| it.is_definition());
        let stated = stated.filter_map(|it| it.attributes.function.text("target-cpu"));
        let is_current = |name: &&str| split(name).is_some_and(|(number, _)| number >= KNOWN[0].0);
        let all = stated.filter(is_current).map(str::parse).collect::<Result<Vec<Self>, _>>()?;
        Ok(all.into_iter().max_by_key(|arch| (arch.number, arch.reach)))
    }

    /// The 80 of `sm_80`.
    pub fn number(self) -> u32 {
        self.number
    }

    /// Whether this has the features of `sm_{number}`.
    pub(super) fn has(self, number: u32) -> bool {
        self.number >= number
    }

    /// Whether this may use all that `other` may.
    pub(super) fn includes(self, other: Self) -> bool {
        // sm_110 is the later name of sm_101, which is not of the family of sm_100.
        let family = |arch: Self| if arch.number == 101 { 11 } else { arch.number / 10 };
        match other.reach {
            Reach::Onward => self.has(other.number),
            Reach::Family => {
                self.reach >= Reach::Family && family(self) == family(other) && self.has(other.number)
            }
            Reach::Exact => self == other,
        }
    }

    /// The oldest version of PTX that can name it.
    pub(super) fn version(self) -> Version {
        let own = KNOWN.iter().find(|it| it.0 == self.number).map_or(0, |it| it.1);
        Version(own.max(match self.reach {
            Reach::Onward => 0,
            Reach::Family => 88,
            Reach::Exact => 80,
        }))
    }
}

fn split(name: &str) -> Option<(u32, &str)> {
    let rest = name.strip_prefix("sm_")?;
    let (digits, suffix) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len()));
    Some((digits.parse().ok()?, suffix))
}

impl Default for Arch {
    fn default() -> Self {
        Self { number: 80, reach: Reach::Onward }
    }
}

impl fmt::Display for Arch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "sm_{}{}", self.number, ["", "f", "a"][self.reach as usize])
    }
}

impl FromStr for Arch {
    type Err = UnknownArch;

    fn from_str(text: &str) -> Result<Self, UnknownArch> {
        match split(text).filter(|(number, _)| KNOWN.iter().any(|it| it.0 == *number)) {
            Some((number, "")) => Ok(Self { number, reach: Reach::Onward }),
            Some((number @ 100.., "f")) => Ok(Self { number, reach: Reach::Family }),
            Some((number @ 90.., "a")) => Ok(Self { number, reach: Reach::Exact }),
            _ => Err(UnknownArch(text.into())),
        }
    }
}

/// A version of the PTX language, such as 8.7.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version(pub(super) u32);

#[derive(Debug, thiserror::Error)]
#[error("`{0}` is no version of PTX: expected one such as 8.7")]
pub struct UnknownVersion(String);

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.0 / 10, self.0 % 10)
    }
}

/// From `8.7`, or from `87` as LLVM and Triton write it.
impl FromStr for Version {
    type Err = UnknownVersion;

    fn from_str(text: &str) -> Result<Self, UnknownVersion> {
        let digits = match text.split_once('.') {
            Some((major, minor)) if minor.len() == 1 => [major, minor].concat(),
            _ => text.into(),
        };
        let number = digits.parse().ok().filter(|number| (10..200).contains(number));
        number.map(Self).ok_or_else(|| UnknownVersion(text.into()))
    }
}
