//! The PTX emitter.
