//! What has been computed already.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Operand;

/// How many earlier results of one expression are tried.
const MAX_TRIES: usize = 4;

#[derive(Default)]
pub(super) struct Available {
    /// Each result, with its block.
    lasting: FxHashMap<String, SmallVec<[(usize, Operand); 1]>>,
    /// Takes new results once an operation has branched or assigned, and lasts until it next does.
    passing: Option<FxHashMap<String, Operand>>,
}

impl Available {
    /// `serves` says whether a result from some block will do.
    pub fn get(&self, key: &str, serves: impl Fn(usize) -> bool) -> Option<Operand> {
        let lasting = || Some(self.lasting.get(key)?.iter().rev().take(MAX_TRIES).find(|it| serves(it.0))?.1);
        self.passing.as_ref().and_then(|passing| passing.get(key).copied()).or_else(lasting)
    }

    pub fn insert(&mut self, home: usize, key: String, result: Operand) {
        match &mut self.passing {
            Some(passing) => _ = passing.insert(key, result),
            None => self.lasting.entry(key).or_default().push((home, result)),
        }
    }

    /// What comes next may be skipped, or may read a register that changes.
    pub fn disturb(&mut self) {
        self.passing = Some(FxHashMap::default());
    }

    pub fn settle(&mut self) {
        self.passing = None;
    }

    pub fn is_settled(&self) -> bool {
        self.passing.is_none()
    }
}
