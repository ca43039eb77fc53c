//! The state space that each pointer of the source points into, where that is certain.
//!
//! Flat addresses cannot say this, and it decides which instructions of PTX may make an access.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;
use veriptx_ir::analysis::underlying_global;
use veriptx_ir::{AddrSpace, CastOp, ConstantKind, Function, Inst, Module, Op, Type, Value};

use super::frame::Frame;
use crate::rules::interface::ptx::symbols::home;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Origin {
    /// Generic if it is not known.
    pub space: AddrSpace,
    /// Nothing writes there while the kernel runs.
    pub is_unchanging: bool,
    /// Nor is it freed, as what a load with `!invariant.load` has read may be.
    pub is_lasting: bool,
    /// It may be computed from a pointer into the stack.
    pub has_stack_source: bool,
    object: Option<Object>,
}

/// What a pointer is based on. An access outside that is undefined.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Object {
    /// An alloca, or a parameter that is `byval` or `noalias`.
    Own(Value),
    /// By its position in the module, which defines it for good.
    Variable(usize),
    /// Any other parameter.
    Given,
}

impl Origin {
    pub fn within(space: AddrSpace) -> Self {
        Self {
            space,
            is_unchanging: false,
            is_lasting: false,
            has_stack_source: space == AddrSpace::LOCAL,
            object: None,
        }
    }

    /// Whether an access here, and one that may be a write there, are sure to be of other bytes if no event parts them.
    pub fn is_apart_from(self, written: Self) -> bool {
        const WRITABLE: [AddrSpace; 3] = [AddrSpace::GLOBAL, AddrSpace::SHARED, AddrSpace::LOCAL];
        let is_known = WRITABLE.contains(&self.space) || self.is_private();
        let is_another = match self.object.zip(written.object) {
            Some(
                (a @ Object::Own(_), b)
                | (a, b @ Object::Own(_))
                | (a @ Object::Variable(_), b @ Object::Variable(_)),
            ) => a != b,
            _ => false,
        };
        // The stack is written to make a copy of a parameter, and to use a slot again.
        let may_be_stacked = |it: Self| matches!(it.space, AddrSpace::LOCAL | AddrSpace::GENERIC);
        (self.is_unchanging && (self.is_lasting || !may_be_stacked(self) || !may_be_stacked(written)))
            || is_another
            || (is_known && WRITABLE.contains(&written.space) && self.space != written.space)
    }

    /// Whether no other thread can write there, so that atomic and volatile mean nothing.
    pub fn is_private(self) -> bool {
        matches!(self.space, AddrSpace::LOCAL | AddrSpace::CONSTANT | AddrSpace::PARAM)
    }
}

/// A pointer that is missing is `undef` or poison, and may be taken to point anywhere.
#[derive(Default)]
pub(super) struct Origins(FxHashMap<Value, Origin>);

/// `original` is `function` before its assembly was expanded.
pub(super) struct Subject<'a> {
    pub module: &'a Module,
    pub function: &'a Function,
    pub original: &'a Function,
    pub frame: &'a Frame,
}

impl Subject<'_> {
    /// The pointers that `inst` takes its origin from.
    fn parents(&self, inst: Inst) -> Option<Vec<Value>> {
        let function = self.function;
        let parents = match &function[inst].op {
            Op::Phi { incoming } => incoming.iter().map(|edge| edge.1).collect(),
            &Op::Select { then, otherwise, .. } => vec![then, otherwise],
            &(Op::Gep { base: value, .. }
            | Op::Cast { op: CastOp::Bitcast | CastOp::AddrSpaceCast, value }) => {
                vec![value]
            }
            // That is how an intrinsic's operand gets through its register.
            &Op::Cast { op: CastOp::IntToPtr, value } if !self.original.owns(value) => {
                let &Op::Cast { op: CastOp::PtrToInt, value: pointer } = function.definition(value)? else {
                    return None;
                };
                let is_whole =
                    *function.type_of(value) == Type::I64 && *function.type_of(pointer) == function[inst].ty;
                is_whole.then(|| vec![pointer])?
            }
            _ => return None,
        };
        parents.iter().all(|&it| matches!(function.type_of(it), Type::Ptr(_))).then_some(parents)
    }

    fn own_origin(&self, value: Value, declared: AddrSpace) -> Option<Origin> {
        let function = self.function;
        let own = |space| Origin { object: Some(Object::Own(value)), ..Origin::within(space) };
        Some(match value {
            Value::Const(id) if matches!(function[id].kind, ConstantKind::Undef | ConstantKind::Poison) => {
                return None;
            }
            Value::Const(id) => {
                match underlying_global(&function[id]).and_then(|it| self.module.globals.get_full(it)) {
                    Some((position, _, global)) => {
                        let is_defined = global.initializer.is_some() && !global.linkage.is_replaceable();
                        let object = is_defined.then_some(Object::Variable(position));
                        let (space, is_unchanging) = (home(global.space), global.constant);
                        Origin {
                            space,
                            is_unchanging,
                            is_lasting: is_unchanging,
                            object,
                            ..Origin::within(space)
                        }
                    }
                    None => Origin::within(declared),
                }
            }
            _ if self.frame.homes.contains_key(&value) => own(self.frame.homes[&value]),
            Value::Param(index) => {
                let has = |flag| function.attributes.param(index as usize).has(flag);
                let is_global = function.is_kernel() && home(declared) == AddrSpace::GLOBAL;
                let is_unchanging = is_global && has("noalias") && has("readonly");
                Origin {
                    space: if is_global { AddrSpace::GLOBAL } else { declared },
                    is_unchanging,
                    is_lasting: is_unchanging,
                    object: Some(if has("noalias") { Object::Own(value) } else { Object::Given }),
                    ..Origin::within(declared)
                }
            }
            Value::Inst(inst) if matches!(function[inst].op, Op::Alloca { .. }) => match self.frame.is_reused
            {
                true => Origin::within(AddrSpace::LOCAL),
                false => own(AddrSpace::LOCAL),
            },
            Value::Inst(inst) if self.parents(inst).is_some() => return None,
            _ => Origin::within(declared),
        })
    }
}

impl Origins {
    /// An optimistic fixed point, so that a pointer that steps round a loop keeps its origin.
    pub fn new(subject: &Subject<'_>) -> Self {
        let function = subject.function;
        let (mut children, mut all) =
            (FxHashMap::<Value, Vec<Inst>>::default(), Vec::from_iter(function.params()));
        let mut is_scalar = SecondaryMap::<Inst, bool>::new();
        for inst in function.insts() {
            is_scalar[inst] = matches!(function[inst].ty, Type::Ptr(_));
            let parents = subject.parents(inst).filter(|_| is_scalar[inst]).into_iter().flatten();
            parents.for_each(|parent| children.entry(parent).or_default().push(inst));
            let constants =
                function[inst].op.operands().into_iter().filter(|it| matches!(it, Value::Const(_)));
            all.extend(constants.copied().chain([inst.into()]));
        }
        let declared =
            |value| if let Type::Ptr(space) = *function.type_of(value) { Some(space) } else { None };
        let own = |value| Some((value, subject.own_origin(value, declared(value)?)?));
        let (mut pending, mut this) = (all.into_iter().filter_map(own).collect::<Vec<_>>(), Self::default());
        while let Some((value, mut origin)) = pending.pop() {
            if let Some(old) = this.of(value) {
                origin.space = if origin.space == old.space { old.space } else { AddrSpace::GENERIC };
                origin.is_unchanging &= old.is_unchanging;
                origin.is_lasting &= old.is_lasting;
                origin.has_stack_source |= old.has_stack_source;
                origin.object = origin.object.filter(|&it| Some(it) == old.object);
            }
            origin.space = declared(value).filter(|&it| it != AddrSpace::GENERIC).unwrap_or(origin.space);
            // To assembly a pointer is an address, in whichever object.
            let is_register =
                matches!(function.definition(value), Some(Op::Cast { op: CastOp::IntToPtr, .. }));
            origin.object = origin.object.filter(|_| !is_register);
            if this.0.insert(value, origin) != Some(origin) {
                pending
                    .extend(children.get(&value).into_iter().flatten().map(|&child| (child.into(), origin)));
            }
        }
        this
    }

    pub fn of(&self, pointer: Value) -> Option<Origin> {
        self.0.get(&pointer).copied()
    }
}
