//! A report as one page, which loads nothing and has no script.
//!
//! A page lists what failed, then what was done, then the code. What is long is folded in a `<details>`, which a
//! browser does not lay out until it is open, and opens when a link leads into it.

mod align;
mod audit;
mod check;
mod code;
mod failures;
mod frame;
mod optimization;
mod outline;
mod rows;
mod tokens;

pub use self::audit::of_audit;
pub use self::check::of_check;
pub use self::optimization::of_optimization;

/// A program that the page shows.
#[derive(Clone, Copy, Debug)]
pub struct Pane<'a> {
    pub title: &'a str,
    pub text: &'a str,
}
