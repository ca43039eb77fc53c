//! Folds narrow constant stores into an earlier, wider one.
//!
//! The wide store may put anything in bytes that nothing reads. Once it puts the narrow store's there, that one
//! is a no-op, provided that the wide store is the last to write them on every path to it.

use rustc_hash::FxHashMap;
use veriptx_ir::Inst;

use super::fate::{Fate, byte_mask};
use super::no_op::Backward;
use super::{Memory, bytes};

pub(super) struct Fold {
    /// The stores that go.
    pub guests: Vec<Inst>,
    /// What the wide store writes now.
    pub bytes: Vec<u8>,
}

impl Memory<'_> {
    /// Takes the guests out of MemorySSA. `refilled` has the bytes of the stores that are hosts already.
    pub(super) fn fold_into(
        &mut self,
        host: Inst,
        fate: &Fate,
        refilled: &FxHashMap<Inst, Vec<u8>>,
    ) -> Option<Fold> {
        let is_wanted = self.options.merges && !fate.parts.is_empty() && self.can_be_resized(host);
        let mut fold =
            Fold { guests: Vec::new(), bytes: is_wanted.then(|| bytes::stored_by(self.function, host))?? };
        for (guest, part) in &fate.parts {
            let stored = refilled.get(guest).cloned().or_else(|| bytes::stored_by(self.function, *guest));
            let place = &mut fold.bytes[part.start as usize..part.end as usize];
            let is_unread = (&byte_mask(fate.needed.width(), part) & &fate.needed).is_zero();
            if let Some(stored) = stored.filter(|stored| stored.len() == place.len() && is_unread)
                && self.always_follows(*guest, host)
            {
                place.copy_from_slice(&stored);
                fold.guests.push(*guest);
                self.ssa.remove(*guest);
            }
        }
        (!fold.guests.is_empty()).then_some(fold)
    }

    /// Whether `guest` finds its bytes as `host` left them, on every path, with no atomic operation between.
    fn always_follows(&self, guest: Inst, host: Inst) -> bool {
        let judge = |inst: Inst| match inst {
            _ if inst == host => Some(Backward::Arrived),
            _ => self.function[inst]
                .op
                .access()
                .filter(|(_, access)| access.atomic.is_some())
                .map(|_| Backward::Blocked),
        };
        self.walk_back(guest, None, None, judge).is_some()
    }
}
