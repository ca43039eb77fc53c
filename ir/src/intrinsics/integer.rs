//! New calls of the integer intrinsics, for passes to make.

use std::sync::Arc;

use super::{IntegerOp, Kind};
use crate::intrinsics::{mangle, overloaded_types};
use crate::{Call, Callee, Convention, Op, Signature, Symbol, Type, Value};

impl IntegerOp {
    /// LLVM's name for this operation at `signature`, if it has one.
    pub(crate) fn name_at(self, signature: &Signature) -> Option<Symbol> {
        let mut rows = super::table::rows().filter(|row| row.kind == Kind::Integer(self));
        let row = rows.find(|row| overloaded_types(row.signature, signature).is_some())?;
        Some(mangle(&format!("llvm.{}", row.name), signature).into())
    }

    /// A call of this operation, if it exists at these types. The module need not declare it.
    pub fn call(self, result: Type, args: impl IntoIterator<Item = (Value, Type)>) -> Option<Op> {
        let (args, params) = args.into_iter().unzip();
        let signature = Arc::new(Signature { result, params, variadic: false });
        let callee = Callee::named(self.name_at(&signature)?);
        let (metadata_args, attributes) = Default::default();
        let convention = Convention::C;
        Some(Op::Call(Box::new(Call {
            callee,
            signature,
            args,
            metadata_args,
            attributes,
            convention,
            tail: None,
        })))
    }
}
