//! The names of uninterpreted functions.

use std::rc::Rc;
use std::sync::Arc;

use veriptx_ir::{AddrSpace, Attribute, Flags, Op, Signature, Symbol, Type};

use super::{FloatFunction, Latitude};

/// The name of an uninterpreted function. A proof holds for every meaning of these, the true one included.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Name {
    /// One of the model's own, such as the bounds of an object.
    Model(&'static str),
    /// The same, for one numbered thing: a parameter, an object, a partition.
    Numbered(&'static str, u32),
    /// Where an address space lies among generic addresses.
    Window(AddrSpace),
    /// A float operation whose result IEEE 754 fixes, but for the bits of a NaN.
    Float(FloatFunction),
    /// Any other float operation.
    OpenFloat(FloatFunction, Latitude),
    /// The effect of a flag on a value of this type.
    Operation(&'static str, Flags, Type),
    /// Whether a conversion between these types gives poison.
    Poison(&'static str, Type, Type),
    Intrinsic(Symbol, Flags, Arc<Signature>),
    /// What a call that only computes a value gives, or whether it is defined. The types are its arguments'.
    Call(&'static str, Flags, Rc<(Op, Vec<Type>)>),
    /// Whether a scalar of this type breaks an attribute that is left uninterpreted.
    Attribute(Attribute, Type),
    /// An instruction of PTX, by its mnemonic.
    Ptx(Symbol),
    /// The address of a variable or function of PTX.
    Symbol(Symbol),
}
