//! The body of one PTX function, as it is being written.
//!
//! Selection is generous: it computes every value, even one that its users fold into themselves. Finishing
//! then drops the instructions whose results nothing reads, moves some to other blocks, fuses products, joins accesses,
//! keeps arrays in registers, removes copies, and guards short blocks.

mod access;
mod available;
mod blocks;
mod claims;
mod copies;
mod dead;
mod float_bits;
mod guards;
mod operand;
mod placement;
mod print;
mod products;
mod slots;
mod vectors;

use std::fmt::{self, Display, Write};
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use veriptx_ir::{Inst, Symbol};

pub use self::access::{Access, Bank, Memory};
use self::available::Available;
use self::blocks::Blocks;
pub use self::blocks::Nesting;
use self::claims::Claims;
pub use self::operand::{Class, List, Operand, low_mask};
pub use self::print::{Body, line_count};
use self::slots::Local;
pub use self::slots::declared_array;
pub use self::vectors::WIDEST_ACCESS;
use super::Arch;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    Tuned,
    /// Each instruction of the IR is lowered alone, and stays where it is. That is the easiest to prove.
    Plain,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Label(usize);

impl Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "$L{}", self.0)
    }
}

/// The operands of `.loc`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location {
    pub file: usize,
    pub line: u32,
    pub column: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sign {
    Unsigned,
    Signed,
}

/// The letter of an integer type suffix.
impl Display for Sign {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Signed { "s" } else { "u" })
    }
}

/// What is known of registers, from the instructions that wrote them.
#[derive(Default)]
pub struct Facts {
    /// The register holds the extension of its lowest bits, this many.
    pub extended: FxHashMap<Operand, (Sign, u32)>,
    /// The register's low part is this narrower operand.
    pub widened: FxHashMap<Operand, Operand>,
    /// The 32-bit register that its low bytes were taken from, and the first of them there.
    pub bytes: FxHashMap<Operand, (Operand, u32)>,
    /// The low and the high half that the register was made of.
    pub halves: FxHashMap<Operand, [Operand; 2]>,
    /// The high half that was taken from a register along with this low one.
    pub uppers: FxHashMap<Operand, Operand>,
    /// The register that two halves were taken from.
    pub wholes: FxHashMap<[Operand; 2], Operand>,
}

enum Role {
    Label(Label),
    Branch {
        targets: SmallVec<[Label; 1]>,
        runs_on: bool,
    },
    /// One instruction, which is a function of its operands.
    Computation,
    Copy,
    /// One that is not volatile.
    Access(Box<Access>),
    /// Any text that only writes its results.
    Value,
    Effect,
}

/// The parts of a block, in order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    Head,
    Sunk,
    Body,
    Hoisted,
    /// The writes to phis, and the branches.
    Exit,
}

/// For a load, the operation and the size of each read that it makes, from the lowest byte up.
type Parts = SmallVec<[(usize, u64); 1]>;

struct Instruction {
    text: String,
    role: Role,
    writes: SmallVec<[Operand; 1]>,
    /// What it wrote before registers were merged.
    results: SmallVec<[Operand; 1]>,
    reads: SmallVec<[Operand; 3]>,
    parts: Parts,
    location: Option<Location>,
    /// Counts the operations that have been started.
    operation: usize,
    block: usize,
    part: Part,
    /// It is cheap and cannot fault, and its operands do not change, so it may run in any block that they reach.
    floats: bool,
}

pub struct Code {
    pub arch: Arch,
    pub style: Style,
    /// Whether `float` arithmetic flushes subnormal numbers to zero.
    pub flushes: bool,
    /// Whether inline asm has a use for the carry flag, so that nothing else may write it.
    pub keeps_carry: bool,
    /// Where the next instructions come from.
    pub location: Option<Location>,
    pub facts: Facts,
    pub claims: Claims,
    instructions: Vec<Instruction>,
    /// The first labels are those of the blocks, in order.
    blocks: Blocks,
    current_block: usize,
    part: Part,
    label_count: usize,
    register_counts: [u32; Class::ALL.len()],
    locals: Vec<Local>,
    available: Available,
    /// The registers that carry phis round loops.
    carried: FxHashSet<Operand>,
    /// Those of the phis at the entries of all cycles, with the blocks of each cycle.
    cyclic: Vec<(Operand, Range<usize>)>,
    /// The block of each other phi's register.
    joined: FxHashMap<Operand, usize>,
}

impl Code {
    pub fn new(arch: Arch, style: Style, flushes: bool, nestings: Vec<Nesting>) -> Self {
        let block_count = nestings.len();
        Self {
            arch,
            style,
            flushes,
            keeps_carry: false,
            location: None,
            facts: Facts::default(),
            claims: Claims::default(),
            instructions: Vec::new(),
            blocks: Blocks::new(nestings),
            current_block: 0,
            part: Part::Head,
            label_count: block_count,
            register_counts: Default::default(),
            locals: Vec::new(),
            available: Available::default(),
            carried: FxHashSet::default(),
            cyclic: Vec::new(),
            joined: FxHashMap::default(),
        }
    }

    pub fn finish(mut self) -> Body {
        let mut names = copies::Names::default();
        vectors::mark_twins(&mut self.instructions);
        dead::sweep(&mut self.instructions);
        if self.style == Style::Tuned {
            placement::place(&mut self.instructions, &self.blocks, &self.joined);
            products::fuse(&mut self.instructions, &self.blocks);
            vectors::join(&mut self.instructions);
            self.keep_arrays_in_slots();
            names = copies::coalesce(&mut self.instructions, &self.carried, &self.cyclic);
        }
        self.copy_floats_that_ptxas_would_convert();
        if self.style == Style::Tuned {
            guards::predicate(&mut self.instructions, &self.blocks);
        }
        self.claims.name_phis(&names);
        self.print()
    }

    pub fn block_label(position: usize) -> Label {
        Label(position)
    }

    pub fn enter_block(&mut self, position: usize) {
        (self.current_block, self.part) = (position, Part::Head);
        self.place(Self::block_label(position));
    }

    /// Starts an operation, which every path through the current block runs once.
    pub fn start_operation(&mut self, inst: Inst) {
        self.claims.operations.push(inst);
        self.part = Part::Body;
        self.available.settle();
    }

    /// Nothing more in this block is of use to the others.
    pub fn start_exit(&mut self) {
        self.part = Part::Exit;
        self.available.disturb();
    }

    /// Whether `label` is that of the current block, or of an earlier one.
    pub fn is_behind(&self, label: Label) -> bool {
        label.0 <= self.current_block
    }

    /// Whether control reaches `label` by running off the end of the current block.
    pub fn falls_into(&self, label: Label) -> bool {
        label.0 == self.current_block + 1 && label.0 < self.blocks.len()
    }

    /// A label for use inside a block.
    pub fn label(&mut self) -> Label {
        self.label_count += 1;
        Label(self.label_count - 1)
    }

    pub fn place(&mut self, label: Label) {
        self.available.disturb();
        self.push(Role::Label(label), format!("{label}:"), &[], &[]);
    }

    /// Places a new label.
    pub fn here(&mut self) -> Label {
        let label = self.label();
        self.place(label);
        label
    }

    pub fn jump(&mut self, target: Label) {
        self.leave(format!("bra.uni {target};"), &[target], &[]);
    }

    /// Adds text after which control is at one of `targets`, if it is still in the function.
    pub fn leave(&mut self, text: String, targets: &[Label], reads: &[Operand]) {
        self.push(Role::Branch { targets: targets.into(), runs_on: false }, text, &[], reads);
    }

    /// Branches if the predicate `condition` equals `when`.
    pub fn branch(&mut self, condition: Operand, when: bool, target: Label) {
        let condition = self.in_register(condition);
        let not = if when { "" } else { "!" };
        let role = Role::Branch { targets: [target].into(), runs_on: true };
        self.available.disturb();
        self.push(role, format!("@{not}{condition} bra {target};"), &[], &[condition]);
    }

    pub fn register(&mut self, class: Class) -> Operand {
        let count = &mut self.register_counts[class as usize];
        *count += 1;
        Operand::Register(class, *count - 1)
    }

    /// Declares an array in local memory.
    pub fn local(&mut self, size: u64, align: u64) -> Symbol {
        let local = Local::new(self.locals.len(), size, align);
        let name = local.name().into();
        self.locals.push(local);
        name
    }

    /// The result of a cheap instruction that is a function of its operands, and is defined for all of them.
    pub fn compute(&mut self, class: Class, opcode: impl Display, operands: &[Operand]) -> Operand {
        self.compute_from(class, opcode, List(operands), operands)
    }

    /// Like [`Self::compute`], for `source` operands that are more than a list.
    pub fn compute_from(
        &mut self,
        class: Class,
        opcode: impl Display,
        source: impl Display,
        reads: &[Operand],
    ) -> Operand {
        let floats = self.available.is_settled();
        self.computation(class, &opcode, &source, reads, floats)
    }

    /// Like [`Self::compute`], for an instruction that must not run where the IR does not ask for it.
    pub fn compute_here(&mut self, class: Class, opcode: impl Display, operands: &[Operand]) -> Operand {
        self.computation(class, &opcode, &List(operands), operands, false)
    }

    fn computation(
        &mut self,
        class: Class,
        opcode: &dyn Display,
        source: &dyn Display,
        reads: &[Operand],
        floats: bool,
    ) -> Operand {
        let mut key = opcode.to_string();
        self.claims.spell(&key);
        let length = key.len();
        _ = write!(key, " {source}");
        // Sharing more than addresses between branches takes more registers than it saves instructions.
        let travels = floats && class == Class::B64 && self.style == Style::Tuned;
        self.remembered_or(key, travels, |code, key| {
            let result = code.register(class);
            let text = format!("{} {result},{};", &key[..length], &key[length..]);
            code.push(Role::Computation, text, &[result], reads).floats = floats;
            result
        })
    }

    /// The register that holds what `key` spells. If there is none yet, `write` gives one.
    pub fn remembered(&mut self, key: String, write: impl FnOnce(&mut Self) -> Operand) -> Operand {
        self.remembered_or(key, false, |code, _| write(code))
    }

    /// If the instruction `travels`, it need not be in a block that dominates this one: it will be moved to one.
    fn remembered_or(
        &mut self,
        key: String,
        travels: bool,
        write: impl FnOnce(&mut Self, &str) -> Operand,
    ) -> Operand {
        let (blocks, block) = (&self.blocks, self.current_block);
        let serves =
            |home| if travels { blocks.leads_to(home, block) } else { blocks.dominates(home, block) };
        self.available.get(&key, serves).unwrap_or_else(|| {
            let result = write(self, &key);
            self.available.insert(block, key, result);
            result
        })
    }

    pub fn access(&mut self, access: Access, is_volatile: bool) {
        let (text, (writes, reads)) = (access.to_string(), access.operands());
        let writes = SmallVec::<[Operand; 4]>::from(writes);
        let parts = (!access.writes).then(|| (self.claims.operations.len(), access.size() as u64));
        let role = if is_volatile { Role::Effect } else { Role::Access(Box::new(access)) };
        self.push(role, text, &writes, &reads).parts.extend(parts);
    }

    /// Adds text that may be left out if nothing reads what it writes.
    pub fn value(&mut self, text: String, writes: &[Operand], reads: &[Operand]) {
        self.push(Role::Value, text, writes, reads);
    }

    /// Adds text that stays.
    pub fn effect(&mut self, text: String, writes: &[Operand], reads: &[Operand]) {
        self.push(Role::Effect, text, writes, reads);
    }

    /// Overwrites a register. No other instruction writes one twice.
    pub fn assign(&mut self, register: Operand, source: Operand) {
        self.available.disturb();
        self.push(
            Role::Copy,
            format!("mov.{} {register}, {source};", register.class()),
            &[register],
            &[source],
        );
    }

    /// A new register that starts out as `source`, and may be assigned to.
    pub fn variable(&mut self, source: Operand) -> Operand {
        let register = self.register(source.class());
        self.assign(register, source);
        register
    }

    /// The value of a loop's phi in this iteration, given the register that its predecessors write.
    pub fn carried(&mut self, inbox: Operand) -> Operand {
        self.carried.insert(inbox);
        self.variable(inbox)
    }

    /// The current block is an entry of a cycle, and has a phi in these registers.
    pub fn note_cyclic(&mut self, inboxes: &[Operand]) {
        let cycle = &self.blocks.nestings[self.current_block].cycle;
        self.cyclic.extend(inboxes.iter().filter_map(|&inbox| Some((inbox, cycle.clone()?))));
    }

    /// The value of a phi that heads no loop, which is its register itself.
    pub fn joined(&mut self, inbox: Operand) -> Operand {
        self.joined.insert(inbox, self.current_block);
        inbox
    }

    pub fn in_register(&mut self, operand: Operand) -> Operand {
        match operand {
            Operand::Register(..) => operand,
            _ => self.compute(operand.class(), format_args!("mov.{}", operand.class()), &[operand]),
        }
    }

    fn push(&mut self, role: Role, text: String, writes: &[Operand], reads: &[Operand]) -> &mut Instruction {
        let index = self.instructions.len();
        self.instructions.push(Instruction {
            location: self.location.filter(|_| !matches!(role, Role::Label(_))),
            text,
            role,
            writes: writes.into(),
            results: writes.into(),
            reads: reads.into(),
            parts: Parts::new(),
            operation: self.claims.operations.len(),
            block: self.current_block,
            part: self.part,
            floats: false,
        });
        &mut self.instructions[index]
    }
}
