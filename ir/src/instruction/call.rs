//! Calls, and what they call.

use std::sync::Arc;

use crate::intrinsics::{self, Intrinsic};
use crate::{AttributeList, Convention, Metadata, Signature, Symbol, Value};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Call<V = Value> {
    pub callee: Callee<V>,
    pub signature: Arc<Signature>,
    /// The arguments that are values. Those of type `metadata` are in `metadata_args`.
    pub args: Vec<V>,
    /// Each metadata argument, with its position among all the arguments.
    pub metadata_args: Vec<(usize, Metadata)>,
    pub attributes: AttributeList,
    pub convention: Convention,
    /// `tail`, `musttail` or `notail`.
    pub tail: Option<&'static str>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Callee<V = Value> {
    /// A function of the module, with its row if it is in the intrinsic table. Made by [`Callee::named`].
    Direct(Symbol, Option<&'static Intrinsic>),
    Indirect(V),
    Asm(Arc<InlineAsm>),
}

impl<V> Callee<V> {
    pub fn named(name: Symbol) -> Self {
        let intrinsic = intrinsics::lookup(&name);
        Self::Direct(name, intrinsic)
    }

    pub fn name(&self) -> Option<&Symbol> {
        match self {
            Self::Direct(name, _) => Some(name),
            _ => None,
        }
    }

    pub fn intrinsic(&self) -> Option<&'static Intrinsic> {
        match self {
            Self::Direct(_, intrinsic) => *intrinsic,
            _ => None,
        }
    }
}

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct InlineAsm {
    pub text: String,
    pub constraints: String,
    pub side_effects: bool,
    /// `alignstack`, `inteldialect` and `unwind`, which mean nothing on a GPU.
    pub options: Vec<&'static str>,
}
