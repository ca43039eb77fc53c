//! Proves functions whose loops differ, by bringing them into shapes whose loops run in lockstep.
//!
//! Each change of shape keeps what one function means, or else says where it stops meaning it, so the choice
//! among them in `search` is not trusted.

mod loops;
mod progress;
mod search;
mod steps;
mod tidy;
mod unfold;
mod variant;

use veriptx_ir::analysis::ModuleEffects;
use veriptx_ir::{Block, Function, Module, wellformed};

use self::loops::Beyond;
pub use self::loops::Unfolding;
pub(crate) use self::progress::always_progresses;
use self::progress::without_loop_metadata;
use self::search::{MAX_FAILURES, Search};
pub use self::steps::{Guard, Reshaping};
use self::variant::{MAX_LOOPS, Variant};
use crate::Failure;

/// The bounds to try for [`Reshaper::prove_bounded`], until the functions are small enough.
const BOUNDS: [usize; 4] = [8, 4, 3, 2];

pub(crate) trait Lockstep {
    /// Proves a source and a target whose loops run in lockstep, each up to the block where it halts. Gives the
    /// target under the source's ids, with its blocks and instructions in the order that they had.
    fn prove_alike(&self, pair: [&Function; 2], halts: [Option<Block>; 2]) -> Result<Function, Failure>;
}

/// All functions are well formed in `module`, and have a model.
#[derive(Clone, Copy)]
pub(crate) struct Reshaper<'a> {
    pub module: &'a Module,
    pub effects: &'a ModuleEffects,
    pub lockstep: &'a dyn Lockstep,
}

impl Reshaper<'_> {
    /// Whether the two have loops that plainly differ, and are proved in their likeliest shape.
    pub fn prove_at_once(self, source: &Function, target: &Function) -> bool {
        let pair = self.pair(source, target).filter(search::tests_differ);
        pair.is_some_and(|pair| Search::new(self, 1).prove(&pair))
    }

    /// Whether some shape of the target is proved to refine some shape of the source.
    pub fn prove(self, source: &Function, target: &Function) -> bool {
        self.pair(source, target).is_some_and(|pair| Search::new(self, MAX_FAILURES).prove(&pair))
    }

    fn pair(self, source: &Function, target: &Function) -> Option<[Variant; 2]> {
        self.variants(
            source,
            &without_loop_metadata(self.module, target, always_progresses(self.module, source))?,
        )
    }

    /// Proves the executions in which no loop starts more than some number of iterations, and gives that number.
    pub fn prove_bounded(self, source: &Function, target: &Function) -> Option<usize> {
        // Executions that end make progress.
        let target = without_loop_metadata(self.module, target, true);
        let [source, target] = target.and_then(|target| self.variants(source, &target))?;
        // A source that goes further is assumed not to, as undefined behaviour is.
        let unrolled = |bound| {
            Some((
                bound,
                [source.loop_free(bound, Beyond::Undefined)?, target.loop_free(bound, Beyond::Halt)?],
            ))
        };
        let (bound, pair) = BOUNDS.into_iter().find_map(unrolled)?;
        // Nothing is learnt if every execution goes further.
        if source.returns() && !pair[0].returns() {
            return None;
        }
        self.in_lockstep(&pair).map(|_| bound)
    }

    /// `None` if there is no loop to reshape, or there are too many to search.
    fn variants(self, source: &Function, target: &Function) -> Option<[Variant; 2]> {
        let [source, target] = [source, target].map(|it| Variant::new(self.module, self.effects, it));
        let (source, target) = (source?, target?);
        (1..=MAX_LOOPS)
            .contains(&source.loop_count().max(target.loop_count()))
            .then(|| Some([source.tidy()?, target.tidy()?]))?
    }

    fn in_lockstep(self, pair: &[Variant; 2]) -> Option<Function> {
        for variant in pair {
            debug_assert_eq!(
                wellformed::check_function(self.module, &variant.function).err().map(|it| it.message),
                None
            );
            variant.is_faithful().then_some(())?;
        }
        self.lockstep
            .prove_alike(pair.each_ref().map(|it| &it.function), pair.each_ref().map(|it| it.halt))
            .ok()
    }
}
