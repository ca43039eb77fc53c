//! Fuzzing: a generator of kernels, and the checks that a campaign runs on them.
//!
//! ```
//! use veriptx::internal::fuzz::{Tally, Target};
//!
//! let mut tally = Tally::default();
//! Target::Optimize.run(b"any bytes at all make some kernel", &mut tally)?;
//! assert_eq!(tally.programs, 1);
//! # Ok::<(), veriptx::internal::fuzz::Finding>(())
//! ```

mod audit;
mod generate;
mod miscompile;
mod mutate;
mod oracle;
mod soundness;
mod tally;
mod targets;

pub use self::generate::Kernel;
pub use self::oracle::{Fault, Trial};
pub use self::tally::Tally;
pub use self::targets::{Finding, Target};
