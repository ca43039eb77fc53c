//! The interpreter of one thread. It knows values, control flow and calls, and leaves the rest to its [`Host`].

mod bytes;

use std::ops::RangeInclusive;

use veriptx_ir::AddrSpace;

pub(super) use self::bytes::{Bytes, View};
use super::address::{FUNCTION_STRIDE, FUNCTIONS, window};
use super::cell::{Cell, low_bits};
use super::finding::{Checked, Problem, Site};
use super::program::{Bulk, Call, Code, Manner, Moment, Operation, Program, Request, Slot, Special};
use crate::program::compute;

/// Registers of all of a thread's frames, with a few more counted for each call.
const MAX_STACK_REGISTERS: usize = 1 << 23;
const MAX_CALL_DEPTH: usize = 10_000;

#[derive(Clone, Copy)]
pub(super) struct Access {
    /// In the space of `manner`.
    pub address: u64,
    pub len: u64,
    pub manner: Manner,
    pub site: Site,
}

/// The world of one running thread.
pub(super) trait Host {
    fn read(&mut self, access: Access) -> Checked<View<'_>>;
    /// Fails as `write` would, before that many bytes are made ready.
    fn probe(&mut self, access: Access) -> Checked;
    fn write(&mut self, access: Access, bytes: View<'_>) -> Checked;
    /// The addresses in, or just past, the object that `address` is in or near.
    fn bounds(&self, space: AddrSpace, address: u64) -> Option<RangeInclusive<u64>>;
    /// Gives the generic address of a new object on the stack.
    fn allocate(&mut self, size: u64, align: u64, site: Site) -> Checked<u64>;
    fn stack_depth(&self) -> usize;
    fn unwind_stack(&mut self, depth: usize);
    fn set_alive(&mut self, address: u64, alive: bool);
    fn special(&self, which: Special) -> u64;
}

/// Why a thread stopped running.
pub(super) enum Stop<'p> {
    /// Its steps ran out.
    Preempted,
    /// It may be waiting for another thread's write.
    Yielded,
    /// It goes on once the request's results are set.
    Asks(&'p Request),
    Notifies(Moment),
    Returned,
}

struct Frame<'p> {
    code: &'p Code,
    /// The next operation.
    next: usize,
    base: usize,
    stack_depth: usize,
    /// The call that made this frame.
    call: Option<&'p Call>,
}

pub(super) struct Thread<'p> {
    frame: Frame<'p>,
    callers: Vec<Frame<'p>>,
    registers: Vec<Cell>,
}

/// The bits of a value that decides where a thread goes, or what it touches.
#[inline]
pub(super) fn decisive(cell: Cell, what: &str) -> Checked<u64> {
    match cell {
        _ if cell.is_defined() => Ok(cell.bits),
        _ if cell.is_poison() => Err(Problem::Poison.fault(format!("{what} is poison"))),
        _ => {
            Err(Problem::Uninitialised.fault(format!("{what} depends on a value that was never initialised")))
        }
    }
}

impl<'p> Thread<'p> {
    /// `registers` are those of `code`, with the parameters set.
    pub fn new(code: &'p Code, registers: Vec<Cell>) -> Self {
        Self {
            frame: Frame { code, next: 0, base: 0, stack_depth: 0, call: None },
            callers: Vec::new(),
            registers,
        }
    }

    /// The instruction that was started last.
    pub fn site(&self) -> Site {
        self.frame.code.sites[self.frame.next.saturating_sub(1)]
    }

    /// The instruction that comes next.
    pub fn next_site(&self) -> Site {
        self.frame.code.sites.get(self.frame.next).copied().unwrap_or_else(|| self.site())
    }

    /// The running function, and its registers.
    pub fn frame(&mut self) -> (&'p Code, &mut [Cell]) {
        (self.frame.code, &mut self.registers[self.frame.base..])
    }

    /// A lane of up to 64 bits.
    pub fn get(&self, slot: Slot) -> Cell {
        self.registers[self.frame.base + slot.first as usize]
    }

    pub fn set(&mut self, slot: Slot, cell: Cell) {
        let mask = if cell.is_poison() { u64::MAX } else { low_bits(slot.width) };
        self.registers[self.frame.base + slot.first as usize] =
            Cell { bits: cell.bits & mask, undef: cell.undef & mask };
    }

    /// Runs until `steps` reaches `limit`, at the latest. `scratch` only saves allocations.
    pub fn run(
        &mut self,
        program: &'p Program<'_>,
        host: &mut impl Host,
        scratch: &mut Bytes,
        steps: &mut u64,
        limit: u64,
    ) -> Checked<Stop<'p>> {
        loop {
            let (code, registers) = (self.frame.code, &mut self.registers[self.frame.base..]);
            let (operation, at) = (&code.operations[self.frame.next], self.frame.next);
            self.frame.next += 1;
            let access = |registers: &[Cell], pointer: u32, manner: Manner, len: u64| {
                Checked::Ok(Access {
                    address: decisive(registers[pointer as usize], "the address")?,
                    len,
                    manner,
                    site: code.sites[at],
                })
            };
            match operation {
                Operation::Move { .. }
                | Operation::Integer(_)
                | Operation::Scalar { .. }
                | Operation::Freeze(_)
                | Operation::Gather { .. } => {
                    compute(operation, registers, |space, address| host.bounds(space, address))?;
                }
                &Operation::Assume(condition) => match registers[condition as usize] {
                    Cell::POISON | Cell { bits: 0, undef: 0 } => {
                        return Err(Problem::Undefined.fault("what is assumed here is false"));
                    }
                    _ => {}
                },
                &Operation::Special { which, to } => self.set(to, Cell::defined(host.special(which))),
                &Operation::Allocate { to, space, size, count, align } => {
                    let size = size.saturating_mul(decisive(registers[count as usize], "the size")?);
                    self.set(
                        to,
                        Cell::defined(
                            host.allocate(size, align, code.sites[at])?.wrapping_sub(window(space)),
                        ),
                    );
                }
                Operation::Load(load) if load.len > 0 => {
                    host.read(access(registers, load.pointer, load.manner, load.len)?)?
                        .unpack(&load.lanes, registers);
                }
                Operation::Store(store) if store.len > 0 => {
                    if store
                        .guard
                        .map_or(Ok(1), |guard| decisive(registers[guard as usize], "the comparison"))?
                        != 0
                    {
                        scratch.pack(store.len, &store.lanes, registers);
                        host.write(
                            access(registers, store.pointer, store.manner, store.len)?,
                            scratch.view(),
                        )?;
                    }
                }
                Operation::Load(_) | Operation::Store(_) => {}
                Operation::Bulk(bulk) => {
                    let len = decisive(registers[bulk.len as usize], "the length")?;
                    if len > 0 {
                        let from = bulk.from.map_err(|byte| registers[byte as usize]);
                        let from = match from {
                            Ok((pointer, manner)) => Ok(access(registers, pointer, manner, len)?),
                            Err(byte) => Err(byte),
                        };
                        move_bytes(host, scratch, bulk, access(registers, bulk.to.0, bulk.to.1, len)?, from)?;
                        // It is work in proportion, or a step limit would not bound the time.
                        *steps += len / 16;
                    }
                }
                &Operation::Lifetime { pointer, space, starts } => {
                    host.set_alive(registers[pointer as usize].bits.wrapping_add(window(space)), starts);
                }
                Operation::Request(request) => return Ok(Stop::Asks(request)),
                &Operation::Notify(moment) => return Ok(Stop::Notifies(moment)),
                Operation::Yield => return Ok(Stop::Yielded),
                &Operation::Jump { to, steps: taken } => {
                    self.frame.next = to as usize;
                    *steps += u64::from(taken);
                    if *steps >= limit {
                        return Ok(Stop::Preempted);
                    }
                }
                &Operation::Branch { condition, then, otherwise } => {
                    let is_taken = decisive(registers[condition as usize], "the branch's condition")? != 0;
                    self.frame.next = if is_taken { then } else { otherwise } as usize;
                }
                Operation::Switch { value, cases, default } => {
                    let cells = &registers[value.registers()];
                    cells.iter().try_for_each(|&cell| decisive(cell, "the switch's value").map(drop))?;
                    let is_chosen = |case: &veriptx_ir::Bits| {
                        (0..)
                            .step_by(64)
                            .zip(cells)
                            .all(|(low, cell)| case.extract(low, 64).to_u64() == Some(cell.bits))
                    };
                    self.frame.next =
                        cases.iter().find(|case| is_chosen(&case.0)).map_or(*default, |case| case.1) as usize;
                }
                Operation::Call(call) => self.call(program, call, host.stack_depth())?,
                Operation::Return { value, steps: taken } => {
                    *steps += u64::from(*taken);
                    if !self.leave(value, host)? {
                        return Ok(Stop::Returned);
                    }
                    if *steps >= limit {
                        return Ok(Stop::Preempted);
                    }
                }
                Operation::Unreachable => return Err(Problem::Undefined.fault("`unreachable` is reached")),
                Operation::Unsupported(what) => {
                    return Err(Problem::Unsupported.fault(format!("cannot run {what}")));
                }
            }
        }
    }

    fn call(&mut self, program: &'p Program<'_>, call: &'p Call, stack_depth: usize) -> Checked {
        let caller = self.frame.base;
        let number = call.callee.or_else(|pointer| {
            let offset =
                decisive(self.registers[caller + pointer as usize], "the callee")?.wrapping_sub(FUNCTIONS);
            let number = Some((offset / FUNCTION_STRIDE) as usize)
                .filter(|&it| offset % FUNCTION_STRIDE == 0 && it < program.functions.len());
            number.ok_or_else(|| Problem::Undefined.fault("the callee is not the address of a function"))
        })?;
        let name = || &program.module.functions[number].name;
        let code = program.functions[number].as_ref();
        let code = code.ok_or_else(|| {
            Problem::Unsupported.fault(format!("cannot run a call to @{}, which has no body", name()))
        })?;
        if code.params.last().map_or(0, |last| last.registers().end) != call.args.len() {
            return Err(
                Problem::Undefined.fault(format!("@{} is called with other parameters than it has", name()))
            );
        }
        let base = self.registers.len();
        if self.callers.len() == MAX_CALL_DEPTH || base + code.registers.len() > MAX_STACK_REGISTERS {
            return Err(
                Problem::OutOfBounds.fault(format!("the stack overflows, {} calls deep", self.callers.len()))
            );
        }
        self.registers.extend_from_slice(&code.registers);
        for (param, &arg) in (base..).zip(&call.args) {
            self.registers[param] = self.registers[caller + arg as usize];
        }
        self.callers.push(std::mem::replace(
            &mut self.frame,
            Frame { code, next: 0, base, stack_depth, call: Some(call) },
        ));
        Ok(())
    }

    /// Returns to the caller, if there is one.
    fn leave(&mut self, value: &[u32], host: &mut impl Host) -> Checked<bool> {
        let Frame { base, stack_depth, call: Some(call), .. } = self.frame else { return Ok(false) };
        if call.results.len() > value.len() {
            return Err(Problem::Undefined.fault("the caller expects another result than this"));
        }
        self.frame = self.callers.pop().expect("a frame that was called has a caller");
        for (&to, &from) in call.results.iter().zip(value) {
            self.registers[self.frame.base + to as usize] = self.registers[base + from as usize];
        }
        self.registers.truncate(base);
        host.unwind_stack(stack_depth);
        Ok(true)
    }
}

fn move_bytes(
    host: &mut impl Host,
    scratch: &mut Bytes,
    bulk: &Bulk,
    to: Access,
    from: Result<Access, Cell>,
) -> Checked {
    host.probe(to)?;
    match from {
        Ok(from) => {
            let [a, b] = [from, to].map(|access| access.address.wrapping_add(window(access.manner.space)));
            scratch.assign(host.read(from)?);
            if !bulk.may_overlap && (1..to.len).contains(&a.abs_diff(b)) {
                return Err(Problem::Undefined.fault("the two sides of a `memcpy` overlap"));
            }
        }
        Err(byte) => scratch.fill(to.len, byte),
    }
    host.write(to, scratch.view())
}
