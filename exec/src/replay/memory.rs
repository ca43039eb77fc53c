//! The memory of a replay. It is sparse, and keeps its past, so that two replays can be compared afterwards.

use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use veriptx_ir::intrinsics::{Kind, Register};
use veriptx_ir::{AddrSpace, Value};

use super::machine::abandon;
use super::script::FIRST_STACK_SLOT;
use super::{BadAccess, Cell, Object, Replayer, Role, Script, Touch, Use, freedom};
use crate::finding::{Checked, Problem, Site};
use crate::interpreter::{Access, Bytes, Host, View};
use crate::program::{Manner, Special};

/// A longer access is followed only if it is a `memset`.
const MAX_COPY: u64 = 1 << 14;
/// A longer `memset` is kept as a layer.
const MAX_SPELLED_OUT: u64 = 256;
const NULL_PAGE: u64 = 4096;

#[derive(Clone, Copy)]
pub(super) enum Content {
    Byte(Cell),
    /// The script's bytes of this era.
    Scripted(u64),
}

/// Many bytes that were set at once.
struct Layer {
    time: u64,
    bytes: Range<u64>,
    content: Content,
}

pub(super) struct Memory<'a> {
    replayer: &'a Replayer<'a>,
    script: &'a Script,
    /// Every alloca so far, by slot, with whether it is alive. A slot is never used twice.
    stack: BTreeMap<u64, (Object, bool)>,
    frames: Vec<u64>,
    /// How many of those there were at each call that allocates.
    depths: Vec<usize>,
    /// Each value that a byte was given, with the time.
    written: FxHashMap<u64, SmallVec<[(u64, Cell); 1]>>,
    layers: FxHashMap<u64, Vec<Layer>>,
    buffer: Bytes,
    pub touches: Vec<Touch<'a>>,
    pub escaped: Vec<u64>,
    pub time: u64,
    pub interval: usize,
    /// Counts the writes that may have changed something.
    pub version: u64,
    /// The work done, in instructions' worth.
    pub steps: u64,
    pub has_read_undef: bool,
    /// Whether each free choice stays open, as the source's do.
    pub keeps_choices: bool,
    pub bad_access: Option<BadAccess>,
}

impl<'a> Memory<'a> {
    pub fn new(replayer: &'a Replayer<'a>, script: &'a Script) -> Self {
        let (stack, frames, written, layers, buffer, touches, escaped) = Default::default();
        let (time, interval, version, steps, has_read_undef) = Default::default();
        Self {
            replayer,
            script,
            stack,
            frames,
            depths: Vec::new(),
            written,
            layers,
            buffer,
            touches,
            escaped,
            time,
            interval,
            version,
            steps,
            has_read_undef,
            keeps_choices: replayer.role == Role::Source,
            bad_access: None,
        }
    }

    pub fn object(&self, address: u64) -> Option<&Object> {
        let slot = Object::slot_of(address);
        self.script.objects.get(&slot).or_else(|| Some(&self.stack.get(&slot)?.0))
    }

    pub fn is_alive(&self, address: u64) -> bool {
        self.stack.get(&Object::slot_of(address)).is_none_or(|it| it.1)
    }

    pub fn byte(&self, address: u64, time: u64) -> Cell {
        let history = self.written.get(&address).map_or(&[][..], |history| history);
        let own = history[..history.partition_point(|it| it.0 <= time)].last();
        let layers = self.layers.get(&Object::slot_of(address)).map_or(&[][..], |layers| layers);
        let since = |time| layers.partition_point(|layer| layer.time <= time);
        let later = &layers[own.map_or(0, |own| since(own.0))..since(time)];
        match (later.iter().rfind(|layer| layer.bytes.contains(&address)).map(|layer| layer.content), own) {
            (Some(Content::Byte(byte)), _) | (None, Some(&(_, byte))) => byte,
            (Some(Content::Scripted(era)), _) => self.script.byte(era, address),
            (None, None) => self.initial_byte(address),
        }
    }

    fn initial_byte(&self, address: u64) -> Cell {
        let side = usize::from(self.replayer.role == Role::Target);
        match self.object(address).and_then(|it| Some((it.initializers[side].as_ref()?, it.base))) {
            Some((bytes, base)) => {
                Cell::defined(bytes.get(address.wrapping_sub(base) as usize).copied().unwrap_or(0).into())
            }
            None => self.script.byte(0, address),
        }
    }

    /// Sets bytes, with no check.
    pub fn cover(&mut self, bytes: Range<u64>, content: Content) {
        (self.time, self.version) = (self.time + 1, self.version + 1);
        let layer = Layer { time: self.time, bytes, content };
        let layers = self.layers.entry(Object::slot_of(layer.bytes.start)).or_default();
        layers.push(layer);
        // Reads may have to look through all of them.
        self.steps += layers.len() as u64 / 4;
    }

    fn put(&mut self, address: u64, byte: Cell) {
        let byte = self.for_role(byte);
        let history = self.written.entry(address).or_default();
        self.version += u64::from(self.layers.contains_key(&Object::slot_of(address)));
        self.version += u64::from(history.last().is_none_or(|last| last.1 != byte));
        history.push((self.time, byte));
    }

    fn for_role(&self, cell: Cell) -> Cell {
        if self.keeps_choices { cell } else { freedom::chosen(cell) }
    }

    /// Checks and records an access, and gives its generic addresses.
    pub fn touch(&mut self, access: Access, usage: Use) -> Checked<Range<u64>> {
        let (start, manner) = (Object::generic(access.manner.space, access.address), access.manner);
        self.bad_access = self.judge(start..start.saturating_add(access.len), manner);
        let fault = |why: String| {
            let verb = match usage {
                Use::Read => "reads",
                Use::Write => "writes",
                Use::Promise => "counts on",
            };
            let plural = if access.len == 1 { "" } else { "s" };
            Err(Problem::Undefined.fault(format!("it {verb} {} byte{plural} {why}", access.len)))
        };
        let Some(object) = self.object(start).filter(|it| it.space().may_overlap(manner.space)) else {
            return fault(format!("at {:#x}, where its address space has no object", access.address));
        };
        let at = |why: &str| {
            fault(format!("at offset {} of {}, {why}", start.wrapping_sub(object.base) as i64, object.name))
        };
        let end = start.saturating_add(access.len);
        match () {
            () if start < object.extent.start || end > object.extent.end => return at("out of bounds"),
            () if !start.is_multiple_of(manner.align) => {
                return at(&format!("an address that is not aligned to {}", manner.align));
            }
            () if usage == Use::Write && object.is_constant => return at("which is constant"),
            () if usage == Use::Write && !self.is_alive(start) => return at("whose life has ended"),
            () => self.time += 1,
        }
        self.steps += 1 + access.len.min(MAX_COPY) / 4;
        self.touches.push(Touch {
            place: self.replayer.place(access.site),
            usage,
            bytes: start..end,
            is_plain: manner.atomic.is_none(),
            interval: self.interval,
            time: self.time,
        });
        Ok(start..end)
    }

    fn judge(&self, bytes: Range<u64>, manner: Manner) -> Option<BadAccess> {
        let Some(object) = self.script.objects.get(&Object::slot_of(bytes.start)) else {
            return (bytes.start < NULL_PAGE).then_some(BadAccess::NearNull);
        };
        // The layout of a kernel's parameters, and of shared memory, may forgive what the program does not promise.
        let is_parameter = object.is_exclusive && object.is_constant;
        let is_inside = object.extent.start <= bytes.start && bytes.end <= object.extent.end;
        match () {
            () if is_parameter || !object.space().may_overlap(manner.space) => None,
            () if !bytes.start.is_multiple_of(manner.align) => Some(BadAccess::Misaligned),
            () => (!is_inside && !object.is_variable).then_some(BadAccess::Outside(bytes)),
        }
    }

    pub fn set_bytes(&mut self, access: Access, byte: Cell) -> Checked {
        match self.touch(access, Use::Write)? {
            bytes if access.len > MAX_SPELLED_OUT => self.cover(bytes, Content::Byte(byte)),
            bytes => bytes.for_each(|address| self.put(address, byte)),
        }
        Ok(())
    }

    /// Lets callees reach the stack object at `address`, if there is one.
    pub fn escape(&mut self, address: u64) {
        let slot = Object::slot_of(address);
        if self.stack.contains_key(&slot) && !self.escaped.contains(&slot) {
            self.escaped.push(slot);
        }
    }

    fn uninitialised(&self) -> Content {
        Content::Byte(self.for_role(Cell::uninitialised(8)))
    }
}

impl Host for Memory<'_> {
    fn read(&mut self, _: usize, access: Access) -> Checked<View<'_>> {
        self.probe(0, access)?;
        let bytes = self.touch(access, Use::Read)?;
        self.buffer.fill(0, Cell::default());
        for address in bytes {
            let byte = self.byte(address, self.time);
            self.has_read_undef |= freedom::is_open(byte);
            self.buffer.data.push(byte.bits as u8);
            self.buffer.undef.push(byte.undef as u8);
        }
        Ok(self.buffer.view())
    }

    fn probe(&mut self, _: usize, access: Access) -> Checked {
        if access.len > MAX_COPY { abandon() } else { Ok(()) }
    }

    fn write(&mut self, _: usize, access: Access, bytes: View<'_>) -> Checked {
        self.probe(0, access)?;
        let range = self.touch(access, Use::Write)?;
        let is_visible =
            self.script.objects.get(&Object::slot_of(range.start)).is_some_and(|it| !it.is_exclusive);
        if access.len == 8 && is_visible {
            self.escape(bytes.cell(0, 64).bits);
        }
        (0u64..).step_by(8).zip(range).for_each(|(bit, address)| self.put(address, bytes.cell(bit, 8)));
        Ok(())
    }

    fn bounds(&self, _: usize, space: AddrSpace, address: u64) -> Option<RangeInclusive<u64>> {
        let generic = Object::generic(space, address);
        let (extent, window) = (&self.object(generic)?.extent, generic.wrapping_sub(address));
        Some(extent.start.wrapping_sub(window)..=extent.end.wrapping_sub(window))
    }

    /// An alloca's address comes from its name, so that it is the same in two versions of a function.
    fn allocate(&mut self, _: usize, size: u64, align: u64, site: Site) -> Checked<u64> {
        let place = self.replayer.place(site);
        let is_alloca = matches!(place.data().op, veriptx_ir::Op::Alloca { .. });
        let name = place.data().name.as_deref().filter(|_| is_alloca);
        let label = name.map_or("a stack object".into(), |name| format!("%{name}"));
        let first = FIRST_STACK_SLOT + name.map_or(0, |name| self.script.draw(name) % (FIRST_STACK_SLOT / 2));
        let mut free = (first..).map_while(|number| Object::new(&label, AddrSpace::LOCAL, number));
        let free = free.find(|object: &Object| !self.stack.contains_key(&object.slot()));
        let Some(object) = free.and_then(|object| object.sized(size, align)) else { return abandon() };

        let starts_it = |inst: veriptx_ir::Inst| {
            let op = &place.function[inst].op;
            op.intrinsic() == Some(Kind::LifetimeStart) && op.operands().contains(&&Value::from(place.inst))
        };
        let (base, is_alive) = (object.base, !place.function.insts().any(starts_it));
        self.steps += 4 + self.stack.len() as u64 + place.function.insts().count() as u64 / 16;
        self.frames.push(base);
        self.stack.insert(object.slot(), (object, false));
        self.set_alive(0, base, is_alive);
        Ok(base)
    }

    fn push_frame(&mut self, _: usize) {
        self.depths.push(self.frames.len());
    }

    fn pop_frame(&mut self, _: usize) {
        let depth = self.depths.pop().unwrap_or(0);
        for base in self.frames.split_off(depth.min(self.frames.len())) {
            self.stack
                .entry(Object::slot_of(base))
                .and_modify(|it| *it = (Object { extent: base..base, ..it.0.clone() }, false));
        }
    }

    fn set_alive(&mut self, _: usize, address: u64, alive: bool) {
        let Some((object, is_alive)) = self.stack.get_mut(&Object::slot_of(address)) else { return };
        *is_alive = alive;
        let extent = object.extent.clone();
        self.cover(extent, if alive { self.uninitialised() } else { Content::Byte(Cell::POISON) });
    }

    fn special(&self, _: usize, which: Special) -> u64 {
        let script = self.script;
        u64::from(match which {
            Special::Bounded(Register::Tid(axis)) => script.thread_index()[usize::from(axis)],
            Special::Bounded(Register::Ntid(axis)) => script.block[usize::from(axis)],
            Special::Bounded(Register::Ctaid(axis)) => script.block_index[usize::from(axis)],
            Special::Bounded(Register::Nctaid(axis)) => script.grid[usize::from(axis)],
            Special::Bounded(Register::LaneId) => script.thread % 32,
            // The size of a warp. No other register is read in a replay.
            _ => 32,
        })
    }
}
