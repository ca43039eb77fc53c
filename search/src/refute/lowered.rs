//! What counts as a difference when the target is PTX.
//!
//! Its instructions have no poison, it passes arguments in its own way, and it may read a whole word for a byte of it.
//! So only runs in which none of that shows are compared.

use veriptx_exec::replay::{Cell, Ending, EventKind, Script, Use};

use super::difference::Comparison;
use super::inputs::Trial;
use super::run::sample;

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
        let (Ending::Returned(_), Ending::Returned(result)) = (&source.ending, &target.ending) else {
            return false;
        };
        let is_known = |kind| {
            matches!(kind, EventKind::Atomic | EventKind::Fence | EventKind::Barrier | EventKind::Collective)
        };
        let writes = target.touches().iter().filter(|it| it.usage == Use::Write);
        let written = writes.flat_map(|it| sample(&it.bytes).map(|address| target.byte(address, it.time)));
        let operands = target.events.iter().flat_map(|it| &it.operands);
        self.is_aligned()
            && source.events.iter().all(|it| is_known(it.kind))
            && result.iter().chain(operands).copied().chain(written).all(|cell| cell.is_defined())
    }
}
