//! Clang's `threadIdx` and its kin. They are empty objects that its headers declare and that nothing defines.

use veriptx_ir::{Constant, ConstantKind, Linkage, Module, Type};

/// Gives `module` its own of each, as llc does. Their address is taken where code turns one into a `dim3`.
pub fn define_builtin_variables(module: &mut Module) {
    for name in ["threadIdx", "blockIdx", "blockDim", "gridDim"] {
        let Some(global) = module.globals.get_mut(name) else { continue };
        let Type::Struct(record) = &global.ty else { continue };
        let is_clangs =
            record.name.as_ref().is_some_and(|it| **it == format!("struct.__cuda_builtin_{name}_t"));
        // Clang gives an empty struct one byte.
        let is_empty = !record.opaque && matches!(record.fields[..], [] | [Type::Int(8)]);
        if is_clangs && is_empty && global.linkage == Linkage::ExternWeak {
            global.linkage = Linkage::Internal;
            global.initializer = Some(Constant { ty: global.ty.clone(), kind: ConstantKind::Zero });
        }
    }
}
