//! Branches, loops, and what threads do together.

use veriptx_ir::{BinaryOp, IntPredicate};

use super::memory::Slot;
use super::values::Operand;
use super::{THREADS, Writer};
use crate::analysis::bits::LaneOp;

const BARRIER: &str = "call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)";

impl Writer<'_, '_> {
    pub(super) fn start(&mut self, label: &str) {
        self.body += &format!("{label}:\n");
        self.block = label.into();
    }

    /// Some statements, whose values are out of scope afterwards. Gives one of `width` bits, and the last block.
    fn scope(&mut self, depth: usize, is_uniform: bool, width: u32) -> (Operand, String) {
        let (values, slots, was_uniform) = (self.values.len(), self.slots.len(), self.is_uniform);
        self.is_uniform &= is_uniform;
        for _ in 0..=self.choose.below(4) {
            if self.has_more() {
                self.statement(depth);
            }
        }
        let result = self.variable(width, false);
        self.values.truncate(values);
        self.slots.truncate(slots);
        self.is_uniform = was_uniform;
        (result, self.block.clone())
    }

    pub(super) fn branch(&mut self, depth: usize) {
        let (is_uniform, width) = (self.choose.chance(3), self.choose.pick(&[32, 64]));
        let condition = match is_uniform {
            true => self.apply(LaneOp::Resize(1), "", 1, &[Operand::defined("%n", 32)]),
            false => self.comparison(false),
        };
        let [then, otherwise, join] = ["then", "else", "join"].map(|stem| self.name(stem));
        self.line(format_args!("br {condition}, label %{then}, label %{otherwise}"));
        let [first, second] = [then, otherwise].map(|arm| {
            self.start(&arm);
            let (value, block) = self.scope(depth, is_uniform, width);
            self.line(format_args!("br label %{join}"));
            format!("[ {}, %{block} ]", value.text)
        });
        self.start(&join);
        let phi = self.compute(format_args!("phi i{width} {first}, {second}"));
        self.values.push(Operand::defined(phi, width));
    }

    /// A counted loop that carries one more value, tested at the top or at the bottom.
    pub(super) fn repeat(&mut self, depth: usize) {
        let (width, carried_width) = (self.choose.pick(&[32, 64]), self.choose.pick(&[32, 64]));
        let (source, is_uniform) = self.choose.pick(&[
            (Operand::number(32, 3), true),
            (Operand::defined("%n", 32), true),
            (Operand::defined("%tid", 32), false),
        ]);
        let mut count = self.binary(BinaryOp::And, source, 3);
        if width == 64 {
            count = self.apply(LaneOp::Resize(64), "", 64, &[count]);
        }
        let (start, tests_first) = (self.operand(carried_width, false), self.choose.chance(2));
        let [head, body, latch, exit] = ["head", "body", "latch", "exit"].map(|stem| self.name(stem));
        let [counter, next, carried, mixed] =
            ["%i", "%next", "%carried", "%mixed"].map(|stem| self.name(stem));
        let predicate = self.choose.pick(&[IntPredicate::Ult, IntPredicate::Slt]);

        let before = self.block.clone();
        self.line(format_args!("br label %{head}"));
        self.start(&head);
        self.line(format_args!("{counter} = phi i{width} [ 0, %{before} ], [ {next}, %{latch} ]"));
        self.line(format_args!(
            "{carried} = phi i{carried_width} [ {}, %{before} ], [ {mixed}, %{latch} ]",
            start.text
        ));
        self.values.extend([Operand::defined(&counter, width), Operand::defined(&carried, carried_width)]);
        let test = |this: &mut Self, tested: &str, more: &str, is_made: bool| {
            let goes_on = is_made
                .then(|| this.compute(format_args!("icmp {predicate} i{width} {tested}, {}", count.text)));
            this.line(goes_on.map_or(format!("br label %{more}"), |it| {
                format!("br i1 {it}, label %{more}, label %{exit}")
            }));
        };
        test(self, &counter, &body, tests_first);

        self.start(&body);
        let (value, _) = self.scope(depth, is_uniform, carried_width);
        self.line(format_args!("br label %{latch}"));
        self.start(&latch);
        let (op, flags) = (self.choose.pick(&["add", "xor", "mul"]), self.choose.pick(&["", "nuw nsw"]));
        self.line(format_args!("{mixed} = {op} {value}, {carried}"));
        self.line(format_args!("{next} = add {flags} i{width} {counter}, 1"));
        test(self, &next, &head, !tests_first);
        self.start(&exit);
        self.log_recent();
    }

    pub(super) fn communicate(&mut self) {
        match self.choose.below(4) {
            1 if self.is_uniform => self.line(BARRIER),
            2 if self.is_uniform => {
                let neighbour = self.binary(BinaryOp::Xor, Operand::defined("%tid", 32), 1);
                let slot = self.slot_of(&Slot { pointer: "@tile".into(), space: 3 }, &neighbour.text);
                self.line(BARRIER);
                self.load(&slot, 32);
                self.line(BARRIER);
            }
            3 if self.is_uniform => {
                let (value, members) = (self.variable(32, false), (1 << THREADS) - 1);
                let shuffle =
                    format!("call i32 @llvm.nvvm.shfl.sync.bfly.i32(i32 {members}, {value}, i32 1, i32 31)");
                let got = self.compute(shuffle);
                self.values.push(Operand::defined(got, 32));
            }
            _ => {
                // Each counter has one operation, so the order does not matter.
                let (index, op) = self.choose.pick(&[(0, "add"), (1, "or"), (2, "umax"), (3, "xor")]);
                let (value, counter) = (
                    self.operand(64, false),
                    self.compute(format_args!("getelementptr i64, ptr %counters, i64 {index}")),
                );
                self.compute(format_args!("atomicrmw {op} ptr {counter}, {value} monotonic"));
            }
        }
    }
}
