//! Why a module has no PTX.

use veriptx_ir::Symbol;

use super::{Arch, Version};

/// Something in the module that cannot be written as PTX, and where it is.
#[derive(Debug, thiserror::Error)]
#[error("{place}{problem}", place = .symbol.as_ref().map(|name| format!("in `@{name}`: ")).unwrap_or_default())]
pub struct Error {
    symbol: Option<Symbol>,
    line: u32,
    problem: Problem,
}

impl Error {
    /// The line of the input, where one is to blame.
    pub fn line(&self) -> Option<u32> {
        (self.line != 0).then_some(self.line)
    }

    /// Whether there is PTX, which is withheld for want of a proof. The report has the verdicts.
    pub fn is_unproved(&self) -> bool {
        matches!(self.problem, Problem::Unproved { .. })
    }
}

#[derive(Debug, thiserror::Error)]
pub(super) enum Problem {
    #[error(
        "PTX needs IR for `nvptx64`, and this is for `{0}`: compile the device code, as with `clang --cuda-device-only`"
    )]
    Target(String),
    #[error("no PTX is known for the intrinsic `{0}`")]
    Intrinsic(Symbol),
    #[error(
        "a name in PTX has only letters, digits, `_` and `$`, and is no keyword: rename {0:?}, or make it `internal`"
    )]
    Name(Symbol),
    #[error("{0} cannot be written as PTX")]
    Unsupported(String),
    #[error("the verdict on its PTX is `{verdict}`: {reason}")]
    Unproved { verdict: veriptx_verify::Verdict, reason: String },
    #[error("{feature} needs {needed}, and the target is {arch}")]
    OtherArch { feature: String, needed: String, arch: Arch },
    #[error("{feature} needs PTX {needed}, and the newest that is allowed is {most}")]
    NewerPtx { feature: String, needed: Version, most: Version },
}

pub(super) type Result<T, E = Problem> = std::result::Result<T, E>;

pub(super) fn unsupported<T>(construct: impl Into<String>) -> Result<T> {
    Err(Problem::Unsupported(construct.into()))
}

impl Problem {
    /// Blames a line of the function or variable `symbol`.
    pub fn at(self, symbol: &Symbol, line: u32) -> Error {
        Error { symbol: Some(symbol.clone()), line, problem: self }
    }

    pub fn in_module(self) -> Error {
        Error { symbol: None, line: 0, problem: self }
    }
}
