//! Shrinks a module for as long as it shows some behaviour, by delta debugging.
//!
//! ```
//! use veriptx::{internal::reduce, ir::text};
//!
//! let module = text::parse(
//!     "define i32 @f(i32 %x, i32 %y) {
//!        %sum = add i32 %x, %y
//!        %quotient = udiv i32 %sum, %y
//!        ret i32 %quotient
//!      }",
//! )?;
//! let small = reduce(module, |candidate| candidate.to_string().contains("udiv"));
//! assert!(!small.to_string().contains("add"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod steps;

use std::ops::Range;

use veriptx_ir::{Module, Value};
use veriptx_syntax::text;

/// Counts the places where a step could cut, and says which of them to cut this time.
struct Cuts {
    chosen: Range<usize>,
    offered: usize,
}

impl Cuts {
    fn here(&mut self) -> bool {
        self.offered += 1;
        self.chosen.contains(&(self.offered - 1))
    }
}

/// The smallest version of `module` that was found `is_interesting`. Only well-formed ones are tried.
pub fn reduce(module: Module, mut is_interesting: impl FnMut(&Module) -> bool) -> Module {
    reduce_while(module, |candidate| Some(is_interesting(candidate)))
}

/// The same, until `is_interesting` gives no answer.
pub fn reduce_while(mut module: Module, mut is_interesting: impl FnMut(&Module) -> Option<bool>) -> Module {
    loop {
        let before = size(&module);
        let round = steps::ALL.iter().try_for_each(|step| exhaust(&mut module, *step, &mut is_interesting));
        if round.is_none() || size(&module) == before {
            return module;
        }
    }
}

pub fn without_metadata(mut module: Module) -> Module {
    steps::drop_all_metadata(&mut module, &mut Cuts { chosen: 0..1, offered: 0 });
    module
}

/// Tries `step` on all its places at once, then on halves of them, and so on down to single ones.
fn exhaust(
    module: &mut Module,
    step: steps::Shrink,
    is_interesting: &mut impl FnMut(&Module) -> Option<bool>,
) -> Option<()> {
    let cut = |module: &Module, chosen| {
        let (mut candidate, mut cuts) = (module.clone(), Cuts { chosen, offered: 0 });
        step(&mut candidate, &mut cuts);
        (candidate, cuts.offered)
    };
    let mut places = cut(module, 0..0).1;
    let mut span = places;
    while span > 0 {
        // Users come after what they use, so the end goes more easily.
        let mut end = places;
        while end > 0 {
            let start = end.saturating_sub(span);
            let candidate = text::parse(&cut(module, start..end).0.to_string());
            if let Some(smaller) = candidate.ok().filter(|it| size(it) < size(module))
                && is_interesting(&smaller)?
            {
                *module = smaller;
                places = cut(module, 0..0).1;
            }
            end = start.min(places);
        }
        span = if span == 1 { 0 } else { span.div_ceil(2).min(places) };
    }
    Some(())
}

/// Each accepted cut lowers this, so the search ends.
fn size(module: &Module) -> [usize; 3] {
    let ops = || module.definitions().flat_map(|function| function.insts().map(|inst| &function[inst].op));
    let uses = ops().flat_map(|op| op.operands()).filter(|operand| matches!(operand, Value::Inst(_)));
    [ops().count(), uses.count(), module.to_string().len()]
}
