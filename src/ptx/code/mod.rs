//! The body of one PTX function, as it is being written.
//!
//! Selection is generous: it computes every value, even one that its users fold into themselves. Printing
//! then leaves out the instructions whose results nothing reads.

mod operand;
mod print;

use std::fmt::{self, Display};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use veriptx_ir::Symbol;

pub use self::operand::{Class, List, Operand, low_mask};
use super::Arch;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
    /// The low and the high half that the register was made of.
    pub halves: FxHashMap<Operand, [Operand; 2]>,
    /// The register that two halves were taken from.
    pub wholes: FxHashMap<[Operand; 2], Operand>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Label,
    /// It only writes its results.
    Value,
    Effect,
}

struct Instruction {
    text: String,
    role: Role,
    writes: SmallVec<[Operand; 1]>,
    reads: SmallVec<[Operand; 3]>,
    location: Option<Location>,
}

pub struct Code {
    pub arch: Arch,
    /// Whether `float` arithmetic flushes subnormal numbers to zero.
    pub flushes: bool,
    /// Where the next instructions come from.
    pub location: Option<Location>,
    pub facts: Facts,
    instructions: Vec<Instruction>,
    /// The first labels are those of the blocks, in order.
    block_count: usize,
    current_block: usize,
    label_count: usize,
    register_counts: [u32; Class::ALL.len()],
    locals: Vec<String>,
    /// What has been computed since the last label or assignment.
    available: FxHashMap<String, Operand>,
}

impl Code {
    pub fn new(arch: Arch, flushes: bool, block_count: usize) -> Self {
        Self {
            arch,
            flushes,
            location: None,
            facts: Facts::default(),
            instructions: Vec::new(),
            block_count,
            current_block: 0,
            label_count: block_count,
            register_counts: Default::default(),
            locals: Vec::new(),
            available: FxHashMap::default(),
        }
    }

    pub fn block_label(position: usize) -> Label {
        Label(position)
    }

    pub fn enter_block(&mut self, position: usize) {
        self.current_block = position;
        self.place(Self::block_label(position));
    }

    /// Whether control reaches `label` by running off the end of the current block.
    pub fn falls_into(&self, label: Label) -> bool {
        label.0 == self.current_block + 1 && label.0 < self.block_count
    }

    /// A label for use inside a block.
    pub fn label(&mut self) -> Label {
        self.label_count += 1;
        Label(self.label_count - 1)
    }

    pub fn place(&mut self, label: Label) {
        self.forget();
        self.push(Role::Label, format!("{label}:"), &[], &[]);
    }

    /// Places a new label.
    pub fn here(&mut self) -> Label {
        let label = self.label();
        self.place(label);
        label
    }

    pub fn jump(&mut self, target: Label) {
        self.effect(format!("bra.uni {target};"), &[], &[]);
    }

    /// Branches if the predicate `condition` equals `when`.
    pub fn branch(&mut self, condition: Operand, when: bool, target: Label) {
        let condition = self.in_register(condition);
        let not = if when { "" } else { "!" };
        self.effect(format!("@{not}{condition} bra {target};"), &[], &[condition]);
    }

    pub fn register(&mut self, class: Class) -> Operand {
        let count = &mut self.register_counts[class as usize];
        *count += 1;
        Operand::Register(class, *count - 1)
    }

    pub fn uses_class(&self, class: Class) -> bool {
        self.register_counts[class as usize] > 0
    }

    /// Declares an array in local memory.
    pub fn local(&mut self, size: u64, align: u64) -> Symbol {
        let name = format!("$local{}", self.locals.len());
        self.locals.push(format!(".local .align {align} .b8 {name}[{}];", size.max(1)));
        name.into()
    }

    /// The result of an instruction that is a function of its operands.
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
        let key = format!("{opcode} {source}");
        if let Some(&result) = self.available.get(&key) {
            return result;
        }
        let result = self.register(class);
        self.available.insert(key, result);
        self.value(format!("{opcode} {result}, {source};"), &[result], reads);
        result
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
        self.forget();
        self.value(format!("mov.{} {register}, {source};", register.class()), &[register], &[source]);
    }

    /// A new register that starts out as `source`, and may be assigned to.
    pub fn variable(&mut self, source: Operand) -> Operand {
        let register = self.register(source.class());
        self.assign(register, source);
        register
    }

    pub fn in_register(&mut self, operand: Operand) -> Operand {
        match operand {
            Operand::Register(..) => operand,
            _ => self.compute(operand.class(), format_args!("mov.{}", operand.class()), &[operand]),
        }
    }

    fn forget(&mut self) {
        // Clearing would cost as much as the largest block so far, each time.
        self.available = FxHashMap::default();
    }

    fn push(&mut self, role: Role, text: String, writes: &[Operand], reads: &[Operand]) {
        let location = self.location.filter(|_| role != Role::Label);
        let instruction = Instruction { text, role, writes: writes.into(), reads: reads.into(), location };
        self.instructions.push(instruction);
    }
}
