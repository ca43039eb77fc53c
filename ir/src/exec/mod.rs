//! The executor.

mod cell;
mod numeric;
