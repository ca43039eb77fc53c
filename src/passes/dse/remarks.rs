//! What DSE did and why a write had to stay, in words.

use veriptx_ir::analysis::Region;
use veriptx_ir::intrinsics::Kind;
use veriptx_ir::print::Names;
use veriptx_ir::{Callee, Inst, Op};

use super::Memory;
use super::fate::{Fate, Obstacle};
use super::merge::Hindrance;
use super::sweep::Change;

/// How many places a remark lists.
const MAX_PLACES: usize = 4;

impl Memory<'_> {
    pub(super) fn explain(&self, change: &Change) -> String {
        match change {
            Change::NeverRead => "removed, since nothing reads it".into(),
            Change::Overwritten(by) => format!("removed, since {} overwrites it", self.describe(*by)),
            Change::OverwrittenByParts(by) => {
                format!("removed, since the writes at {} cover it", self.places(by))
            }
            Change::NoOp => "removed, since its bytes hold this value already".into(),
            Change::Folded(guests, _) => format!("takes in the constants stored at {}", self.places(guests)),
            Change::Trimmed(trim) => {
                format!("only its bytes {} to {} are still written", trim.kept.start, trim.kept.end - 1)
            }
            Change::Merged(merge) => {
                let stores: Vec<Inst> = merge.members.iter().map(|member| member.store).collect();
                format!("the stores at {} are one of {} bytes", self.places(&stores), merge.constant.len())
            }
        }
    }

    pub(super) fn explain_kept(
        &self,
        fates: &[(Inst, Fate)],
        missed: &[(Inst, Inst, Hindrance)],
    ) -> Vec<(Inst, String)> {
        let names = Names::new(self.function);
        let alive = fates.iter().map(|(write, fate)| (*write, self.why_alive(fate)));
        let apart = missed.iter().map(|(store, other, hindrance)| {
            let base = self.written(*store).and_then(|location| location.base_name(&names));
            let condition = match (hindrance, base) {
                (Hindrance::Alignment(size, true), Some(base)) => {
                    format!("`{base}` were {size}-byte aligned")
                }
                (Hindrance::Alignment(size, _), _) => {
                    format!("the pair were known to be {size}-byte aligned")
                }
                (Hindrance::MayBeUndef, _) => "neither value could be `undef`".into(),
            };
            (*store, format!("would merge with {} if {condition}", self.describe(*other)))
        });
        alive.chain(apart).collect()
    }

    fn why_alive(&self, fate: &Fate) -> String {
        match fate.obstacle {
            None => {
                "only several writes together cover it, and -enable-dse-partial-overwrite-tracking is off"
                    .into()
            }
            Some(Obstacle::Limit(option)) => {
                format!("the search for a reader ended at the limit of -{option}")
            }
            Some(Obstacle::ReadBy(inst)) => format!("may be read by {}", self.describe(inst)),
            Some(Obstacle::PublishedBy(inst)) => {
                let Memory { context, function, .. } = self;
                match (&function[inst].op, context.effects.of(context.module, function, inst).publishes) {
                    (Op::Return { .. }, _) => format!("may be read after {}", self.describe(inst)),
                    (op, _) if op.is_terminator() => {
                        format!("the loop at {} has no exit", self.places(&[inst]))
                    }
                    (_, Region::Escaped | Region::LeftBehind) => {
                        format!("may be read by {}", self.describe(inst))
                    }
                    _ => format!("may be read by other threads after {}", self.describe(inst)),
                }
            }
        }
    }

    /// Such as `the barrier at line 31`.
    fn describe(&self, inst: Inst) -> String {
        let op = &self.function[inst].op;
        let name = op.as_call().and_then(|call| call.callee.name()).map(|name| name.as_str());
        let what = match (op, op.intrinsic(), name) {
            (_, Some(Kind::BlockBarrier), _) => "barrier".into(),
            (_, Some(Kind::Memset), _) => "memset".into(),
            (_, Some(Kind::Memcpy | Kind::Memmove), _) => "copy".into(),
            (_, _, Some(name)) => format!("call of `{name}`"),
            (Op::Call(call), ..) if matches!(call.callee, Callee::Asm(_)) => "inline assembly".into(),
            (Op::Return { .. }, ..) => "return".into(),
            _ if op.access().is_some_and(|(_, access)| access.atomic.is_some()) => "atomic operation".into(),
            _ => op.opcode().to_owned(),
        };
        format!("the {what} at {}", self.context.place_of(self.function, inst))
    }

    fn places(&self, insts: &[Inst]) -> String {
        let listed = insts.iter().take(MAX_PLACES).map(|&inst| self.context.place_of(self.function, inst));
        let rest = (insts.len() > MAX_PLACES).then(|| format!("{} more", insts.len() - MAX_PLACES));
        let mut all: Vec<String> = listed.chain(rest).collect();
        let last = all.pop().unwrap_or_default();
        if all.is_empty() { last } else { format!("{} and {last}", all.join(", ")) }
    }
}
