//! What `!llvm.loop` says of the loop that a branch closes.

use super::{Cfg, Cycle, Cycles};
use crate::{Block, Function, Metadata, MetadataNode, Module};

const MUST_PROGRESS: &str = "llvm.loop.mustprogress";

/// The families of properties that have no bearing on behaviour.
const ADVICE: &[&str] = &[
    "disable_nonforced",
    "distribute",
    "estimated_trip_count",
    "isvectorized",
    "licm_versioning",
    "peeled",
    "unroll",
    "unroll_and_jam",
    "unswitch",
];

/// The properties of a loop. `None` stands for one that cannot be read.
pub struct LoopMark<'m>(Vec<Option<&'m MetadataNode>>);

fn name(property: &MetadataNode) -> Option<&str> {
    property.operands().next()?.as_text()
}

impl<'m> LoopMark<'m> {
    pub const KIND: &'static str = "llvm.loop";

    pub fn new(module: &'m Module, mark: &'m Metadata) -> Self {
        let Some(node) = module.node(mark) else { return Self(vec![None]) };
        // The others name the loop, and say where it is in the program.
        let operands = node.operands().filter(|&operand| operand != mark).map(|operand| module.node(operand));
        Self(operands.filter(|it| it.is_none_or(|it| it.kind.is_none() && !it.fields.is_empty())).collect())
    }

    /// The mark on the branch that ends `block`.
    pub fn at(function: &Function, block: Block) -> Option<&Metadata> {
        function[*function[block].insts.last()?].metadata.get(Self::KIND)
    }

    /// The mark that all the back edges of `cycle` have.
    pub fn of<'f>(function: &'f Function, cfg: &Cfg, cycles: &Cycles, cycle: Cycle) -> Option<&'f Metadata> {
        let [header] = cycles[cycle].entries[..] else { return None };
        let latches = cfg.predecessors(header).iter().filter(|&&from| cycles.contains(cycle, from));
        let mut marks = latches.map(|&latch| Self::at(function, latch));
        marks.next()?.filter(|&first| marks.all(|other| other == Some(first)))
    }

    pub fn properties(&self) -> impl Iterator<Item = &'m MetadataNode> {
        self.0.iter().flatten().copied()
    }

    pub fn property(&self, wanted: &str) -> Option<&'m MetadataNode> {
        self.properties().find(|property| name(property) == Some(wanted))
    }

    /// Whether it is undefined for the loop to run for ever with no event.
    pub fn must_progress(&self) -> bool {
        self.property(MUST_PROGRESS).is_some()
    }

    /// Whether all that it says, [`Self::must_progress`] aside, has no bearing on behaviour.
    pub fn is_otherwise_advice(&self) -> bool {
        let is_advice = |name: &str| {
            let family = name.strip_prefix("llvm.loop.").and_then(|rest| rest.split('.').next());
            // A follow-up holds the properties of a later loop, and those may be promises.
            name == MUST_PROGRESS
                || (family.is_some_and(|it| ADVICE.contains(&it)) && !name.contains("followup"))
        };
        self.0.iter().all(|property| property.and_then(name).is_some_and(is_advice))
    }
}
