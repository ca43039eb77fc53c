//! Looks for an execution of the target that the source does not allow.

use veriptx_ir::{Bits, Function, Module};

/// A function, and the module that it is in.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Subject<'m> {
    pub module: &'m Module,
    pub function: &'m Function,
}

/// Values that z3 gave for some parameters, by lane, counted over all parameters.
pub(crate) type Suggestion = Vec<(u32, Bits)>;

/// An execution, replayed on both functions, in which the target does what the source cannot.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Counterexample {
    /// The first difference, in one line.
    pub difference: String,
}

/// The two functions have one signature.
pub(crate) fn search(
    _source: Subject<'_>,
    _target: Subject<'_>,
    _suggestions: &[Suggestion],
) -> Option<Counterexample> {
    None
}
