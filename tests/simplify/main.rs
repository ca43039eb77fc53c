//! The rules of `simplify` and their proofs, and the pass on programs that nobody chose.

mod programs;
mod rules;
