//! The rules. Each checks one kind of change, and belongs to no pass.
//!
//! | rule | checks |
//! |---|---|
//! | [`replace`], with `promote` | values that give way to others, move or go; allocas that become registers |
//! | [`copy`] | blocks that are joined, split, copied or inlined |
//! | [`simulate`] | any change, by symbolic execution |
//! | [`lower`] | PTX against its IR |
//! | [`interface`] | what a module and its functions show to others |

pub mod copy;
pub(crate) mod instructions;
pub mod interface;
pub mod lower;
pub mod replace;
pub mod simulate;
mod spaces;
mod unread;

pub use self::instructions::{is_never_poison, is_removable};
pub use self::spaces::known_space_test;
pub use self::unread::unread_calls;

/// Makes the choices that a proof of IR needs. It is not trusted. One serves one proof.
pub trait Tactic: replace::Tactic + simulate::Tactic {}

impl<T: replace::Tactic + simulate::Tactic> Tactic for T {}
