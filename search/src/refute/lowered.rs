//! What counts as a difference when the target is PTX.
//!
//! Its instructions have no poison, it passes arguments in its own way, and it may read a whole word for a byte of it.
//! So only runs in which none of that shows are compared.

use veriptx_exec::replay::{BadAccess, Cell, Ending, EventKind, Script, Use};
use veriptx_ir::AddrSpace;

use super::difference::Comparison;
use super::events::is_alike;
use super::inputs::Trial;
use super::run::sample;

const WIDEST_ACCESS: u64 = 32;

pub(super) fn has_poison(script: &Script) -> bool {
    script.arguments.iter().chain(&script.words).any(|cell| !cell.is_defined())
}

pub(super) fn without_poison(mut trial: Trial) -> Trial {
    let cells = trial.script.arguments.iter_mut().chain(&mut trial.script.words).chain(&mut trial.partner.1);
    cells.filter(|cell| !cell.is_defined()).for_each(|cell| *cell = Cell::defined(0));
    trial
}

impl Comparison<'_> {
    pub fn is_plain(&self) -> bool {
        let (source, target) = (&self.source, &self.target);
        let result = match &target.ending {
            Ending::Returned(result) => &result[..],
            // A back end may move a load above a barrier, though the model lets that hang.
            Ending::Undefined(_) if self.script.stops_at.is_some() || !self.would_fault() => return false,
            _ => &[],
        };
        let is_known =
            |kind| !matches!(kind, EventKind::MergeableCall | EventKind::Assembly | EventKind::Call);
        // An atomic or a volatile access may be lowered to others, but a barrier has no other form.
        let [old, new] = [source, target]
            .map(|run| Vec::from_iter(run.events.iter().filter(|it| it.kind != EventKind::Barrier)));
        let is_in_step = old.len() == new.len() && old.iter().zip(&new).all(|(old, new)| is_alike(old, new));
        let writes = target.touches().iter().filter(|it| it.usage == Use::Write);
        let written = writes.flat_map(|it| sample(&it.bytes).map(|address| target.byte(address, it.time)));
        let operands = target.events.iter().flat_map(|it| &it.operands);
        // A vector may be stored as one number.
        let is_cut_alike = old.iter().zip(&new).all(|(old, new)| old.operands.len() == new.operands.len());
        (self.is_aligned() || is_in_step)
            && is_cut_alike
            && source.events.iter().all(|it| is_known(it.kind))
            && result.iter().chain(operands).copied().chain(written).all(|cell| cell.is_defined())
    }

    /// Whether a GPU could stop at the access that the target ended at.
    fn would_fault(&self) -> bool {
        let Some(BadAccess::Outside(bytes)) = self.target.bad_access() else {
            return self.target.bad_access().is_some();
        };
        // A load may be widened to all that its alignment puts in one page.
        let stated = self.source.touches().iter().filter_map(|it| it.place.data().op.access());
        let word = stated.map(|it| it.1.align).fold(WIDEST_ACCESS, u64::max);
        self.source.object(bytes.start).is_some_and(|object| {
            let (start, end) = (object.extent.start / word * word, object.extent.end.next_multiple_of(word));
            object.space() == AddrSpace::GLOBAL && (bytes.end <= start || end <= bytes.start)
        })
    }
}
