//! What an access by the source says about other threads, given that it races with none.
//!
//! A claim is about a whole span, from one synchronising event to the next. So it justifies the target's access
//! anywhere in that span, before a loop or after it, as soon as the source is known to make its own.

use veriptx_ir::semantics::Domain;

use crate::model::Extent;
use crate::symbolic::Access;
use crate::term::{Name, Term, Terms};

/// A claim is made byte by byte, so that accesses of different sizes meet.
const MAX_CLAIMED_BYTES: u64 = 32;

#[derive(Clone, Copy)]
pub(super) enum Claim {
    /// No other thread writes the bytes.
    Undisturbed,
    /// This thread writes them, so no other touches them.
    Owned,
}

/// That the source makes this very access under the tag with this `number`, if it may write, or else at all.
pub(super) fn tag_claim(t: &Terms, number: usize, writes: bool, access: Access) -> Term {
    let Extent::Bytes { start, len } = access.extent else { return Term::FALSE };
    let span = access.span.unwrap_or(t.int(32, 0));
    let name = Name::Numbered(if writes { "is written as" } else { "is accessed as" }, number as u32);
    t.apply(name, 1, &[span, start.provenance, start.address, len])
}

/// `None` for an access that is too long, or that no other thread can race with.
pub(super) fn claim(t: &Terms, kind: Claim, access: Access) -> Option<Term> {
    let (start, len) = access.extent.as_run(t).filter(|&(_, len)| len <= MAX_CLAIMED_BYTES)?;
    let span = access.span?;
    let name = match kind {
        Claim::Undisturbed => "is undisturbed",
        Claim::Owned => "is owned",
    };
    let byte =
        |offset| t.apply(Name::Model(name), 1, &[span, start.provenance, t.offset(start, offset).address]);
    Some(t.all((0..len).map(byte)))
}
