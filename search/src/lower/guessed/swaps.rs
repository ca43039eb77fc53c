//! Mends a wrong guess at which register holds which lane of a loop, since some lanes look the same on every sample.
//!
//! If an equation fails, and each side has a lane that the other lacks, the next attempt has those two change places.

use std::cell::RefCell;

use rustc_hash::{FxHashMap, FxHashSet};
use veriptx_ir::semantics::Domain;
use veriptx_verify::rules::lower::{Definition, Trace};
use veriptx_verify::term::{Term, Terms};

/// How many terms below a side are searched for lanes.
const MAX_TERMS: usize = 4096;

/// It lasts through several attempts, each of which gives the source the same terms.
#[derive(Default)]
pub(in crate::lower) struct Swaps {
    made: Vec<[Term; 2]>,
    notes: RefCell<Notes>,
}

/// Of one attempt.
#[derive(Default)]
struct Notes {
    /// The loop of each lane that needs a register.
    loops: FxHashMap<Term, usize>,
    /// A form of each result that the source leaves open.
    forms: FxHashMap<Term, Term>,
    suspects: Vec<[Term; 2]>,
}

impl Notes {
    fn lanes_in(&self, t: &Terms, side: Term) -> FxHashSet<Term> {
        let (mut seen, mut pending) = (FxHashSet::default(), vec![side]);
        while let Some(term) = pending.pop().filter(|_| seen.len() < MAX_TERMS) {
            if seen.insert(term) {
                pending.extend(t.node(term).operands().iter().chain(self.forms.get(&term)));
            }
        }
        seen.retain(|it| self.loops.contains_key(it));
        seen
    }
}

impl Swaps {
    pub fn start_attempt(&self, source: &Trace) {
        let mut notes = Notes::default();
        for (index, lanes) in source.loops.iter().enumerate() {
            notes.loops.extend(lanes.iter().filter(|it| it.step.is_none()).map(|it| (it.now, index)));
        }
        for (&term, definition) in source.definitions.iter().filter(|_| !notes.loops.is_empty()) {
            if let Definition::Like(form) = *definition {
                notes.forms.insert(term, form);
            }
        }
        *self.notes.borrow_mut() = notes;
    }

    pub fn note_failure(&self, t: &Terms, sides: [Term; 2]) {
        let mut notes = self.notes.borrow_mut();
        if notes.loops.is_empty() {
            return;
        }
        let [old, new] = sides.map(|it| notes.lanes_in(t, it));
        let [mut wanted, mut found] = [&old - &new, &new - &old].map(Vec::from_iter);
        wanted.sort_unstable();
        found.sort_unstable();
        let kind = |lane: Term| (notes.loops[&lane], t.width(lane));
        let partner = |lane| Some([lane, found.remove(found.iter().position(|&it| kind(it) == kind(lane))?)]);
        let pairs = Vec::from_iter(wanted.into_iter().filter_map(partner));
        if !pairs.is_empty() {
            notes.suspects = pairs;
        }
    }

    /// Acts on the last failure. Says whether that gives something new to try.
    pub fn advance(&mut self) -> bool {
        let mut suspects = std::mem::take(&mut self.notes.get_mut().suspects);
        suspects.retain(|it| !self.made.contains(it));
        self.made.extend(&suspects);
        !suspects.is_empty()
    }

    /// The lane to take in place of one that the samples suggest.
    pub fn swapped(&self, lane: Term) -> Term {
        self.made.iter().fold(lane, |lane, &[a, b]| {
            if lane == a {
                b
            } else if lane == b {
                a
            } else {
                lane
            }
        })
    }
}
