//! The compiler's registers, constants and control flow.

use cranelift_entity::SecondaryMap;
use rustc_hash::{FxHashMap, FxHashSet};
use veriptx_ir::analysis::{Cfg, Cycles, Visit};
use veriptx_ir::intrinsics::IntegerOp;
use veriptx_ir::{
    Bits, Block, CastOp, Constant, ConstantKind, Flags, Function, Inst, Module, Op, Symbol, Type, Value,
};

use super::{Addresses, Code, Integer, IntegerKind, Moment, Operation, Slot, Watch, Watcher};
use crate::address::{FUNCTION_STRIDE, FUNCTIONS, window};
use crate::cell::{Cell, low_bits};
use crate::finding::Site;
use crate::program::compute;

/// Every thread has its own copy of a frame.
const MAX_REGISTERS: u64 = 1 << 22;

/// The error says what cannot be run. It is raised only if a thread gets there.
pub(super) type Compiled<T = ()> = Result<T, String>;

pub(super) struct Compiler<'a> {
    pub module: &'a Module,
    pub function: &'a Function,
    addresses: Addresses<'a>,
    pub code: Code,
    site: Site,
    /// The hidden last parameter of a variadic function, which points to the extra arguments.
    pub extra_arguments: Option<Slot>,
    /// Whether someone may change a value, which must then have registers of its own.
    pub is_watched: bool,
    /// The first registers of the literals that are zero.
    pub zeros: FxHashSet<u32>,
    /// The allocas that are kept in registers.
    pub variables: FxHashMap<Value, &'a Type>,
    /// The jumps to patch once their targets have an address.
    pending_jumps: Vec<(usize, Block)>,
}

impl<'a> Compiler<'a> {
    pub fn new(module: &'a Module, function: &'a Function, addresses: Addresses<'a>) -> Self {
        let (code, site, extra_arguments, is_watched, zeros, variables, pending_jumps) = Default::default();
        Self {
            module,
            function,
            addresses,
            code,
            site,
            extra_arguments,
            is_watched,
            zeros,
            variables,
            pending_jumps,
        }
    }

    pub fn compile(
        mut self,
        number: usize,
        sites: &mut Vec<(usize, Inst)>,
        watcher: Option<Watcher<'_>>,
    ) -> Code {
        let function = self.function;
        self.is_watched = watcher.is_some();
        if !self.is_watched {
            self.variables = super::variables::variables(function);
        }
        let mut starts: SecondaryMap<Block, u32> = SecondaryMap::new();
        // A loop comes before its exits, so lanes that leave it early wait for the rest.
        let cycles = Cycles::new(&Cfg::new(function));
        let blocks =
            cycles.walk().iter().filter_map(|&it| if let Visit::Block(it) = it { Some(it) } else { None });
        for (index, block) in blocks.enumerate() {
            starts[block] = self.here();
            for (position, &inst) in function[block].insts.iter().enumerate() {
                self.site = sites.len() as Site;
                sites.push((number, inst));
                let prologue = if (index, position) == (0, 0) { self.receive_params() } else { Ok(()) };
                if position == 0 && watcher.is_some() {
                    self.emit(Operation::Notify(Moment::Block));
                }
                let start = self.code.operations.len();
                let watch = watcher.map_or(Watch::Nothing, |watcher| watcher(function, inst));
                if let Err(what) = prologue.and_then(|()| self.watched(block, inst, watch)) {
                    self.code.operations.truncate(start);
                    self.code.sites.truncate(start);
                    self.pending_jumps.retain(|jump| jump.0 < start);
                    self.emit(Operation::Unsupported(what));
                }
            }
        }
        for (at, block) in self.pending_jumps {
            if let Operation::Jump { to, .. } = &mut self.code.operations[at] {
                *to = starts[block];
            }
        }
        self.code
    }

    fn here(&self) -> u32 {
        self.code.operations.len() as u32
    }

    pub fn emit(&mut self, operation: Operation) {
        self.code.allocates |= matches!(operation, Operation::Allocate { .. });
        self.code.operations.push(operation);
        self.code.sites.push(self.site);
    }

    pub fn temporary(&mut self, width: u32) -> Slot {
        let slot = Slot { first: self.code.registers.len() as u32, width };
        self.code.registers.resize_with(slot.registers().end, Default::default);
        slot
    }

    pub fn temporaries(&mut self, ty: &Type) -> Compiled<Vec<Slot>> {
        let fits =
            |registers: u64| registers.saturating_add(self.code.registers.len() as u64) <= MAX_REGISTERS;
        let lanes = if fits(ty.lane_count()) { Some(ty.lane_types()) } else { None };
        let widths: Option<Vec<u32>> =
            lanes.map(|lanes| lanes.iter().map(|lane| self.module.layout.scalar_width(lane)).collect());
        let widths =
            widths.filter(|widths| fits(widths.iter().map(|width| u64::from(width.div_ceil(64))).sum()));
        Ok(widths
            .ok_or("a function with values this large")?
            .into_iter()
            .map(|width| self.temporary(width))
            .collect())
    }

    fn fill(&mut self, slot: Slot, cell: impl Fn(u32, u32) -> Cell) {
        for (index, register) in (0..).zip(slot.registers()) {
            self.code.registers[register].set(0, cell(64 * index, (slot.width - 64 * index).min(64)));
            self.code.constants.push(register as u32);
        }
    }

    pub fn literal(&mut self, bits: &Bits) -> Slot {
        let slot = self.temporary(bits.width());
        self.fill(slot, |low, width| Cell::defined(bits.extract(low, width).to_u64().unwrap_or(0)));
        self.zeros.extend(bits.is_zero().then_some(slot.first));
        slot
    }

    pub fn poison(&mut self, width: u32) -> Slot {
        let slot = self.temporary(width);
        self.fill(slot, |_, _| Cell::POISON);
        slot
    }

    pub fn constant(&mut self, constant: &Constant) -> Compiled<Vec<Slot>> {
        if let ConstantKind::Members(_) | ConstantKind::Bytes(_) = constant.kind {
            let members = (0..constant.ty.member_count()).filter_map(|index| constant.member(index));
            return Ok(members.map(|member| self.constant(&member)).collect::<Compiled<Vec<_>>>()?.concat());
        }
        if let ConstantKind::Scalar(bits) = &constant.kind {
            return Ok(vec![self.literal(bits)]);
        }
        let slots = self.temporaries(&constant.ty)?;
        match &constant.kind {
            ConstantKind::Undef => {
                slots.iter().for_each(|&slot| self.fill(slot, |_, width| Cell::uninitialised(width)))
            }
            ConstantKind::Poison => slots.iter().for_each(|&slot| self.fill(slot, |_, _| Cell::POISON)),
            ConstantKind::Address(name) => {
                if let Some(alias) = self.module.aliases.get(name) {
                    return self.constant(self.final_target(&alias.target));
                }
                let address = self
                    .address_of(name)?
                    .wrapping_sub(window(constant.ty.address_space().unwrap_or_default()));
                self.fill(slots[0], |_, width| Cell::defined(address & low_bits(width)));
            }
            ConstantKind::Expr(expr) => {
                let parts = expr.op.operands();
                let args = parts
                    .iter()
                    .map(|part| Ok((&part.ty, self.constant(part)?)))
                    .collect::<Compiled<Vec<_>>>()?;
                // The operations are run now, on the frame's template, and not kept.
                let start = self.code.operations.len();
                self.operation(&expr.op, expr.flags, &constant.ty, &args, &slots)?;
                self.code.sites.truncate(start);
                for operation in self.code.operations.split_off(start) {
                    compute(&operation, &mut self.code.registers, 1, &|_, _, _| Some(0..=u64::MAX))
                        .map_err(|fault| fault.message)?;
                }
                self.code.constants.extend(registers(&slots));
            }
            _ => self.code.constants.extend(registers(&slots)),
        }
        Ok(slots)
    }

    /// Follows aliases of aliases, with no recursion.
    fn final_target(&self, mut target: &'a Constant) -> &'a Constant {
        while let ConstantKind::Address(name) = &target.kind
            && let Some(alias) = self.module.aliases.get(name)
        {
            target = &alias.target;
        }
        target
    }

    fn address_of(&self, name: &Symbol) -> Compiled<u64> {
        let function = self
            .module
            .functions
            .get_index_of(name)
            .map(|number| FUNCTIONS + FUNCTION_STRIDE * number as u64);
        function
            .or_else(|| (self.addresses)(name))
            .ok_or_else(|| format!("@{name}, which is defined in another module"))
    }

    pub fn value(&mut self, value: Value) -> Compiled<Vec<Slot>> {
        if let Some(slots) = self.code.values.get(&value) {
            return Ok(slots.clone());
        }
        let slots = match self.function.as_constant(value) {
            Some(constant) => self.constant(constant)?,
            None => self.temporaries(self.function.type_of(value))?,
        };
        self.code.values.insert(value, slots.clone());
        Ok(slots)
    }

    /// The register of a pointer, or of another scalar of up to 64 bits.
    pub fn register(&mut self, value: Value) -> Compiled<u32> {
        match self.value(value)?[..] {
            [Slot { first, width: ..=64 }] => Ok(first),
            _ => Err(format!("an operand of type {}", self.function.type_of(value))),
        }
    }

    pub fn copy(&mut self, to: &[Slot], from: &[Slot]) {
        for (to, from) in registers(to).into_iter().zip(registers(from)) {
            self.emit(Operation::Move { to, from });
        }
    }

    pub fn integer(&mut self, kind: IntegerKind, flags: Flags, to: Slot, args: &[Slot]) {
        use IntegerOp::{Fshl, Fshr, SMulHi, UMulHi};
        let limit =
            if matches!(kind, IntegerKind::Intrinsic(Fshl | Fshr | SMulHi | UMulHi)) { 32 } else { 64 };
        let is_narrow = args.iter().chain([&to]).all(|slot| slot.width <= limit);
        self.emit(Operation::Integer(Integer { kind, flags, to, args: args.into(), is_narrow }));
    }

    /// The same, into a new register.
    pub fn compute(&mut self, kind: IntegerKind, width: u32, args: &[Slot]) -> Slot {
        let to = self.temporary(width);
        self.integer(kind, Flags::NONE, to, args);
        to
    }

    fn watched(&mut self, block: Block, inst: Inst, watch: Watch) -> Compiled {
        if watch == Watch::Nothing {
            return self.instruction(block, inst);
        }
        for value in self.function[inst].op.operands().into_iter().copied().chain([inst.into()]) {
            self.value(value)?;
        }
        self.emit(Operation::Notify(Moment::Before));
        match watch {
            Watch::Instead => self.emit(Operation::Notify(Moment::Instead)),
            _ => self.instruction(block, inst)?,
        }
        self.emit(Operation::Notify(Moment::After));
        Ok(())
    }

    fn instruction(&mut self, block: Block, inst: Inst) -> Compiled {
        let function = self.function;
        let data = &function[inst];
        if !self.is_watched && (self.use_variable(inst)? || self.rename(inst)?) {
            return Ok(());
        }
        let to = self.value(inst.into())?;
        let steps = function[block].insts.len() as u32;
        match &data.op {
            Op::Phi { .. } => {}
            Op::Return { value } => {
                let value = value.map_or(Ok(Vec::new()), |value| self.value(value))?;
                self.emit(Operation::Return { value: registers(&value).into(), steps });
            }
            Op::Unreachable => self.emit(Operation::Unreachable),
            Op::Jump { target } => drop(self.edge(block, *target, steps)?),
            Op::Branch { condition, then, otherwise } => {
                let (condition, at) = (self.register(*condition)?, self.code.operations.len());
                self.emit(Operation::Unreachable);
                let (then, otherwise) =
                    (self.edge(block, *then, steps)?, self.edge(block, *otherwise, steps)?);
                self.code.operations[at] = Operation::Branch { condition, then, otherwise };
            }
            Op::Switch { value, default, cases } => {
                let (value, at) = (self.value(*value)?[0], self.code.operations.len());
                self.emit(Operation::Unreachable);
                let default = self.edge(block, *default, steps)?;
                let cases = cases.iter().map(|(case, to)| Ok((case.clone(), self.edge(block, *to, steps)?)));
                let cases = cases.collect::<Compiled<_>>()?;
                self.code.operations[at] = Operation::Switch { value, cases, default };
            }
            Op::Call(call) => self.call(call, data.flags, &to)?,
            op if op.access().is_some()
                || matches!(op, Op::Alloca { .. } | Op::Fence(_) | Op::VaArg { .. }) =>
            {
                self.access(op, &data.ty, &to)?;
            }
            op => {
                let args =
                    op.operands().into_iter().map(|&arg| Ok((function.type_of(arg), self.value(arg)?)));
                let args = args.collect::<Compiled<Vec<_>>>()?;
                if !self.fixed_element(op, &args, &to) {
                    self.operation(op, data.flags, &data.ty, &args, &to)?;
                }
            }
        }
        Ok(())
    }

    /// If `inst` only moves lanes about, gives it the registers that they are in already.
    fn rename(&mut self, inst: Inst) -> Compiled<bool> {
        let (function, ty) = (self.function, &self.function[inst].ty);
        let member =
            |aggregate: &Type, path| aggregate.member_at(path).map_or(0, |(_, first)| first as usize);
        let position = |index, vector| {
            let index = function.as_int(index)?.to_count();
            (u64::from(index) < function.type_of(vector).lane_count()).then_some(index as usize)
        };
        // The lanes of `whole` from `start` on are taken out, or are replaced by those of `part`.
        let (whole, start, part) = match function[inst].op {
            Op::Cast { op: CastOp::Bitcast, value }
                if function.type_of(value).lane_count() == ty.lane_count() =>
            {
                (value, Some(0), None)
            }
            Op::ExtractValue { aggregate, ref path } => {
                (aggregate, Some(member(function.type_of(aggregate), path)), None)
            }
            Op::InsertValue { aggregate, member: part, ref path } => {
                (aggregate, Some(member(ty, path)), Some(part))
            }
            Op::ExtractElement { vector, index } => (vector, position(index, vector), None),
            Op::InsertElement { vector, element, index } => (vector, position(index, vector), Some(element)),
            _ => return Ok(false),
        };
        let Some(start) = start.filter(|_| !self.code.values.contains_key(&inst.into())) else {
            return Ok(false);
        };
        let mut slots = self.value(whole)?;
        match part.map(|part| self.value(part)).transpose()? {
            Some(part) => slots[start..][..part.len()].copy_from_slice(&part),
            None => slots = slots[start..][..ty.lane_count() as usize].into(),
        }
        self.code.values.insert(inst.into(), slots);
        Ok(true)
    }

    /// Emits the moves of an edge's phis and its jump, and gives their address.
    fn edge(&mut self, from: Block, to: Block, steps: u32) -> Compiled<u32> {
        let (function, start) = (self.function, self.here());
        let mut moves = Vec::new();
        for phi in function.phis(to) {
            let Op::Phi { incoming } = &function[phi].op else { continue };
            let Some(&(_, value)) = incoming.iter().find(|edge| edge.0 == from) else { continue };
            let sides = registers(&self.value(phi.into())?).into_iter().zip(registers(&self.value(value)?));
            moves.extend(sides.filter(|(to, from)| to != from));
        }
        // The phis of a block change all at once, so one that is read must be saved first.
        let written: FxHashSet<u32> = moves.iter().map(|it| it.0).collect();
        for (_, from) in moves.iter_mut().filter(|it| written.contains(&it.1)) {
            let saved = self.temporary(64).first;
            self.emit(Operation::Move { to: saved, from: std::mem::replace(from, saved) });
        }
        moves.into_iter().for_each(|(to, from)| self.emit(Operation::Move { to, from }));
        self.pending_jumps.push((self.code.operations.len(), to));
        self.emit(Operation::Jump { to: 0, steps });
        Ok(start)
    }
}

pub(super) fn registers(slots: &[Slot]) -> Vec<u32> {
    slots.iter().flat_map(|slot| slot.registers()).map(|register| register as u32).collect()
}
