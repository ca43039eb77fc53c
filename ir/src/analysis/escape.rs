//! Which of a function's own objects only it can reach.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Allocator, ModuleEffects};
use crate::{CastOp, Constant, ConstantKind, Function, Inst, Module, Op, Symbol, Value};

/// The operand that a pointer is an offset or a cast of.
fn derived_from<V>(op: &Op<V>) -> Option<&V> {
    match op {
        Op::Gep { base, .. } => Some(base),
        Op::Cast { op: CastOp::Bitcast | CastOp::AddrSpaceCast, value } => Some(value),
        _ => None,
    }
}

/// `pointer` with its offsets and casts taken off.
pub fn underlying_object(function: &Function, pointer: Value) -> Value {
    // Unreachable code may define a pointer by itself, and long chains would make callers quadratic.
    const MAX_STEPS: usize = 64;
    let chain =
        std::iter::successors(Some(pointer), |&value| derived_from(function.definition(value)?).copied());
    chain.take(MAX_STEPS).last().unwrap_or(pointer)
}

/// The global that a constant pointer is an offset or a cast of.
pub fn underlying_global(pointer: &Constant) -> Option<&Symbol> {
    match &pointer.kind {
        ConstantKind::Address(name) => Some(name),
        ConstantKind::Expr(expr) => underlying_global(derived_from(&expr.op)?),
        _ => None,
    }
}

/// An object that starts out with one name, in one function.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Root {
    Alloca(Inst),
    /// A call of `malloc` or `calloc`.
    Heap(Inst),
    /// A `byval` or `noalias` parameter.
    Param(u32),
    /// A global variable. Other functions may name it, whatever this one does.
    Global(Symbol),
}

#[derive(Clone, Default, PartialEq)]
enum Origin {
    #[default]
    Unvisited,
    Root(Root),
    Other,
}

/// Follows each root through offsets, casts, and those phis and selects that mix it with nothing else.
/// It escapes by any use but those, an access, a comparison, or an argument that the callee does not capture.
pub struct Escapes {
    origins: SecondaryMap<Inst, Origin>,
    /// The instructions at which each root escapes.
    escaped: FxHashMap<Root, Vec<Inst>>,
}

impl Escapes {
    pub fn new(module: &Module, function: &Function) -> Self {
        let mut this = Self { origins: SecondaryMap::new(), escaped: FxHashMap::default() };
        this.find_origins(module, function);
        for inst in function.insts() {
            let op = &function[inst].op;
            for (position, &operand) in op.operands().into_iter().enumerate() {
                let harmless = || match op {
                    Op::Load { .. } | Op::IntCompare { .. } => true,
                    Op::Store { .. } => position == 1,
                    Op::AtomicRmw { .. } | Op::CmpXchg { .. } => position == 0,
                    Op::Call(call) => {
                        position < call.args.len() && !ModuleEffects::captures(module, call, position)
                    }
                    Op::Alloca { .. } => false,
                    _ => matches!(this.origins[inst], Origin::Root(_)),
                };
                let root = this.root(function, operand);
                if let Some(constant) = function.as_constant(operand) {
                    // A global may also hide in an aggregate, an index or a `ptrtoint`.
                    let mut own = root.clone();
                    constant.for_each_global(|name| {
                        let mentioned = Root::Global(name.clone());
                        if own.take_if(|own| *own == mentioned).is_none() {
                            this.escaped.entry(mentioned).or_default().push(inst);
                        }
                    });
                }
                if let Some(root) = root.filter(|_| !harmless()) {
                    this.escaped.entry(root).or_default().push(inst);
                }
            }
        }
        this
    }

    /// An optimistic fixed point, so that a pointer stepping round a loop keeps its root.
    fn find_origins(&mut self, module: &Module, function: &Function) {
        let is_pointer = |&inst: &Inst| matches!(function[inst].ty, crate::Type::Ptr(_));
        function.insts().filter(|inst| !is_pointer(inst)).for_each(|inst| self.origins[inst] = Origin::Other);
        let mut users: SecondaryMap<Inst, SmallVec<[Inst; 4]>> = SecondaryMap::new();
        let mut pending: Vec<Inst> = function.insts().filter(is_pointer).collect();
        for &inst in &pending {
            let operands = function[inst].op.operands();
            operands
                .iter()
                .filter_map(|operand| operand.as_inst())
                .for_each(|operand| users[operand].push(inst));
        }
        pending.reverse();
        while let Some(inst) = pending.pop() {
            let merge = |a: Origin, &value: &Value| match (a, self.origin(function, value)) {
                (Origin::Unvisited, other) | (other, Origin::Unvisited) => other,
                (a, b) => {
                    if a == b {
                        a
                    } else {
                        Origin::Other
                    }
                }
            };
            let origin = match &function[inst].op {
                Op::Alloca { .. } => Origin::Root(Root::Alloca(inst)),
                Op::Call(call) if Allocator::of(module, call).is_some() => Origin::Root(Root::Heap(inst)),
                Op::Phi { incoming } => {
                    incoming.iter().map(|(_, value)| value).fold(Origin::Unvisited, merge)
                }
                Op::Select { then, otherwise, .. } => {
                    [then, otherwise].into_iter().fold(Origin::Unvisited, merge)
                }
                op => derived_from(op).map_or(Origin::Other, |&base| self.origin(function, base)),
            };
            if origin != self.origins[inst] {
                self.origins[inst] = origin;
                pending.extend(&users[inst]);
            }
        }
    }

    fn origin(&self, function: &Function, value: Value) -> Origin {
        match value {
            Value::Inst(inst) => self.origins[inst].clone(),
            _ if !matches!(function.type_of(value), crate::Type::Ptr(_)) => Origin::Other,
            Value::Param(index) => {
                let attributes = function.attributes.param(index as usize);
                let is_root = attributes.has("noalias") || attributes.typed("byval").is_some();
                if is_root { Origin::Root(Root::Param(index)) } else { Origin::Other }
            }
            Value::Const(constant) => underlying_global(&function[constant])
                .map_or(Origin::Other, |name| Origin::Root(Root::Global(name.clone()))),
        }
    }

    /// The root that `pointer` always derives from. If that has not escaped, every pointer to it in this
    /// function gives this answer.
    pub fn root(&self, function: &Function, pointer: Value) -> Option<Root> {
        match self.origin(function, pointer) {
            Origin::Root(root) => Some(root),
            _ => None,
        }
    }

    pub fn has_escaped(&self, root: &Root) -> bool {
        self.escaped.contains_key(root)
    }

    pub(super) fn sites(&self, root: &Root) -> &[Inst] {
        self.escaped.get(root).map_or(&[], Vec::as_slice)
    }

    pub fn escaped(&self) -> impl Iterator<Item = &Root> {
        self.escaped.keys()
    }
}
