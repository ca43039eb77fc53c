//! Which state space each generic pointer is sure to point into. A generic access costs a test of its address.

use rustc_hash::FxHashMap;
use veriptx_ir::intrinsics::Kind;
use veriptx_ir::{CastOp, ConstantKind, Function, Inst, Op, Type, Value};

use super::Users;
use crate::ptx::code::Style;
use crate::ptx::lower::Space;
use crate::ptx::symbols::Symbols;

#[derive(Clone, Copy, PartialEq)]
pub struct Origin {
    pub space: Space,
    /// Nothing writes what is read through the pointer while the kernel runs.
    pub unchanging: bool,
}

impl Origin {
    fn within(space: Space) -> Self {
        Self { space, unchanging: false }
    }

    fn meet(self, other: Self) -> Self {
        let space = if self.space == other.space { self.space } else { Space::Generic };
        Self { space, unchanging: self.unchanging && other.unchanging }
    }
}

/// A pointer that is missing may be given any origin: it is undefined.
pub struct Origins(FxHashMap<Value, Origin>);

/// The space of a scalar pointer type.
pub fn declared_space(ty: &Type) -> Option<Space> {
    match ty {
        Type::Ptr(space) => Space::of(*space).ok(),
        _ => None,
    }
}

impl Origins {
    pub fn new(
        symbols: &Symbols,
        function: &Function,
        style: Style,
        users: &Users,
        insts: impl Iterator<Item = Inst>,
    ) -> Self {
        let mut origins = Self(FxHashMap::default());
        let mut pending: Vec<Value> = function.params().collect();
        for inst in insts {
            let constants =
                function[inst].op.operands().into_iter().filter(|operand| matches!(operand, Value::Const(_)));
            pending.extend(constants.copied().chain([inst.into()]));
        }
        pending.retain(|&value| {
            let origin = match function.definition(value) {
                Some(Op::Phi { .. } | Op::Select { .. }) if style == Style::Plain => {
                    declared_space(function.type_of(value)).map(Origin::within)
                }
                _ => first_origin(symbols, function, users, value),
            };
            origin.is_some_and(|origin| origins.lower(value, origin))
        });
        // An origin can only be lowered twice, so each use is visited a few times at most.
        while let Some(value) = pending.pop() {
            let origin = origins.0[&value];
            for &user in users.of(value).iter().filter(|&&user| passes_on(&function[user].op)) {
                let Some(declared) = declared_space(&function[user].ty) else { continue };
                let space = if declared == Space::Generic { origin.space } else { declared };
                if origins.lower(user.into(), Origin { space, ..origin }) {
                    pending.push(user.into());
                }
            }
        }
        origins
    }

    /// Whether this changed what is known.
    fn lower(&mut self, value: Value, origin: Origin) -> bool {
        let met = self.0.get(&value).map_or(origin, |old| old.meet(origin));
        self.0.insert(value, met) != Some(met)
    }

    pub fn of(&self, pointer: Value) -> Option<Origin> {
        self.0.get(&pointer).copied()
    }
}

/// Whether a pointer that `op` gives points where its pointer operands do.
fn passes_on(op: &Op) -> bool {
    matches!(
        op,
        Op::Gep { .. }
            | Op::Phi { .. }
            | Op::Select { .. }
            | Op::Cast { op: CastOp::Bitcast | CastOp::AddrSpaceCast, .. }
    )
}

/// The origin of a pointer that does not take it from its operands.
fn first_origin(symbols: &Symbols, function: &Function, users: &Users, value: Value) -> Option<Origin> {
    let declared = declared_space(function.type_of(value))?;
    Some(match value {
        Value::Const(constant) => match (&function[constant].kind, symbols.locate(&function[constant])) {
            (ConstantKind::Undef | ConstantKind::Poison, _) => return None,
            (_, Some(place)) => Origin {
                space: place.space().unwrap_or(declared),
                unchanging: place.variable.is_some_and(|variable| variable.constant),
            },
            (_, None) => Origin::within(declared),
        },
        Value::Param(index) => {
            let attributes = function.attributes.param(index as usize);
            if attributes.typed("byval").is_some() {
                let is_grid_constant =
                    function.is_kernel() && attributes.text("nvvm.grid_constant").is_some();
                let stays =
                    is_grid_constant || declared == Space::Param || is_only_read(function, users, value);
                Origin::within(if stays { Space::Param } else { Space::Local })
            } else if function.is_kernel() && matches!(declared, Space::Generic | Space::Global) {
                Origin {
                    space: Space::Global,
                    unchanging: attributes.has("noalias") && attributes.has("readonly"),
                }
            } else {
                Origin::within(declared)
            }
        }
        Value::Inst(inst) => match &function[inst].op {
            Op::Alloca { .. } => Origin::within(Space::Local),
            Op::Cast { op: CastOp::Bitcast, value } if function.type_of(*value).vector_len().is_some() => {
                Origin::within(declared)
            }
            op if passes_on(op) => return None,
            _ => Origin::within(declared),
        },
    })
}

/// Whether a `byval` parameter can be read where it is. Only a kernel's has an address to compute with.
fn is_only_read(function: &Function, users: &Users, param: Value) -> bool {
    let is_kernel = function.is_kernel();
    let mut pending = vec![param];
    while let Some(pointer) = pending.pop() {
        for &user in users.of(pointer) {
            let is_pointer =
                matches!(declared_space(&function[user].ty), Some(Space::Generic | Space::Param));
            let is_small =
                |index: &Value| function.as_int(*index).is_some_and(|index| index.active_bits() < 16);
            match &function[user].op {
                Op::Load { .. } => {}
                Op::Cast { op: CastOp::Bitcast | CastOp::AddrSpaceCast, .. } if is_pointer => {
                    pending.push(user.into())
                }
                Op::Gep { indices, .. } if is_pointer && (is_kernel || indices.iter().all(is_small)) => {
                    pending.push(user.into());
                }
                op @ Op::Call(call)
                    if is_kernel
                        && op.intrinsic() == Some(Kind::Memcpy)
                        && call.args.first() != Some(&pointer) => {}
                _ => return false,
            }
        }
    }
    true
}
