use crate::*;
use veriptx_ir::{analysis::*, *};
pub const ALIAS_METADATA: &[&str] = &[];
pub struct Surroundings<'m> {
    pub module: &'m Module,
    pub effects: &'m ModuleEffects,
    pub shared: &'m SharedObjects,
}
pub struct Proof {
    pub keeps_alias_metadata: bool,
}
pub fn unmodelled(_: &Module, f: &Function) -> Option<String> {
    f.verbatim.as_ref().map(|v| v.construct.clone())
}
pub fn refines(_: Surroundings, _: &Function, _: &Function, _: &Hints, _: &Solver) -> Result<Proof, Failure> {
    Err(Failure::unknown("no checker yet"))
}
