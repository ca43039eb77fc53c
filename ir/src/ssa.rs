//! Turns registers into values and phis.
//!
//! A body is written one block at a time, and a read of what its block has not written gives a placeholder.
//! Afterwards phis are planned at iterated dominance frontiers, as by Cytron and others, and only those that are
//! read are made.

use cranelift_entity::{PrimaryMap, SecondaryMap, entity_impl};
use rustc_hash::FxHashMap;

use crate::analysis::{Cfg, Dominators};
use crate::{Block, Constant, ConstantKind, Function, Inst, InstData, Op, Symbol, Type, Value};

/// The number of phis can be the square of a function's size, so the work is bounded: by this, and by a
/// multiple of the reads and writes.
const BUDGET: usize = 1 << 22;
const BUDGET_PER_ACCESS: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Register(u32);
entity_impl!(Register);

type InBlock = Option<(Block, Value)>;

struct Write {
    register: Register,
    block: Block,
    value: Value,
    previous: InBlock,
}

#[derive(Default)]
pub struct Registers {
    declared: PrimaryMap<Register, (Type, Option<Symbol>)>,
    last_write: SecondaryMap<Register, InBlock>,
    last_placeholder: SecondaryMap<Register, InBlock>,
    writes: Vec<Write>,
    placeholders: SecondaryMap<Block, Vec<(Register, Inst)>>,
    placeholder_count: usize,
}

impl Registers {
    pub fn declare_typed(&mut self, ty: Type, name: Option<Symbol>) -> Register {
        self.declared.push((ty, name))
    }

    /// Declares a register of PTX, which holds an integer.
    pub fn declare(&mut self, width: u32, name: Option<&str>) -> Register {
        self.declare_typed(Type::Int(width), name.map(|name| name.trim_start_matches('%').into()))
    }

    pub fn width(&self, register: Register) -> u32 {
        self.declared[register].0.int_width().expect("a register of PTX holds an integer")
    }

    pub fn read(&mut self, function: &mut Function, block: Block, register: Register) -> Value {
        let candidates = [self.last_write[register], self.last_placeholder[register]];
        if let Some((_, value)) = candidates.into_iter().flatten().find(|&(home, _)| home == block) {
            return value;
        }
        let placeholder = function.create_inst(self.phi(register));
        self.placeholders[block].push((register, placeholder));
        self.placeholder_count += 1;
        self.last_placeholder[register] = Some((block, placeholder.into()));
        placeholder.into()
    }

    pub fn write(&mut self, function: &mut Function, block: Block, register: Register, value: Value) {
        if let Some(inst) = value.as_inst() {
            let name = &mut function[inst].name;
            *name = name.take().or_else(|| self.declared[register].1.clone());
        }
        let previous = self.last_write[register].replace((block, value));
        self.writes.push(Write { register, block, value, previous });
    }

    pub fn write_count(&self) -> usize {
        self.writes.len()
    }

    /// Forgets all but the first `count` writes.
    pub fn roll_back(&mut self, count: usize) {
        for write in self.writes.drain(count..).rev() {
            self.last_write[write.register] = write.previous;
        }
    }

    fn phi(&self, register: Register) -> InstData {
        let (ty, name) = self.declared[register].clone();
        InstData { name, ..InstData::new(Op::Phi { incoming: Vec::new() }, ty) }
    }

    /// Replaces the placeholders. `None` if that takes too much work.
    pub fn resolve(&self, function: &mut Function) -> Option<Resolution> {
        if self.placeholder_count == 0 {
            return Some(Resolution::default());
        }
        let cfg = Cfg::new(function);
        let dominators = Dominators::new(&cfg);
        let mut budget = Budget(BUDGET + BUDGET_PER_ACCESS * (self.writes.len() + self.placeholder_count));
        let planned = self.plan_phis(&cfg, &dominators, &mut budget)?;
        let history = History::new(function.entry(), &dominators, &planned, &self.writes);
        let mut resolver = Resolver {
            registers: self,
            history,
            phis: Default::default(),
            pending: Vec::new(),
            meanings: SecondaryMap::new(),
        };

        // A block comes after its dominators, whose placeholders its own may stand for.
        let unreachable = function.layout.iter().filter(|&&block| !cfg.is_reachable(block));
        for block in cfg.reverse_postorder().iter().chain(unreachable).copied().collect::<Vec<_>>() {
            for &(register, placeholder) in &self.placeholders[block] {
                resolver.meanings[placeholder] =
                    Some(resolver.value(function, register, block, Moment::Start));
            }
        }
        resolver.complete_phis(function, &mut budget)?;
        for inst in function.insts().collect::<Vec<_>>() {
            function.map_operands(inst, |it| resolver.meaning(it));
        }
        Some(Resolution { meanings: resolver.meanings, phis: resolver.phis })
    }

    /// For each block, the registers that may need a phi there.
    fn plan_phis(&self, cfg: &Cfg, dominators: &Dominators, budget: &mut Budget) -> Option<Planned> {
        let mut frontiers = SecondaryMap::<Block, Vec<Block>>::new();
        for &join in cfg.reverse_postorder() {
            for &predecessor in cfg.predecessors(join) {
                let mut runner = Some(predecessor);
                while let Some(block) = runner
                    && runner != dominators.parent(join)
                    && frontiers[block].last() != Some(&join)
                {
                    budget.spend(1)?;
                    frontiers[block].push(join);
                    runner = dominators.parent(block);
                }
            }
        }

        let mut sites = SecondaryMap::<Register, Vec<Block>>::new();
        for write in self.writes.iter().filter(|write| self.last_placeholder[write.register].is_some()) {
            if sites[write.register].last() != Some(&write.block) {
                sites[write.register].push(write.block);
            }
        }
        let mut planned = Planned::new();
        for (register, pending) in sites.iter_mut() {
            while let Some(block) = pending.pop() {
                budget.spend(frontiers[block].len())?;
                for &join in &frontiers[block] {
                    if planned[join].last() != Some(&register) {
                        planned[join].push(register);
                        pending.push(join);
                    }
                }
            }
        }
        Some(planned)
    }
}

#[derive(Default)]
pub struct Resolution {
    meanings: SecondaryMap<Inst, Option<Value>>,
    /// The phi that was made for a register in a block.
    pub phis: FxHashMap<(Block, Register), Inst>,
}

impl Resolution {
    /// What `value` stood for, if it was a placeholder.
    pub fn meaning(&self, value: Value) -> Value {
        value.as_inst().and_then(|inst| self.meanings[inst]).unwrap_or(value)
    }
}

type Planned = SecondaryMap<Block, Vec<Register>>;

struct Budget(usize);

impl Budget {
    fn spend(&mut self, work: usize) -> Option<()> {
        self.0 = self.0.checked_sub(work)?;
        Some(())
    }
}

#[derive(Clone, Copy)]
enum Definition {
    None,
    Phi(Block),
    Value(Value),
}

#[derive(Clone, Copy)]
enum Moment {
    /// After the phis of a block.
    Start,
    End,
}

/// What each register holds at each time of a walk over the dominator tree.
#[derive(Default)]
struct History {
    /// 0 for a block that is not reached.
    entered: SecondaryMap<Block, usize>,
    changes: SecondaryMap<Register, Vec<(usize, Definition)>>,
}

impl History {
    fn new(entry: Block, dominators: &Dominators, planned: &Planned, writes: &[Write]) -> Self {
        enum Task {
            Enter(Block),
            Restore(Register, Definition),
        }
        let mut written = SecondaryMap::<Block, Vec<&Write>>::new();
        writes.iter().for_each(|write| written[write.block].push(write));

        let (mut history, mut steps, mut time) = (Self::default(), vec![Task::Enter(entry)], 0);
        while let Some(step) = steps.pop() {
            time += 2;
            match step {
                Task::Restore(register, definition) => history.changes[register].push((time, definition)),
                Task::Enter(block) => {
                    history.entered[block] = time;
                    let phis =
                        planned[block].iter().map(|&register| (register, time, Definition::Phi(block)));
                    let values = written[block]
                        .iter()
                        .map(|write| (write.register, time + 1, Definition::Value(write.value)));
                    for (register, time, definition) in phis.chain(values) {
                        let changes = &mut history.changes[register];
                        steps.push(Task::Restore(
                            register,
                            changes.last().map_or(Definition::None, |last| last.1),
                        ));
                        changes.push((time, definition));
                    }
                    steps.extend(dominators.children(block).iter().map(|&child| Task::Enter(child)));
                }
            }
        }
        history
    }

    fn definition(&self, register: Register, block: Block, moment: Moment) -> Definition {
        let (changes, time) = (&self.changes[register], self.entered[block] + moment as usize);
        changes[..changes.partition_point(|change| change.0 <= time)]
            .last()
            .map_or(Definition::None, |last| last.1)
    }
}

struct Resolver<'r> {
    registers: &'r Registers,
    history: History,
    phis: FxHashMap<(Block, Register), Inst>,
    /// The phis that have no operands yet.
    pending: Vec<(Block, Register, Inst)>,
    /// Of the placeholders.
    meanings: SecondaryMap<Inst, Option<Value>>,
}

impl Resolver<'_> {
    fn meaning(&self, value: Value) -> Value {
        value.as_inst().and_then(|inst| self.meanings[inst]).unwrap_or(value)
    }

    fn value(&mut self, function: &mut Function, register: Register, block: Block, moment: Moment) -> Value {
        match self.history.definition(register, block, moment) {
            Definition::None => {
                let ty = self.registers.declared[register].0.clone();
                function.constant(Constant { ty, kind: ConstantKind::Undef })
            }
            Definition::Value(value) => self.meaning(value),
            Definition::Phi(join) => Value::Inst(*self.phis.entry((join, register)).or_insert_with(|| {
                let line = function[join].insts.first().map_or(0, |&first| function[first].line);
                let phi = function.create_inst(InstData { line, ..self.registers.phi(register) });
                self.pending.push((join, register, phi));
                phi
            })),
        }
    }

    fn complete_phis(&mut self, function: &mut Function, budget: &mut Budget) -> Option<()> {
        let mut edges = SecondaryMap::<Block, Vec<Block>>::new();
        for &block in &function.layout {
            function.terminator(block).successors().into_iter().for_each(|target| edges[target].push(block));
        }
        let mut made = SecondaryMap::<Block, Vec<Inst>>::new();
        while let Some((block, register, phi)) = self.pending.pop() {
            budget.spend(edges[block].len())?;
            let entry = |&from| (from, self.value(function, register, from, Moment::End));
            function[phi].op = Op::Phi { incoming: edges[block].iter().map(entry).collect() };
            made[block].push(phi);
        }
        for (block, phis) in made.iter_mut() {
            phis.sort_unstable();
            function[block].insts.splice(0..0, phis.drain(..));
        }
        Some(())
    }
}
