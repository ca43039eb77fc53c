//! Accesses. Slots are small, so that they overlap often.

use veriptx_ir::BinaryOp;

use super::values::Operand;
use super::{LOG, SLOT, THREADS, Writer};
use crate::analysis::bits::LaneOp;

/// `@tile` has a slot for each thread. `@unread` is only ever written.
pub(super) const DEFINITIONS: &str = "\
@tile = internal addrspace(3) global [256 x i8] undef, align 16
@unread = internal addrspace(3) global [4 x i32] undef, align 4
@table = addrspace(4) constant [8 x i64] [i64 1, i64 -1, i64 255, i64 65536, i64 -4096, i64 77, i64 0, i64 4294967296], align 16

declare ptr @malloc(i64)
declare void @free(ptr)

define internal void @stir(ptr %slot) noinline {
  %word = load i32, ptr %slot
  %stirred = mul i32 %word, 31
  store i32 %stirred, ptr %slot
  ret void
}
";

/// A pointer to `SLOT` bytes, aligned to 16, that no other thread touches.
#[derive(Clone)]
pub(super) struct Slot {
    pub pointer: String,
    pub space: u32,
}

impl Slot {
    fn new(pointer: impl Into<String>, space: u32) -> Self {
        Self { pointer: pointer.into(), space }
    }
}

/// With its type.
impl std::fmt::Display for Slot {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "ptr addrspace({}) {}", self.space, self.pointer)
    }
}

impl Writer<'_, '_> {
    pub(super) fn open_slots(&mut self) {
        self.line("%local = alloca [64 x i8], align 16");
        self.line("%tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()");
        self.line("%block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()");
        self.line(format_args!("%first = mul i32 %block, {THREADS}"));
        self.line("%id = add i32 %first, %tid");
        self.line(format_args!("%in = getelementptr inbounds [{SLOT} x i8], ptr %input, i32 %id"));
        self.line(format_args!(
            "%diary = getelementptr inbounds [{LOG} x i8], ptr addrspace(1) %log, i32 %id"
        ));
        let own = self.slot_of(&Slot::new("%own", 0), "%id");
        let restricted = self.slot_of(&Slot::new("%restricted", 1), "%id");
        self.slots.extend([own, restricted]);
        let tile = self.slot_of(&Slot::new("@tile", 3), "%tid");
        self.fill(&tile, SLOT, 16);
        self.slots.push(tile);
        // The validator takes what comes out of an alloca to be possibly `undef`, and then less is rewritten.
        if self.choose.chance(2) {
            self.fill(&Slot::new("%local", 0), SLOT, 16);
            self.slots.push(Slot::new("%local", 0));
        }
    }

    /// Copies some of the slots that the launch does not show into the log.
    pub(super) fn close_slots(&mut self) {
        for (index, slot) in (1..).zip(self.slots.split_off(2).into_iter().take(2)) {
            if !self.choose.chance(3) {
                let to = self.offset(&Slot::new("%diary", 1), LOG - index * SLOT);
                self.line(format_args!(
                    "call void @llvm.memcpy.p1.p{}.i64({to}, {slot}, i64 {SLOT}, i1 false)",
                    slot.space
                ));
            }
        }
    }

    pub(super) fn slot_of(&mut self, all: &Slot, thread: &str) -> Slot {
        Slot::new(
            self.compute(format_args!("getelementptr inbounds [{SLOT} x i8], {all}, i32 {thread}")),
            all.space,
        )
    }

    fn offset(&mut self, slot: &Slot, bytes: u32) -> Slot {
        let flags = self.choose.pick(&["", "inbounds", "inbounds nuw"]);
        match bytes {
            0 => slot.clone(),
            _ => Slot::new(
                self.compute(format_args!("getelementptr {flags} i8, {slot}, i64 {bytes}")),
                slot.space,
            ),
        }
    }

    fn any_slot(&mut self) -> Slot {
        self.choose.pick(&self.slots)
    }

    /// The address of `size` bytes in `slot`, and an alignment that it has.
    pub(super) fn address(&mut self, slot: &Slot, size: u32) -> (Slot, u32) {
        let step = if self.choose.chance(8) { 1 } else { size.next_power_of_two().min(16) };
        let bytes = step * self.choose.below((SLOT / 2).saturating_sub(size) / step + 1);
        let mut address = self.offset(slot, bytes);
        if size <= SLOT / 2 && self.choose.chance(6) {
            let any = self.variable(32, false);
            let index = self.binary(BinaryOp::And, any, 1);
            address.pointer = self.compute(format_args!("getelementptr [16 x i8], {address}, {index}"));
        }
        (address, if self.choose.chance(2) { 1 << (bytes | 16).trailing_zeros() } else { step })
    }

    /// A value that nothing is known of.
    pub(super) fn input(&mut self, width: u32) -> Operand {
        let bytes = 8 * self.choose.below(SLOT / 8);
        let address = self.offset(&Slot::new("%in", 0), bytes);
        let loaded =
            Operand::defined(self.compute(format_args!("load i{}, {address}", width.max(8))), width.max(8));
        if width == 1 { self.apply(LaneOp::Resize(1), "", 1, &[loaded]) } else { loaded }
    }

    /// Lets the launch show the latest value, or some of its bits.
    pub(super) fn log_recent(&mut self) {
        let Some(mut value) = self.values.last().cloned() else { return };
        if value.width == 1 || self.choose.chance(4) {
            let width = if value.width == 64 { 32 } else { 8 };
            value = if width == value.width {
                value
            } else {
                self.apply(LaneOp::Resize(width), "", width, &[value])
            };
        }
        self.logged = (self.logged + 8) % (LOG - 2 * SLOT);
        let address = self.offset(&Slot::new("%diary", 1), self.logged);
        self.line(format_args!("store {value}, {address}"));
    }

    pub(super) fn access(&mut self) {
        let (slot, width) = (self.any_slot(), self.choose.pick(&[32, 8, 16, 64]));
        match self.choose.below(16) {
            0..=2 => self.store(&slot, width),
            3 | 4 => self.load(&slot, width),
            5 | 6 => self.adjacent_stores(&slot, width),
            7 => {
                let size = self.choose.pick(&[16, 32, 8, 12, 48, 5]);
                let (address, align) = self.address(&slot, size);
                self.fill(&address, size, align);
            }
            8 => self.copy(&slot),
            9 => self.store_back(&slot, width),
            10 => self.store_vector(&slot),
            11 => self.ordered_access(&slot, width),
            12 => self.other_name(slot),
            13 => self.load(&Slot::new("@table", 4), width),
            14 => self.use_the_heap(width),
            _ => {
                let spare = self.compute("getelementptr i32, ptr addrspace(3) @unread, i32 %tid");
                self.line(format_args!("store i32 %n, ptr addrspace(3) {spare}"));
            }
        }
    }

    fn store(&mut self, slot: &Slot, width: u32) {
        let ((address, align), value) = (self.address(slot, width / 8), self.stored(width));
        self.line(format_args!("store {value}, {address}, align {align}"));
    }

    fn stored(&mut self, width: u32) -> Operand {
        if self.choose.chance(2) { self.constant(width) } else { self.variable(width, self.stores_poison) }
    }

    pub(super) fn load(&mut self, slot: &Slot, width: u32) {
        let (address, align) = self.address(slot, width / 8);
        let promise = if !self.stores_poison && !self.choose.chance(4) { ", !noundef !{}" } else { "" };
        let text = self.compute(format_args!("load i{width}, {address}, align {align}{promise}"));
        self.values.push(Operand { text, width, may_be_poison: self.stores_poison });
        if self.choose.chance(2) {
            self.log_recent();
        }
    }

    /// Perhaps over a wide constant.
    fn adjacent_stores(&mut self, slot: &Slot, width: u32) {
        let (count, size) = (self.choose.pick(&[2, 4, 3]), width / 8);
        let (start, align) = self.address(slot, count * size);
        if count * size <= 8 && self.choose.chance(2) {
            let wide = self.constant(8 * count * size);
            self.line(format_args!("store {wide}, {start}, align {align}"));
        }
        let first = self.choose.below(count);
        for bytes in (0..count - u32::from(self.choose.chance(4))).map(|index| (first + index) % count * size)
        {
            let (address, value) = (self.offset(&start, bytes), self.stored(width));
            self.line(format_args!(
                "store {value}, {address}, align {}",
                1 << (align | bytes).trailing_zeros()
            ));
        }
    }

    fn fill(&mut self, address: &Slot, size: u32, align: u32) {
        let byte = if self.choose.chance(4) {
            self.input(8)
        } else {
            Operand::number(8, self.choose.pick(&[0, 0, 255, 7]))
        };
        let Slot { pointer, space } = address;
        self.line(format_args!(
            "call void @llvm.memset.p{space}.i64(ptr addrspace({space}) align {align} {pointer}, {byte}, i64 {size}, i1 false)"
        ));
    }

    fn copy(&mut self, slot: &Slot) {
        // Two names may be of one slot, so only the input is sure not to overlap.
        let (name, source) = if self.choose.chance(2) {
            ("memcpy", Slot::new("%in", 0))
        } else {
            ("memmove", self.any_slot())
        };
        let size = self.choose.pick(&[16, 8, 32, 24, 3]);
        let ((to, to_align), (from, from_align)) = (self.address(slot, size), self.address(&source, size));
        self.line(format_args!(
            "call void @llvm.{name}.p{0}.p{1}.i64(ptr addrspace({0}) align {to_align} {2}, ptr addrspace({1}) align {from_align} {3}, i64 {size}, i1 false)",
            to.space, from.space, to.pointer, from.pointer
        ));
    }

    /// Something else may happen between the load and the store.
    fn store_back(&mut self, slot: &Slot, width: u32) {
        let (address, align) = self.address(slot, width / 8);
        let value = self.compute(format_args!("load i{width}, {address}, align {align}"));
        if self.choose.chance(2) && self.has_more() {
            self.statement(usize::MAX);
        }
        self.line(format_args!("store i{width} {value}, {address}, align {align}"));
    }

    fn store_vector(&mut self, slot: &Slot) {
        let ty = self.choose.pick(&["<4 x i32>", "<2 x i64>", "<8 x i16>"]);
        let (address, align) = self.address(slot, 16);
        let value = if self.choose.chance(2) {
            "zeroinitializer".into()
        } else {
            self.compute(format_args!("load {ty}, ptr %in, align 16"))
        };
        self.line(format_args!("store {ty} {value}, {address}, align {align}"));
    }

    /// Atomic operations are on the thread's own global memory, where their results are certain.
    fn ordered_access(&mut self, slot: &Slot, width: u32) {
        let (own, bytes, value) =
            (self.slots[0].clone(), 8 * self.choose.below(4), self.operand(width.max(32), false));
        let ordering = self.choose.pick(&["monotonic", "seq_cst", "acquire", "release"]);
        match self.choose.below(3) {
            0 => {
                let address = self.offset(slot, bytes);
                self.line(format_args!("store volatile {value}, {address}"));
            }
            1 if !self.stores_poison => {
                let (address, op) =
                    (self.offset(&own, bytes), self.choose.pick(&["add", "xchg", "umax", "xor"]));
                let old = self.compute(format_args!("atomicrmw {op} {address}, {value} {ordering}"));
                self.values.push(Operand::defined(old, value.width));
            }
            _ => self.line(format_args!("fence {}", ordering.replace("monotonic", "acq_rel"))),
        }
    }

    /// Lets a slot escape, gives it a generic name, or mixes it with another.
    fn other_name(&mut self, slot: Slot) {
        let generic = match slot.space {
            0 => slot,
            _ => Slot::new(self.compute(format_args!("addrspacecast {slot} to ptr")), 0),
        };
        match self.choose.below(3) {
            0 => self.slots.push(generic),
            1 => self.line(format_args!("call void @stir({generic})")),
            _ => {
                let (condition, own) = (self.comparison(false), self.slots[0].clone());
                let either = self.compute(format_args!("select {condition}, {generic}, {own}"));
                self.slots.push(Slot::new(either, 0));
            }
        }
    }

    fn use_the_heap(&mut self, width: u32) {
        let block = Slot::new(self.compute(format_args!("call ptr @malloc(i64 {SLOT})")), 0);
        self.fill(&block, SLOT, 16);
        self.store(&block, width);
        if self.choose.chance(2) {
            self.load(&block, width);
        }
        self.line(format_args!("call void @free({block})"));
    }
}
