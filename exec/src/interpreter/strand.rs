//! Lanes that are at one place, and run each operation together.

use super::{Access, Host, Stop, Turn, decisive};
use crate::address::{FUNCTION_STRIDE, FUNCTIONS, window};
use crate::cell::{Cell, low_bits};
use crate::finding::{Checked, Problem, Site, in_lane};
use crate::program::{Bulk, Call, Code, Manner, Operation, Program, Transfer, compute};
use crate::register::{Register, copy, each};

/// Of all of a thread's frames.
const MAX_STACK_REGISTERS: usize = 1 << 22;
const MAX_CALL_DEPTH: usize = 10_000;

#[derive(Clone, Copy)]
struct Frame<'p> {
    code: &'p Code,
    /// The next operation.
    next: usize,
    base: usize,
    /// The call that made this frame.
    call: Option<&'p Call>,
}

#[derive(Clone)]
pub(super) struct Strand<'p> {
    pub lanes: u32,
    frame: Frame<'p>,
    callers: Vec<Frame<'p>>,
}

/// Fails unless `register` is defined in all `lanes`.
#[inline]
fn require<const N: usize>(register: &Register<N>, lanes: u32, what: &str) -> Checked {
    match each(lanes & register.tainted).next() {
        Some(lane) => decisive(register.get(lane), what).map(drop).map_err(in_lane(lane)),
        None => Ok(()),
    }
}

#[inline(always)]
fn try_each(lanes: u32, mut action: impl FnMut(usize) -> Checked) -> Checked {
    for lane in each(lanes) {
        action(lane).map_err(in_lane(lane))?;
    }
    Ok(())
}

impl<'p> Strand<'p> {
    pub fn new(code: &'p Code, lanes: u32) -> Self {
        Self { lanes, frame: Frame { code, next: 0, base: 0, call: None }, callers: Vec::new() }
    }

    pub fn frame(&self) -> (&'p Code, usize) {
        (self.frame.code, self.frame.base)
    }

    /// The instruction of the operation that is so far behind the next.
    pub fn site(&self, behind: usize) -> Site {
        let sites = &self.frame.code.sites;
        sites[self.frame.next.saturating_sub(behind).min(sites.len() - 1)]
    }

    /// Sorts strands as the code does. One that is in a call is behind one that has returned from it.
    pub fn position(&self) -> impl Iterator<Item = usize> {
        self.callers.iter().map(|it| 2 * it.next - 1).chain([2 * self.frame.next])
    }

    pub fn is_with(&self, other: &Self) -> bool {
        let are_alike = |(a, b): (&Frame, &Frame)| a.next == b.next && std::ptr::eq(a.code, b.code);
        are_alike((&self.frame, &other.frame))
            && self.callers.len() == other.callers.len()
            && self.callers.iter().zip(&other.callers).all(are_alike)
    }

    /// Moves those of its lanes that are among `lanes` to a strand of their own.
    pub fn split_off(&mut self, lanes: u32) -> Self {
        let part = Self { lanes: self.lanes & lanes, ..self.clone() };
        self.lanes &= !lanes;
        part
    }

    /// The lanes that go another way than the first are added to `others`.
    pub fn run<const N: usize>(
        &mut self,
        program: &'p Program<'_>,
        host: &mut impl Host,
        turn: &mut Turn,
        all: &mut Vec<Register<N>>,
        others: &mut Vec<Self>,
        mut is_alone: bool,
    ) -> Checked<Stop<'p>> {
        loop {
            let (code, at, registers) = (self.frame.code, self.frame.next, &mut all[self.frame.base..]);
            let first = self.lanes.trailing_zeros() as usize;
            self.frame.next += 1;
            // Those that differ from the first lane wait to run this operation again.
            let mut leave_out = |this: &mut Self, differs: &dyn Fn(usize) -> bool| {
                let lanes =
                    each(this.lanes).filter(|&lane| differs(lane)).fold(0, |all, lane| all | 1 << lane);
                if lanes != 0 {
                    let mut rest = this.split_off(lanes);
                    (rest.frame.next, is_alone) = (at, false);
                    others.push(rest);
                }
            };
            let steps = match &code.operations[at] {
                Operation::Request(request) => return Ok(Stop::Asks(request)),
                &Operation::Notify(moment) => return Ok(Stop::Notifies(moment)),
                Operation::Yield => return Ok(Stop::Yielded),
                &Operation::Jump { to, steps } => {
                    self.frame.next = to as usize;
                    steps
                }
                &Operation::Branch { condition, then, otherwise } => {
                    let condition = &registers[condition as usize];
                    require(condition, self.lanes, "the branch's condition")?;
                    let taken = condition.truths() & self.lanes;
                    self.frame.next = otherwise as usize;
                    if taken != 0 && taken != self.lanes {
                        others.push(self.split_off(!taken));
                        is_alone = false;
                    }
                    if taken != 0 {
                        self.frame.next = then as usize;
                    }
                    continue;
                }
                Operation::Switch { value, cases, default } => {
                    let words = &registers[value.registers()];
                    words.iter().try_for_each(|word| require(word, self.lanes, "the switch's value"))?;
                    leave_out(self, &|lane| words.iter().any(|word| word.bits[lane] != word.bits[first]));
                    let is_chosen = |case: &veriptx_ir::Bits| {
                        let mut parts = (0..).step_by(64).zip(words);
                        parts.all(|(low, word)| case.extract(low, 64).to_u64() == Some(word.bits[first]))
                    };
                    self.frame.next =
                        cases.iter().find(|case| is_chosen(&case.0)).map_or(*default, |case| case.1) as usize;
                    continue;
                }
                Operation::Call(call) => {
                    let number = call.callee.or_else(|pointer| {
                        let pointer = &registers[pointer as usize];
                        require(pointer, self.lanes, "the callee")?;
                        leave_out(self, &|lane| pointer.bits[lane] != pointer.bits[first]);
                        function_at(program, pointer.bits[first])
                    })?;
                    self.call(program, host, all, call, number)?;
                    continue;
                }
                Operation::Return { value, steps } => {
                    if !self.leave(host, all, value)? {
                        turn.steps += u64::from(*steps) * u64::from(self.lanes.count_ones());
                        return Ok(Stop::Returned);
                    }
                    *steps
                }
                &Operation::Serial { len } => {
                    self.frame.next += len as usize;
                    let (start, stride) = (turn.shuffle as usize, turn.shuffle as usize >> 5 | 1);
                    for lane in
                        (0..N).map(|it| (start + it * stride) % N).filter(|it| self.lanes >> it & 1 == 1)
                    {
                        (at + 1..self.frame.next)
                            .try_for_each(|at| perform(code, at, host, turn, registers, 1 << lane))?;
                    }
                    continue;
                }
                _ => {
                    perform(code, at, host, turn, registers, self.lanes)?;
                    continue;
                }
            };
            turn.steps += u64::from(steps) * u64::from(self.lanes.count_ones());
            if turn.steps >= turn.limit {
                return Ok(Stop::Preempted);
            }
            if !is_alone {
                return Ok(Stop::Regroups);
            }
        }
    }

    fn call<const N: usize>(
        &mut self,
        program: &'p Program<'_>,
        host: &mut impl Host,
        registers: &mut Vec<Register<N>>,
        call: &'p Call,
        number: usize,
    ) -> Checked {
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
        let (caller, base) = (self.frame.base, self.frame.base + self.frame.code.registers.len());
        let end = base + code.registers.len();
        if self.callers.len() == MAX_CALL_DEPTH || end > MAX_STACK_REGISTERS {
            return Err(
                Problem::OutOfBounds.fault(format!("the stack overflows, {} calls deep", self.callers.len()))
            );
        }
        registers.resize_with(end.max(registers.len()), Register::default);
        code.load_constants(&mut registers[base..], self.lanes);
        (base..)
            .zip(&call.args)
            .for_each(|(to, &arg)| copy(registers, to, caller + arg as usize, self.lanes));
        each(if code.allocates { self.lanes } else { 0 }).for_each(|lane| host.push_frame(lane));
        self.callers
            .push(std::mem::replace(&mut self.frame, Frame { code, next: 0, base, call: Some(call) }));
        Ok(())
    }

    /// Returns to the caller, if there is one.
    fn leave<const N: usize>(
        &mut self,
        host: &mut impl Host,
        registers: &mut [Register<N>],
        value: &[u32],
    ) -> Checked<bool> {
        let Frame { code, base, call: Some(call), .. } = self.frame else { return Ok(false) };
        if call.results.len() > value.len() {
            return Err(Problem::Undefined.fault("the caller expects another result than this"));
        }
        self.frame = self.callers.pop().expect("a frame that was called has a caller");
        for (&to, &from) in call.results.iter().zip(value) {
            copy(registers, self.frame.base + to as usize, base + from as usize, self.lanes);
        }
        each(if code.allocates { self.lanes } else { 0 }).for_each(|lane| host.pop_frame(lane));
        Ok(true)
    }
}

fn function_at(program: &Program<'_>, address: u64) -> Checked<usize> {
    let offset = address.wrapping_sub(FUNCTIONS);
    let number = Some((offset / FUNCTION_STRIDE) as usize)
        .filter(|&it| offset.is_multiple_of(FUNCTION_STRIDE) && it < program.functions.len());
    number.ok_or_else(|| Problem::Undefined.fault("the callee is not the address of a function"))
}

/// Runs an operation after which each lane goes on to the next.
fn perform<const N: usize>(
    code: &Code,
    at: usize,
    host: &mut impl Host,
    turn: &mut Turn,
    registers: &mut [Register<N>],
    lanes: u32,
) -> Checked {
    let site = code.sites[at];
    let access = |registers: &[Register<N>], lane, pointer: u32, manner: Manner, len: u64| {
        let address = decisive(registers[pointer as usize].get(lane), "the address")?;
        Checked::Ok(Access { address, len, manner, site })
    };
    match &code.operations[at] {
        &Operation::Assume(condition) => {
            try_each(lanes, |lane| match registers[condition as usize].get(lane) {
                Cell::POISON | Cell { bits: 0, undef: 0 } => {
                    Err(Problem::Undefined.fault("what is assumed here is false"))
                }
                _ => Ok(()),
            })
        }
        &Operation::Special { which, to } => try_each(lanes, |lane| {
            registers[to.first as usize]
                .set(lane, Cell::defined(host.special(lane, which) & low_bits(to.width)));
            Ok(())
        }),
        &Operation::Allocate { to, space, size, count, align } => try_each(lanes, |lane| {
            let size = size.saturating_mul(decisive(registers[count as usize].get(lane), "the size")?);
            let address = host.allocate(lane, size, align, site)?.wrapping_sub(window(space));
            registers[to.first as usize].set(lane, Cell::defined(address & low_bits(to.width)));
            Ok(())
        }),
        Operation::Load(transfer) | Operation::Store(transfer) if transfer.len == 0 => Ok(()),
        Operation::Load(load) => {
            let like =
                access_like(code, at, load, registers, lanes, |lane, it| host.read(lane, it).map(drop))?;
            try_each(
                lanes,
                #[inline(always)]
                |lane| {
                    let address = registers[load.pointer as usize].bits[lane % N];
                    host.read(lane, Access { address, ..like })?.unpack(&load.lanes, registers, lane % N);
                    Ok(())
                },
            )
        }
        Operation::Store(store) => {
            let guard = store.guard.map(|guard| &registers[guard as usize]);
            guard.map_or(Ok(()), |guard| require(guard, lanes, "the comparison"))?;
            let lanes = lanes & guard.map_or(lanes, Register::truths);
            let like = access_like(code, at, store, registers, lanes, |lane, it| host.probe(lane, it))?;
            try_each(
                lanes,
                #[inline(always)]
                |lane| {
                    let address = registers[store.pointer as usize].bits[lane % N];
                    host.write(
                        lane,
                        Access { address, ..like },
                        turn.scratch.pack(store.len, &store.lanes, registers, lane % N),
                    )
                },
            )
        }
        Operation::Bulk(bulk) => try_each(lanes, |lane| {
            let len = decisive(registers[bulk.len as usize].get(lane), "the length")?;
            if len == 0 {
                return Ok(());
            }
            let from = match bulk.from {
                Ok((pointer, manner)) => Ok(access(registers, lane, pointer, manner, len)?),
                Err(byte) => Err(registers[byte as usize].get(lane)),
            };
            move_bytes(host, lane, turn, bulk, access(registers, lane, bulk.to.0, bulk.to.1, len)?, from)
        }),
        &Operation::Lifetime { pointer, space, starts } => try_each(lanes, |lane| {
            host.set_alive(lane, registers[pointer as usize].bits[lane].wrapping_add(window(space)), starts);
            Ok(())
        }),
        Operation::Unreachable => Err(Problem::Undefined.fault("`unreachable` is reached")),
        Operation::Unsupported(what) => Err(Problem::Unsupported.fault(format!("cannot run {what}"))),
        operation => {
            compute(operation, registers, lanes, &|lane, space, address| host.bounds(lane, space, address))
        }
    }
}

/// What the accesses of `lanes` have in common, if all their addresses are defined.
#[inline(always)]
fn access_like<const N: usize>(
    code: &Code,
    at: usize,
    transfer: &Transfer,
    registers: &[Register<N>],
    lanes: u32,
    attempt: impl FnOnce(usize, Access) -> Checked,
) -> Checked<Access> {
    let like = Access { address: 0, len: transfer.len, manner: transfer.manner, site: code.sites[at] };
    let pointer = &registers[transfer.pointer as usize];
    // "Outside this buffer" says more than "poison". A replay needs to know that it is poison, though.
    if let Some(lane) = each(lanes & pointer.tainted).next().filter(|_| N > 1)
        && let Some(address) = code.stray_address(at, registers, lane, transfer.pointer)
    {
        attempt(lane, Access { address, ..like }).map_err(in_lane(lane))?;
    }
    require(pointer, lanes, "the address").map(|()| like)
}

fn move_bytes(
    host: &mut impl Host,
    lane: usize,
    turn: &mut Turn,
    bulk: &Bulk,
    to: Access,
    from: Result<Access, Cell>,
) -> Checked {
    host.probe(lane, to)?;
    match from {
        Ok(from) => {
            let [a, b] = [from, to].map(|access| access.address.wrapping_add(window(access.manner.space)));
            turn.scratch.assign(host.read(lane, from)?);
            if !bulk.may_overlap && (1..to.len).contains(&a.abs_diff(b)) {
                return Err(Problem::Undefined.fault("the two sides of a `memcpy` overlap"));
            }
        }
        Err(byte) => turn.scratch.fill(to.len, byte),
    }
    // It is work in proportion, or a step limit would not bound the time.
    turn.steps += to.len / 16;
    host.write(lane, to, turn.scratch.view())
}
