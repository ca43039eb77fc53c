//! What each block of an unfolded function does of the original.

use cranelift_entity::SecondaryMap;
use veriptx_ir::{Block, Inst, Value};

/// A block with no run is only an `unreachable`, and each edge to it is *cut*.
#[derive(Clone, Debug, Default)]
pub struct Copies(pub SecondaryMap<Block, Option<Run>>);

#[derive(Clone, Debug)]
pub struct Run {
    /// The blocks of the source that it runs, one after the other.
    pub path: Vec<Block>,
    /// The value of the target that each of their instructions has here.
    pub values: Vec<Value>,
    /// Other instructions of the source, each with the new phi that holds it at the start.
    pub carried: Vec<(Inst, Inst)>,
}
