//! Keeps in registers the allocas that are only read and written whole. Unoptimized code does little else.

use rustc_hash::FxHashMap;
use veriptx_ir::intrinsics::Kind;
use veriptx_ir::{Access, Bits, Constant, ConstantKind, Function, Inst, Op, Type, Value};

use super::compile::{Compiled, Compiler};

/// Each such alloca, with the type that it holds.
pub(super) fn variables(function: &Function) -> FxHashMap<Value, &Type> {
    let allocas = function.insts().filter_map(|inst| match &function[inst].op {
        Op::Alloca { element, count, align } if function.as_int(*count).is_some_and(Bits::is_one) => {
            Some((inst.into(), (element, *align))).filter(|_| !element.is_aggregate())
        }
        _ => None,
    });
    let mut all: FxHashMap<Value, _> = allocas.collect();
    for data in function.insts().map(|inst| &function[inst]) {
        let is_whole = |pointer, ty, access: &Access| {
            access.is_plain()
                && all.get(&pointer).is_some_and(|&(held, align)| held == ty && access.align <= align)
        };
        let others = match &data.op {
            Op::Load { pointer, access } if is_whole(*pointer, &data.ty, access) => continue,
            Op::Store { value, pointer, access } if is_whole(*pointer, function.type_of(*value), access) => {
                vec![value]
            }
            op if matches!(op.intrinsic(), Some(Kind::LifetimeStart | Kind::LifetimeEnd)) => continue,
            op => op.operands().to_vec(),
        };
        others.into_iter().for_each(|value| _ = all.remove(value));
    }
    all.into_iter().map(|(pointer, (ty, _))| (pointer, ty)).collect()
}

impl Compiler<'_> {
    /// Compiles `inst` if it is about one of those.
    pub fn use_variable(&mut self, inst: Inst) -> Compiled<bool> {
        let op = &self.function[inst].op;
        let pointer = match op {
            Op::Load { pointer, .. } | Op::Store { pointer, .. } => *pointer,
            Op::Call(call) if !call.args.is_empty() => call.args[0],
            _ => inst.into(),
        };
        let Some(&ty) = self.variables.get(&pointer) else { return Ok(false) };
        // The alloca's own registers hold what is in it.
        if !self.code.values.contains_key(&pointer) {
            let slots = self.temporaries(ty)?;
            self.code.values.insert(pointer, slots);
        }
        let held = self.value(pointer)?;
        let (to, from) = match *op {
            Op::Load { .. } => (self.value(inst.into())?, held),
            Op::Store { value, .. } => (held, self.value(value)?),
            _ if op.intrinsic() == Some(Kind::LifetimeEnd) => {
                (held, self.constant(&Constant::poison(ty.clone()))?)
            }
            _ => (held, self.constant(&Constant { ty: ty.clone(), kind: ConstantKind::Undef })?),
        };
        self.copy(&to, &from);
        Ok(true)
    }
}
