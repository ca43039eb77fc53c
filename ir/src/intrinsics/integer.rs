//! The names of the integer intrinsics.

use super::{IntegerOp, Kind};
use crate::intrinsics::{mangle, overloaded_types};
use crate::{Signature, Symbol};

impl IntegerOp {
    /// LLVM's name for this operation at `signature`, if it has one.
    pub(crate) fn name_at(self, signature: &Signature) -> Option<Symbol> {
        let mut rows = super::table::rows().filter(|row| row.kind == Kind::Integer(self));
        let row = rows.find(|row| overloaded_types(row.signature, signature).is_some())?;
        Some(mangle(&format!("llvm.{}", row.name), signature).into())
    }
}
