//! The reader, the printer and the well-formedness check. `tests/ll/read` shows the upgrades.

mod edits;
mod errors;
mod limits;
mod mutations;
mod round_trip;

use veriptx_ir::Module;
use veriptx_syntax::text;

/// Nearly every construct, spelled as the printer spells it.
const CANONICAL: &str = include_str!("canonical.ll");

#[track_caller]
fn read(source: &str) -> Module {
    text::parse(source).unwrap_or_else(|error| panic!("{error}\n{source}"))
}
