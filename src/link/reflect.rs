//! `__nvvm_reflect`, by which a library asks how it is being compiled.

use rustc_hash::{FxHashMap, FxHashSet};
use veriptx_ir::analysis::{Cfg, underlying_global};
use veriptx_ir::{
    Bits, Block, CastOp, Constant, ConstantKind, Function, Inst, IntPredicate, Module, Op, OrderedMap,
    Symbol, Type, Value,
};

use super::uses;
use crate::ptx::Arch;

const REFLECT: [&str; 3] = ["__nvvm_reflect", "__nvvm_reflect_ocl", "llvm.nvvm.reflect"];

/// The answers. Any other question gets 0.
#[derive(Clone, Debug)]
pub struct Reflection([(&'static str, u64); 4]);

type Known = FxHashMap<Value, Bits>;

/// Whether `module` asks to flush denormals, for precise square roots, and for precise division.
pub(super) fn precision(module: &Module) -> [u64; 3] {
    precision_or(module, 1)
}

/// `precise` is the answer on square roots and division for a module that does not say.
fn precision_or(module: &Module, precise: u64) -> [u64; 3] {
    let flag = |name: &str| {
        let mut flags =
            module.named_metadata.get("llvm.module.flags")?.iter().filter_map(|it| module.node(it));
        let flag = flags.find(|it| it.operands().nth(1).and_then(|it| it.as_text()) == Some(name))?;
        flag.operands().nth(2)?.as_int()?.to_u64()
    };
    [("nvvm-reflect-ftz", 0), ("nvvm-reflect-prec-sqrt", precise), ("nvvm-reflect-prec-div", precise)]
        .map(|(name, default)| flag(name).unwrap_or(default))
}

impl Reflection {
    /// The precision of floats is set by the flags of `module`, and is otherwise nvcc's default.
    pub fn new(module: &Module, arch: Arch) -> Self {
        Self::with_precision(precision(module), arch)
    }

    /// The answers of LLVM's own pass, which knows no default but 0, and no flag for division.
    pub fn of_llvm(module: &Module, arch: Arch) -> Self {
        let [flushes, of_sqrt, _] = precision_or(module, 0);
        Self::with_precision([flushes, of_sqrt, 0], arch)
    }

    fn with_precision([flushes, of_sqrt, of_div]: [u64; 3], arch: Arch) -> Self {
        Self([
            ("__CUDA_ARCH", 10 * u64::from(arch.number())),
            ("__CUDA_FTZ", flushes),
            ("__CUDA_PREC_SQRT", of_sqrt),
            ("__CUDA_PREC_DIV", of_div),
        ])
    }

    /// Whether `module` declares `__nvvm_reflect`, and so may have questions left.
    pub fn is_used_by(module: &Module) -> bool {
        REFLECT.iter().any(|&name| module.functions.get(name).is_some_and(|it| !it.is_definition()))
    }

    /// Answers each call whose question is a constant string, and removes the code that the answers rule out, since
    /// that may use what the architecture lacks.
    pub fn resolve(&self, module: &mut Module) {
        if !Self::is_used_by(module) {
            return;
        }
        let mut spent = FxHashSet::from_iter(REFLECT.map(Symbol::from));
        for index in 0..module.functions.len() {
            let function = &module.functions[index];
            let answer = |inst: Inst| {
                let (string, text) = question(module, function, inst)?;
                let answer = self.0.iter().find(|it| it.0.as_bytes() == text).map_or(0, |it| it.1);
                spent.insert(string.clone());
                Some((inst.into(), Bits::new(module.layout.scalar_width(&function[inst].ty), answer)))
            };
            let known: Known = function.insts().filter_map(answer).collect();
            if !known.is_empty() {
                specialise(&mut module.functions[index], known);
            }
        }
        let used = uses::used(module);
        spent.retain(|name| !used.contains(name));
        module.functions.retain(|name, it| !spent.contains(name) || it.is_definition());
        module
            .globals
            .retain(|name, it| !(spent.contains(name) && it.linkage.is_local() && it.metadata.0.is_empty()));
    }
}

/// The string that `inst` asks about, if it is a call of `__nvvm_reflect`, and its text.
fn question<'m>(module: &'m Module, function: &'m Function, inst: Inst) -> Option<(&'m Symbol, &'m [u8])> {
    let call = function[inst].op.as_call().filter(|_| matches!(function[inst].ty, Type::Int(_)))?;
    let callee = module.functions.get(call.callee.name()?)?;
    let mut pointer =
        *call.args.first().filter(|_| REFLECT.contains(&&*callee.name) && !callee.is_definition())?;
    if let Some(&Op::Cast { op: CastOp::AddrSpaceCast | CastOp::Bitcast, value }) =
        function.definition(pointer)
    {
        pointer = value;
    }
    let mut constant = function.as_constant(pointer)?;
    while let ConstantKind::Expr(expr) = &constant.kind {
        constant = match &expr.op {
            Op::Cast { value, .. } => value,
            Op::Gep { base, indices, .. }
                if indices.iter().all(|it| it.as_int().is_some_and(Bits::is_zero)) =>
            {
                base
            }
            _ => return None,
        };
    }
    let global = module.globals.get(underlying_global(constant)?)?;
    let ConstantKind::Bytes(bytes) = &global.initializer.as_ref()?.kind else { return None };
    Some((&global.name, bytes.split(|&byte| byte == 0).next()?))
}

/// The value of `inst`, if it follows from the answers. `is_taken` says whether an edge from a block may be.
fn fold(function: &Function, inst: Inst, known: &Known, is_taken: impl Fn(Block) -> bool) -> Option<Bits> {
    let (op, of) = (&function[inst].op, |it: Value| known.get(&it).or(function.as_int(it)).cloned());
    let Type::Int(width) = function[inst].ty else { return None };
    Some(match *op {
        Op::Phi { ref incoming } => {
            let mut values = incoming.iter().filter(|edge| is_taken(edge.0)).map(|edge| of(edge.1));
            let first = values.next()?;
            return values.all(|it| it == first).then_some(first)?;
        }
        _ if !op.operands().into_iter().any(|it| known.contains_key(it)) => return None,
        Op::Select { condition, then, otherwise } => {
            return of(if of(condition)?.is_one() { then } else { otherwise });
        }
        Op::IntCompare { predicate, lhs, rhs } => Bits::from_bool(holds(predicate, &of(lhs)?, &of(rhs)?)),
        Op::Binary { op, lhs, rhs } if !op.is_division() => of(lhs)?.apply(op, &of(rhs)?),
        Op::Cast { op: CastOp::Trunc | CastOp::ZExt, value } => of(value)?.resize(width),
        Op::Cast { op: CastOp::SExt, value } => of(value)?.sresize(width),
        _ => return None,
    })
}

fn holds(predicate: IntPredicate, a: &Bits, b: &Bits) -> bool {
    match predicate {
        IntPredicate::Eq => a == b,
        IntPredicate::Ult => a.ult(b),
        IntPredicate::Slt => a.slt(b),
        IntPredicate::Ugt | IntPredicate::Sgt => holds(predicate.swapped(), b, a),
        _ => !holds(predicate.negated(), a, b),
    }
}

fn only_successor(terminator: &Op, known: &Known) -> Option<Block> {
    match terminator {
        Op::Branch { condition, then, otherwise } => {
            Some(*if known.get(condition)?.is_one() { then } else { otherwise })
        }
        Op::Switch { value, default, cases } => {
            let value = known.get(value)?;
            Some(cases.iter().find(|case| case.0 == *value).map_or(*default, |case| case.1))
        }
        _ => None,
    }
}

fn specialise(function: &mut Function, mut known: Known) {
    // Where each block that has been looked at may go.
    let mut exits = OrderedMap::<Block, Vec<Block>>::default();
    let cfg = Cfg::new(function);
    for &block in cfg.reverse_postorder() {
        let is_taken = |from: Block| exits.get(&from).is_none_or(|it| it.contains(&block));
        if block != function.entry() && !cfg.predecessors(block).iter().any(|&from| is_taken(from)) {
            exits.insert(block, Vec::new());
            continue;
        }
        for &inst in &function[block].insts {
            known.extend(fold(function, inst, &known, is_taken).map(|bits| (inst.into(), bits)));
        }
        if let Some((target, &last)) =
            only_successor(function.terminator(block), &known).zip(function[block].insts.last())
        {
            function[last].op = Op::Jump { target };
            function[last].metadata.remove(&["prof"]);
        }
        exits.insert(block, function.terminator(block).successors().to_vec());
    }
    remove_unreachable(function);
    for block in function.layout.clone() {
        function[block].insts.retain(|&inst| !known.contains_key(&inst.into()));
    }
    let standing: FxHashSet<Inst> = function.insts().collect();
    for inst in function.insts().collect::<Vec<_>>() {
        let mut data = function[inst].clone();
        for operand in data.op.operands_mut() {
            *operand =
                known.get(operand).map_or(*operand, |bits| function.constant(Constant::int(bits.clone())));
        }
        data.records
            .retain_mut(|it| it.values_mut().all(|it| it.as_inst().is_none_or(|it| standing.contains(&it))));
        function[inst] = data;
    }
}

/// It also leaves each phi one entry for each edge that is left.
fn remove_unreachable(function: &mut Function) {
    let cfg = Cfg::new(function);
    function.layout.retain(|&block| cfg.is_reachable(block));
    for block in function.layout.clone() {
        let edges =
            |from: Block| function.terminator(from).successors().iter().filter(|&&to| to == block).count();
        let from = cfg.predecessors(block).iter().filter(|&&from| cfg.is_reachable(from));
        let counts: FxHashMap<Block, usize> = from.map(|&from| (from, edges(from))).collect();
        for phi in function.phis(block).collect::<Vec<_>>() {
            let (Op::Phi { incoming }, mut left) = (&mut function[phi].op, counts.clone()) else { continue };
            incoming.retain(|edge| {
                left.get_mut(&edge.0).is_some_and(|it| std::mem::replace(it, it.saturating_sub(1)) > 0)
            });
        }
    }
}
