//! The passes of each level of optimization.

use std::fmt;
use std::str::FromStr;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Level {
    O0,
    O1,
    #[default]
    O2,
    O3,
    /// `O2` without what grows code.
    Os,
    /// The same, and no loop is rotated.
    Oz,
}

/// Each line runs from the level before it on.
const PIPELINE: &[(u8, &str)] = &[
    // Front ends write allocas and calls.
    (1, "sroa,simplifycfg"),
    (0, "always-inline"),
    (1, "sroa,early-cse,simplifycfg"),
    // What `__restrict__` says of a callee's loops has to be used before inlining loses it.
    (2, "jump-threading,loop-rotate,loop-simplify,licm"),
    (2, "tailcallelim,inline,globaldce,sroa,globalopt,deadargelim,function-attrs"),
    // One choice between pointers may feed the next.
    (2, "sccp,early-cse,simplifycfg,jump-threading,early-cse,jump-threading,sroa"),
    // Numba's iterators select by the condition that they then branch on.
    (2, "sink,early-propagation"),
    (1, "simplify,simplifycfg"),
    (2, "loop-rotate"),
    (3, "loop-unroll,sccp,simplifycfg,sroa,sccp,simplifycfg,loop-unroll,sroa"),
    (2, "gvn,gvn-hoist,sccp,simplify-floats,memcpyopt"),
    (2, "switch-to-select"),
    (1, "simplify,correlated-propagation,simplifycfg"),
    // Addresses.
    (2, "separate-const-offset-from-gep"),
    (1, "infer-address-spaces,early-cse"),
    (2, "loop-simplify,licm"),
    (3, "loop-versioning-licm"),
    (2, "loop-reduce"),
    (2, "gvn,dse,mldst-motion,sroa,simplifycfg,bdce,simplify"),
    (2, "div-rem-pairs"),
    (1, "dce"),
    (2, "adce,sroa,simplifycfg,sink,mergefunc,globaldce"),
    (3, "load-store-vectorizer"),
    (2, "bypass-slow-division"),
];

impl Level {
    const ALL: [Self; 6] = [Self::O0, Self::O1, Self::O2, Self::O3, Self::Os, Self::Oz];

    pub fn passes(self) -> impl Iterator<Item = &'static str> {
        let is_for_size = matches!(self, Self::Os | Self::Oz);
        let rank = if is_for_size { 2 } else { self as u8 };
        let lines = PIPELINE.iter().filter(move |line| line.0 <= rank);
        lines
            .flat_map(|line| line.1.split(','))
            .filter(move |&pass| self != Self::Oz || pass != "loop-rotate")
            .filter(move |&pass| !is_for_size || pass != "bypass-slow-division")
    }

    /// The options in which it differs from the passes' own.
    pub fn options(self) -> &'static [(&'static str, &'static str)] {
        match self {
            Self::Os | Self::Oz => &[("inline-threshold", "8"), ("jump-threading-threshold", "2")],
            _ => &[],
        }
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

/// As after `-O`.
impl FromStr for Level {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Self::ALL
            .into_iter()
            .find(|level| level.to_string()[1..] == *text)
            .ok_or("expected 0, 1, 2, 3, s or z")
    }
}
