//! What the text says that IR has no words for, kept as attributes and metadata for a proof to check.

/// Metadata on an `alloca` that is an array in `.param`.
pub const PARAM_ARRAY: &str = "ptx.param";
/// Metadata on an `alloca` that is an array in `.local`, unless the entry fills it or makes ptxas keep it in memory.
pub const LOOSE: &str = "ptx.loose";
/// Metadata on a load whose address is promised to be the same in the whole warp.
pub const UNIFORM: &str = "ptx.uniform";
/// Metadata on a load: a bit for each byte that `.pragma "used_bytes_mask"` leaves out.
pub const UNUSED_BYTES: &str = "ptx.unused";
/// A function's text: something in it that makes a promise, or has an effect, which its IR does not show.
pub const UNMODELLED: &str = "ptx.unmodelled";
/// A kernel's text, for `.explicitcluster`.
pub const EXPLICIT_CLUSTER: &str = "ptx.explicitcluster";
/// A variable's text, for `.attribute(.managed)`.
pub const MANAGED: &str = "ptx.managed";
/// A variable's text: which of [`REFERENCES`] it is.
pub const REFERENCE: &str = "ptx.reference";
/// The opaque types, each with its name in `!nvvm.annotations`.
pub const REFERENCES: [(&str, &str); 3] =
    [(".texref", "texture"), (".surfref", "surface"), (".samplerref", "sampler")];
/// The text of a parameter or a result: the alignment of an array, or 0 for a `.reg` or a realigned scalar.
pub const PASSING: &str = "ptx.passing";
/// A parameter's text, for `.ptr`: the number of the address space, and the alignment.
pub const POINTEE: &str = "ptx.ptr";
/// A variable's text: the fields that a `.samplerref` starts with, as [`super::sampler_fields`] spells them.
pub const FIELDS: &str = "ptx.fields";
/// On a variable that was declared inside a function, in PTX that is read for a proof.
pub const SCOPED: &str = "ptx.scoped";
/// A function's text, for a directive that has no model, such as `.abi_preserve`.
pub const DIRECTIVE: &str = "ptx.directive";
