//! Instruction selection for one function.
//!
//! A block comes after those that dominate it, so every operand but a phi's has its registers before it is used.

mod access;
mod asm;
mod bounds;
mod call;
mod claims;
mod control;
mod findings;
mod indices;
mod intrinsic;
mod matrix;
mod operation;
mod origins;
mod params;
mod patterns;
mod pointer;
mod stack;
mod texture;
mod users;

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;
use veriptx_ir::analysis::{Cfg, Cycles, Dominators, Visit};
use veriptx_ir::{Block, Callee, DataLayout, Function, Inst, Op, Type, Value};
use veriptx_verify::rules::lower::Alignments;

use self::asm::register_read;
pub use self::findings::{Files, Findings};
use self::origins::Origins;
use self::users::Users;
use super::abi::Abi;
use super::code::{Body, Class, Code, Nesting, Operand, Style};
use super::error::{Problem, Result, unsupported};
use super::lower::{Address, Lanes, Shape, check_type};
use super::symbols::Symbols;
use super::{Error, Options};

struct Selector<'a> {
    symbols: &'a Symbols<'a>,
    layout: &'a DataLayout,
    function: &'a Function,
    options: &'a Options,
    files: &'a Files,
    findings: &'a mut Findings,
    abi: &'a Abi,
    cfg: &'a Cfg,
    dominators: Dominators,
    users: Users,
    origins: Origins,
    alignments: Alignments,
    cycles: &'a Cycles,
    loop_sizes: FxHashMap<Block, usize>,
    parents: SecondaryMap<Inst, Option<Block>>,
    /// The place of each reachable block in the output.
    positions: SecondaryMap<Block, usize>,
    code: Code,
    values: FxHashMap<Value, Lanes>,
    /// A second form of a pointer, which accesses use: in its own state space, and with its offset apart.
    addresses: FxHashMap<Value, Address>,
    /// The registers that the predecessors write for each phi.
    inboxes: FxHashMap<Inst, Lanes>,
    /// The phis after each block, and the values that it gives them.
    outgoing: FxHashMap<Block, Vec<(Inst, Value)>>,
    /// Whether the current block dominates one of its predecessors.
    is_in_header: bool,
}

/// The body of `function`, which has one.
pub fn select(
    symbols: &Symbols,
    function: &Function,
    options: &Options,
    style: Style,
    files: &Files,
    findings: &mut Findings,
) -> Result<Body, Error> {
    let blame = |line: u32| {
        move |problem: Problem| problem.at(&function.name, if line == 0 { function.line } else { line })
    };
    let abi = symbols.abi(function).map_err(blame(0))?;
    let cfg = Cfg::new(function);
    let (cycles, dominators) = (Cycles::new(&cfg), Dominators::new(&cfg));
    let blocks = block_order(&cycles);
    let positions: SecondaryMap<_, _> = blocks.iter().copied().zip(0..).collect();
    let nestings = nestings(function, &cfg, &blocks, &positions, &cycles, &dominators);
    let insts = || blocks.iter().flat_map(|&block| &function[block].insts).copied();
    for inst in insts() {
        check_type(&function[inst].ty).map_err(blame(function[inst].line))?;
    }
    let users = Users::new(function, insts());
    let mut selector = Selector {
        symbols,
        layout: &symbols.module.layout,
        function,
        options,
        files,
        findings,
        abi: &abi,
        cfg: &cfg,
        dominators,
        origins: Origins::new(symbols, function, style, &users, insts()),
        users,
        alignments: Alignments::new(&symbols.module.layout, function),
        cycles: &cycles,
        loop_sizes: control::loop_sizes(function, &cycles),
        parents: function.parents(),
        positions,
        code: Code::new(options.arch, style, flushes_subnormals(function), nestings),
        values: FxHashMap::default(),
        addresses: FxHashMap::default(),
        inboxes: FxHashMap::default(),
        outgoing: FxHashMap::default(),
        is_in_header: false,
    };
    selector.code.keeps_carry = asm::passes_carry(function);
    selector.code.claims.certificate.guests = stack::guests(&symbols.module.layout, function);
    selector.note_phis();
    selector.receive_params().map_err(blame(0))?;
    for param in function.params() {
        selector.claim_value(param, &selector.values[&param].clone());
    }
    for &block in &blocks {
        selector.enter(block);
        for &inst in &function[block].insts {
            selector.instruction(block, inst).map_err(blame(function[inst].line))?;
        }
    }
    Ok(selector.code.finish())
}

/// Each loop stays together, and only its back edges lead backwards: ptxas unrolls wildly where others do.
fn block_order(cycles: &Cycles) -> Vec<Block> {
    let block = |step: &Visit| if let Visit::Block(block) = *step { Some(block) } else { None };
    cycles.walk().iter().filter_map(block).collect()
}

fn nestings(
    function: &Function,
    cfg: &Cfg,
    blocks: &[Block],
    positions: &SecondaryMap<Block, usize>,
    cycles: &Cycles,
    dominators: &Dominators,
) -> Vec<Nesting> {
    let (post_dominators, mut spans) = (Dominators::post(cfg), FxHashMap::default());
    for (position, &block) in blocks.iter().enumerate() {
        for cycle in cycles.enclosing(block) {
            spans.entry(cycle).or_insert(position..position).end = position + 1;
        }
    }
    let nesting = |&block: &Block| {
        let dominator = dominators.parent(block).unwrap_or(block);
        Nesting {
            dominator: positions[dominator],
            meeting: post_dominators
                .parent(block)
                .map(|it| positions[it])
                .filter(|&it| it > positions[block]),
            is_optional: !post_dominators.dominates(block, dominator),
            ends_in_switch: matches!(function.terminator(block), Op::Switch { .. }),
            cycle: cycles.innermost(block).map(|cycle| spans[&cycle].clone()),
        }
    };
    blocks.iter().map(nesting).collect()
}

fn flushes_subnormals(function: &Function) -> bool {
    let attributes = &function.attributes.function;
    let mode = attributes.text("denormal-fp-math-f32").or(attributes.text("denormal-fp-math"));
    mode.is_some_and(|mode| mode.starts_with("preserve-sign"))
}

impl Selector<'_> {
    fn instruction(&mut self, block: Block, inst: Inst) -> Result<()> {
        let data = &self.function[inst];
        self.locate(inst);
        self.code.start_operation(inst);
        self.start_claims(inst);
        let lanes = match &data.op {
            Op::Phi { .. } => self.phi(block, inst),
            Op::Alloca { element, count, align } => self.alloca(block, inst, element, *count, *align)?,
            Op::Load { pointer, access } => self.load(inst, *pointer, access)?,
            Op::Store { value, pointer, access } => {
                self.store(inst, *value, *pointer, access).map(no_lanes)?
            }
            Op::AtomicRmw { op, pointer, value, access } => self.update(*op, *pointer, *value, access)?,
            Op::CmpXchg { pointer, expected, new, access, failure, .. } => {
                self.compare_exchange(*pointer, [*expected, *new], access, *failure)?
            }
            Op::Fence(atomicity) => {
                self.code.fence(*atomicity);
                Lanes::new()
            }
            Op::Call(call) => match &call.callee {
                Callee::Asm(asm) => match register_read(call) {
                    Some(row) => self.intrinsic(inst, &row.name.into(), row, call)?,
                    None => self.inline_asm(asm, call)?,
                },
                Callee::Direct(name, Some(row)) => self.intrinsic(inst, name, row, call)?,
                Callee::Direct(name, None) if name.starts_with("llvm.") => {
                    return Err(Problem::Intrinsic(name.clone()));
                }
                _ => self.call(call)?,
            },
            op if op.is_terminator() => self.terminator(block, op).map(no_lanes)?,
            _ => self.computation(inst)?,
        };
        // The table accepts any signature for some intrinsics, and nothing checks that of inline asm.
        if !lanes.iter().map(|lane| lane.class()).eq(self.classes(&data.ty)) {
            return unsupported(format!("a `{}` with this result type", data.op.opcode()));
        }
        self.claim_result(inst, &lanes);
        self.values.insert(inst.into(), lanes);
        Ok(())
    }

    fn computation(&mut self, inst: Inst) -> Result<Lanes> {
        if let Some(address) = self.pointer_operation(inst)? {
            return Ok(self.define_pointer(inst.into(), address));
        }
        if self.code.style == Style::Tuned
            && let Some(lanes) = self.pattern(inst)?
        {
            return Ok(lanes);
        }
        let data = &self.function[inst];
        let args = self.all_typed(data.op.operands())?;
        self.operation(&data.op, data.flags, &data.ty, &args)
    }

    fn locate(&mut self, inst: Inst) {
        let source = self.symbols.module.source_location(&self.function[inst].metadata);
        self.code.location = source.and_then(|source| self.files.locate(source)).or(self.code.location);
    }

    fn lanes(&mut self, value: Value) -> Result<Lanes> {
        match (value, self.values.get(&value)) {
            (Value::Const(constant), _) => self.constant(&self.function[constant]),
            (_, Some(lanes)) => Ok(lanes.clone()),
            (_, None) => unsupported("a value that is used before it is defined"),
        }
    }

    fn scalar(&mut self, value: Value) -> Result<Operand> {
        match self.lanes(value)?[..] {
            [scalar] => Ok(scalar),
            _ => unsupported("a vector or an aggregate in place of a scalar"),
        }
    }

    fn shape(&self, ty: &Type) -> Shape {
        Shape::of(self.layout, ty)
    }

    fn shape_of(&self, value: Value) -> Shape {
        self.shape(self.function.type_of(value))
    }

    /// The class of each lane.
    fn classes(&self, ty: &Type) -> impl Iterator<Item = Class> + use<'_> {
        ty.lane_types().into_iter().map(|lane| self.shape(&lane).class)
    }
}

fn no_lanes((): ()) -> Lanes {
    Lanes::new()
}
