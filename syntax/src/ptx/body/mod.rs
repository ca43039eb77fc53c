//! The translation of one function: its statements, names, operands and control flow.

mod calls;
mod control;
mod floats;
mod opaque;
mod operands;
mod passing;
mod scopes;
mod slots;
mod special;

use rustc_hash::FxHashMap;
use veriptx_ir::ssa::{Register, Registers};
use veriptx_ir::{AddrSpace, Attribute, Function, Inst, Metadata, Module, Op, Type, Value};

pub use self::calls::Interface;
use self::scopes::{Binding, Object, Scopes};
pub use self::slots::SLOT_ARRAY_BYTES;
use super::builder::Builder;
use super::debug::{self, Sources};
use super::instructions::{self, Instruction};
use super::syntax::{Place, Statement, Variable};
use super::types::Scalar;
use super::{Fault, Purpose, Result, marks, variables};

/// What stands before the number of an operand of inline asm, to make it a name.
pub const OPERAND_PREFIX: &str = "%$";

pub struct Body<'m> {
    pub module: &'m mut Module,
    pub code: Builder,
    pub registers: Registers,
    /// The manual's `CC.CF`.
    pub carry: Register,
    /// Those of the inline asm in hand.
    pub asm_operands: Vec<Register>,
    /// How many of those are its outputs, which come first.
    pub asm_outputs: usize,
    /// The bytes that a `.pragma` says the load in hand has no use for, until that takes note of them.
    pub unused_bytes: Option<u32>,
    purpose: Purpose,
    /// `None` for inline asm, which keeps the line and the location of its call.
    sources: Option<&'m Sources>,
    scopes: Scopes,
    /// The members of ranges that have been named.
    members: FxHashMap<(usize, u64), Register>,
    /// The copies in memory of scalar parameters whose address is taken.
    copies: FxHashMap<Value, Value>,
    passing: passing::Passing,
    floats: floats::Floats,
    slots: slots::Slots,
    /// What goes at the start of the entry block: allocas, and the stores that fill those copies.
    prologue: Vec<Inst>,
    /// Where `ret` finds the result.
    result: Option<Binding>,
    /// While it is set, a write to a register is a `select` on it.
    guard: Option<Value>,
    /// Counts the pieces of text that have been translated.
    fragment: usize,
    ranges: usize,
    cases: usize,
}

/// The mask of a `.pragma "used_bytes_mask"` that stands just before a plain load.
fn used_bytes(pragma: &Statement, next: &Statement) -> Option<u32> {
    let (Statement::Pragma(text), Statement::Instruction { mnemonic, .. }) = (pragma, next) else {
        return None;
    };
    let is_plain = !mnemonic.split('.').any(|it| ["volatile", "relaxed", "acquire"].contains(&it));
    let digits = text.trim_matches('"').strip_prefix("used_bytes_mask 0x")?;
    u32::from_str_radix(digits, 16).ok().filter(|_| is_plain && mnemonic.starts_with("ld."))
}

impl<'m> Body<'m> {
    /// `function` has no blocks laid out.
    pub fn new(
        module: &'m mut Module,
        sources: Option<&'m Sources>,
        function: Function,
        purpose: Purpose,
    ) -> Self {
        let mut registers = Registers::default();
        Self {
            module,
            code: Builder::new(function),
            carry: registers.declare(1, Some("carry")),
            registers,
            asm_operands: Vec::new(),
            asm_outputs: 0,
            unused_bytes: None,
            purpose,
            sources,
            scopes: Scopes::default(),
            members: FxHashMap::default(),
            copies: FxHashMap::default(),
            passing: Default::default(),
            floats: Default::default(),
            slots: Default::default(),
            prologue: Vec::new(),
            result: None,
            guard: None,
            fragment: 0,
            ranges: 0,
            cases: 0,
        }
    }

    /// Whether this is the target of a proof, which may be read as less defined than it is. A source may not.
    pub fn is_to_be_proved(&self) -> bool {
        self.purpose == Purpose::Proof && self.sources.is_some()
    }

    pub fn is_for_proof(&self) -> bool {
        self.purpose == Purpose::Proof
    }

    /// Notes something for which the function cannot be proved.
    pub fn doubt(&mut self, what: &str) {
        if self.is_to_be_proved() {
            let attributes = &mut self.code.function_mut().attributes.function;
            *attributes = attributes.with(Attribute::Text(marks::UNMODELLED.into(), what.into()));
        }
    }

    pub fn translate(&mut self, statements: &[(Place, Statement)]) -> Result<(), Fault> {
        self.fragment += 1;
        let mut labels = labels_by_scope(statements).into_iter();
        self.declare_labels(labels.next())?;
        for (index, (place, statement)) in statements.iter().enumerate() {
            let next = statements.get(index + 1).filter(|_| self.is_for_proof());
            if let Some(used) = next.and_then(|next| used_bytes(statement, &next.1)) {
                self.unused_bytes = Some(!used);
                continue;
            }
            self.statement(place, statement).map_err(|message| place.fault(message))?;
            if self.unused_bytes.take().is_some() {
                self.doubt("`used_bytes_mask` on this load");
            }
            if let Statement::Open = statement {
                self.declare_labels(labels.next())?;
            }
        }
        Ok(())
    }

    /// Runs `translate`, and takes back what it added to the function if it fails.
    pub fn attempt<T>(&mut self, translate: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let block = self.code.block();
        let (insts, blocks) = (self.code.function()[block].insts.len(), self.code.function().layout.len());
        let (writes, scopes) = (self.registers.write_count(), self.scopes.mark());
        let outcome = translate(self);
        if outcome.is_none() {
            self.code.function_mut()[block].insts.truncate(insts);
            self.code.function_mut().layout.truncate(blocks);
            self.code.resume(block);
            self.registers.roll_back(writes);
            self.scopes.roll_back(scopes);
        }
        outcome
    }

    /// Gives the function in SSA form, and declares the intrinsics that it calls.
    pub fn finish(mut self) -> Result<Function> {
        if self.floats.may_one_be_converted() {
            self.doubt("an address or a count in, or a store of a part of, a register that holds a float");
        }
        let mut function = self.code.finish();
        let entry = function.entry();
        function[entry].insts.splice(0..0, self.prologue);
        self.registers.resolve(&mut function).ok_or("this function needs too many phis")?;
        for call in function.insts().filter_map(|inst| function[inst].op.as_call()) {
            if let Some(name) = call.callee.name() {
                let declaration = || Function::new(name.clone(), call.signature.clone());
                self.module.functions.entry(name.clone()).or_insert_with(declaration);
            }
        }
        Ok(function)
    }

    fn declare_labels(&mut self, labels: Option<Vec<(&Place, &str)>>) -> Result<(), Fault> {
        labels.into_iter().flatten().try_for_each(|(place, name)| {
            let block = self.code.function_mut().create_block(Some(name.into()));
            let label = Binding::Label { block, fragment: self.fragment };
            self.scopes.declare(name, label).map_err(|message| place.fault(message))
        })
    }

    fn statement(&mut self, place: &Place, statement: &Statement) -> Result<()> {
        if self.sources.is_some() {
            self.code.line = place.line;
        }
        match statement {
            Statement::Open => self.scopes.open(),
            Statement::Close => self.scopes.close(),
            // As an event, it is allowed just where the source's asm has it too.
            Statement::Pragma(text) if self.is_for_proof() => {
                let name = format!("pragma.{}", text.replace('%', "%25").replace('/', "%2F"));
                self.call_primitive(&name, Type::Void, &[]).map(drop)
            }
            Statement::Pragma(_) => Ok(()),
            Statement::Label(name) => {
                self.note_break(false);
                self.label(name).map(|block| self.code.enter(block))
            }
            Statement::Variable(variable) => self.declare(variable).map(drop),
            Statement::Prototype(name, prototype) => {
                self.scopes.declare(name, Binding::Prototype(Interface::new(prototype)?.into()))
            }
            Statement::CallTargets(name, targets) => {
                self.doubt("`.calltargets`");
                let first = targets.first().and_then(|name| self.function_named(name));
                let interface = Interface::of(first.ok_or("expected the names of functions")?);
                self.scopes.declare(name, Binding::Prototype(interface.into()))
            }
            Statement::BranchTargets(name, labels) => {
                let blocks = labels.iter().map(|label| self.label(label)).collect::<Result<_>>()?;
                self.scopes.declare(name, Binding::BranchTargets { blocks, fragment: self.fragment })
            }
            &Statement::Location { file, line, column } => {
                let location = self.sources.and_then(|sources| {
                    sources.location(self.module, &mut self.code.function_mut(), (file, line, column))
                });
                if let Some(location) = location {
                    self.code.metadata.0 = vec![("dbg".into(), location)];
                }
                Ok(())
            }
            Statement::Instruction { guard, mnemonic, operands } => {
                let guard = guard.as_ref().map(|guard| self.read(guard, Scalar::PRED)).transpose()?;
                self.floats.start_instruction(mnemonic);
                self.note_bits(mnemonic, operands);
                let words = || mnemonic.split('.');
                let opcode = words().next().unwrap_or_default();
                if words().any(|word| word == "uni") {
                    self.promise_uniform(opcode, guard, operands)?;
                }
                if opcode != "call" && operands.first().is_some_and(|it| self.names_a_register_twice(it)) {
                    self.doubt("an instruction that writes one register twice");
                }
                let known = |body: &mut Self| {
                    let mut instruction = Instruction::new(mnemonic, operands);
                    body.instruction(guard, &mut instruction)
                        .and_then(|()| instruction.check_modifiers_used())
                };
                let unused_bytes = self.unused_bytes;
                let outcome = match self.purpose {
                    Purpose::Running => known(self),
                    Purpose::Proof => match self.attempt(|body| known(body).ok()) {
                        Some(()) => Ok(()),
                        None => {
                            self.unused_bytes = unused_bytes;
                            self.guarded(guard, |body| body.opaque(mnemonic, operands))
                        }
                    },
                };
                if guard.is_some() || !passing::STRAIGHT.contains(&opcode) {
                    self.note_break(opcode == "ret" && guard.is_none());
                }
                if opcode == "call" {
                    self.note_call(operands, guard.is_some());
                }
                outcome
            }
        }
    }

    /// A guard makes a `select` of what only computes, and a branch around anything else.
    fn instruction(&mut self, guard: Option<Value>, instruction: &mut Instruction) -> Result<()> {
        if instruction.opcode == "bra" {
            return self.branch(instruction, guard);
        }
        if !self.is_for_proof() && instructions::is_asynchronous(instruction) {
            return self.guarded(guard, |body| instructions::asynchronous(body, instruction));
        }
        if let Some(meaning) = instructions::computation(instruction) {
            self.guard = guard;
            let outcome = meaning(self, instruction);
            self.guard = None;
            return outcome;
        }
        self.guarded(guard, |body| instructions::action(instruction)(body, instruction))
    }

    fn guarded(&mut self, guard: Option<Value>, action: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let Some(condition) = guard else { return action(self) };
        let (then, otherwise) = (self.code.new_block(), self.code.new_block());
        self.code.terminate(Op::Branch { condition, then, otherwise });
        self.code.enter(then);
        action(self)?;
        self.code.enter(otherwise);
        Ok(())
    }

    fn declare(&mut self, variable: &Variable) -> Result<Binding> {
        let Variable { name, ty, size, align, .. } = *variable;
        let object = |pointer, space| Binding::Memory(Object { pointer, space, size, stride: ty.bytes() });
        let is_global =
            variable.space.is_some_and(|space| !matches!(space, AddrSpace::LOCAL | AddrSpace::PARAM));
        ensure!(is_global || variable.initializer.is_empty(), "this variable cannot have an initializer");
        let binding = match (variable.space, variable.count, variable.vector_len) {
            (None, ..) if variable.is_array => return Err("a register cannot be an array".into()),
            (None, None, None) => {
                let register = self.registers.declare(ty.width, Some(name));
                self.declare_slot(name, register);
                Binding::Register(register)
            }
            (None, None, Some(len)) => {
                Binding::Vector((0..len).map(|_| self.registers.declare(ty.width, Some(name))).collect())
            }
            (None, Some(count), None) => {
                self.ranges += 1;
                Binding::Range { id: self.ranges, count, width: ty.width }
            }
            (_, Some(_), _) => return Err("only scalar registers can be declared in ranges".into()),
            (Some(AddrSpace::PARAM), _, None) if !variable.is_array => {
                Binding::Param { register: self.registers.declare(ty.width, Some(name)), input: None }
            }
            (Some(space), ..) if is_global => object(self.declare_global(variable)?, space),
            (Some(space), ..) => {
                let array = self.allocate(variables::bytes(size), align, Some(name));
                if let Some(inst) = array.as_inst().filter(|_| self.is_to_be_proved()) {
                    let kind = if space == AddrSpace::PARAM { marks::PARAM_ARRAY } else { marks::LOOSE };
                    let mark = (kind.into(), Metadata::Inline(debug::tuple([]).into()));
                    self.code.function_mut()[inst].metadata.0.push(mark);
                }
                object(array, space)
            }
        };
        match &binding {
            _ if !ty.is_float() => {}
            Binding::Register(register) => _ = self.floats.registers.insert(*register),
            Binding::Vector(lanes) => self.floats.registers.extend(lanes.iter()),
            Binding::Range { id, .. } => _ = self.floats.ranges.insert(*id),
            _ => {}
        }
        self.bind(name, binding.clone())?;
        Ok(binding)
    }

    fn bind(&mut self, name: &str, binding: Binding) -> Result<()> {
        if super::names::may_hide_special(name) {
            self.doubt("a declaration that hides a register of ptxas");
        }
        self.scopes.declare(name, binding)
    }

    /// Makes a global of a variable that is declared inside the function.
    fn declare_global(&mut self, variable: &Variable) -> Result<Value> {
        let mut name = variable.name.to_owned();
        while variables::address_of(self.module, &name).is_some() {
            name = format!("{name}.{}", self.module.globals.len());
        }
        let mut global = variables::declare(variable, name.as_str().into())?;
        let mark =
            self.is_for_proof().then(|| veriptx_ir::Attribute::Text(super::marks::SCOPED.into(), "".into()));
        global.attributes = global.attributes.iter().cloned().chain(mark).collect();
        self.module.globals.insert(global.name.clone(), global);
        variables::initialize(self.module, &name, variable)?;
        self.global(&name).map(|object| object.pointer).ok_or_else(|| operands::undeclared(&name))
    }

    fn allocate(&mut self, element: Type, align: u64, name: Option<&str>) -> Value {
        let count = self.code.int(32, 1);
        self.add_to_prologue(Op::Alloca { element, count, align }, Type::PTR, name)
    }

    fn add_to_prologue(&mut self, op: Op, ty: Type, name: Option<&str>) -> Value {
        let data = veriptx_ir::InstData { name: name.map(Into::into), ..self.code.data(op, ty) };
        let inst = self.code.function_mut().create_inst(data);
        self.prologue.push(inst);
        inst.into()
    }
}

/// The labels outside any braces, and then those of each scope in the order that they open. A branch may
/// come before its label.
fn labels_by_scope<'s>(statements: &'s [(Place, Statement)]) -> Vec<Vec<(&'s Place, &'s str)>> {
    let (mut labels, mut open) = (vec![Vec::new()], Vec::new());
    for (place, statement) in statements {
        match statement {
            Statement::Open => {
                open.push(labels.len());
                labels.push(Vec::new());
            }
            Statement::Close => _ = open.pop(),
            Statement::Label(name) => labels[open.last().copied().unwrap_or(0)].push((place, *name)),
            _ => {}
        }
    }
    labels
}
