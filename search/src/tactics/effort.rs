//! The attempts that are made at each kind of goal of the `simulate` rule, the smallest first.

use veriptx_verify::rules::simulate::Purpose;

use super::facts::Horizon;
use super::floats::Floats;

/// One attempt at a goal.
#[derive(Clone, Copy)]
pub(super) struct Effort {
    /// How many shared values, or writes to memory, to look through.
    pub depth: u32,
    /// Whether to use the path condition, and the source's freedom from undefined behaviour.
    pub in_context: bool,
    /// Whether to use what hints claim of the values that are shown.
    pub with_lemmas: bool,
    pub horizon: Horizon,
    pub floats: Floats,
    /// Whether to show only choices and their conditions, with all arithmetic as variables.
    pub is_logic: bool,
    pub max_terms: usize,
}

impl Effort {
    const fn alone(depth: u32) -> Self {
        Self {
            depth,
            in_context: false,
            with_lemmas: true,
            horizon: Horizon::Relevant,
            floats: Floats::Uninterpreted,
            max_terms: 1500,
            is_logic: false,
        }
    }

    const fn in_context(depth: u32, max_terms: usize) -> Self {
        Self { in_context: true, max_terms, ..Self::alone(depth) }
    }

    const fn without_lemmas(self) -> Self {
        Self { with_lemmas: false, ..self }
    }

    const fn as_logic(self) -> Self {
        Self { is_logic: true, with_lemmas: false, max_terms: 6000, ..self }
    }

    const fn widened(self, horizon: Horizon) -> Self {
        Self { horizon, ..self }
    }

    const fn with_floats(self, operations: usize) -> Self {
        Self { floats: Floats::Nearest(operations), ..self }
    }

    const LOCAL: &[Self] = &[
        Self::alone(0).without_lemmas(),
        Self::alone(0),
        Self::alone(2),
        Self::alone(8),
        Self::in_context(8, 1500),
        Self::in_context(8, 1500).with_floats(0),
        Self::alone(0).with_floats(2),
    ];
    const PATHS: &[Self] = &[Self::alone(2).as_logic(), Self::alone(64).as_logic()];

    const CHOICE: &[Self] = &[
        Self::in_context(2, 0).as_logic(),
        Self::in_context(64, 0).as_logic(),
        Self::in_context(3, 1500),
        Self::in_context(8, 1500),
        Self::in_context(8, 1500).with_floats(2),
    ];

    const SUMS: &[Self] = &[
        Self::alone(1).without_lemmas(),
        Self::alone(2).without_lemmas(),
        Self::alone(3).without_lemmas(),
        Self::alone(6).without_lemmas(),
    ];

    const ADDRESSES: &[Self] = &[Self::alone(2).without_lemmas(), Self::in_context(8, 1500)];
    const FULL: &[Self] = &[
        Self::alone(1),
        Self::alone(4),
        Self::in_context(6, 3000),
        Self::in_context(u32::MAX, 12_000).widened(Horizon::Nearby),
        Self::in_context(u32::MAX, 12_000).widened(Horizon::Nearby).with_floats(0),
        Self::in_context(6, 3000).with_floats(1),
        Self::in_context(6, 3000).with_floats(6),
    ];
    const HOISTED: &[Self] = &[
        Self::in_context(16, 0).as_logic().widened(Horizon::FirstIterations),
        Self::alone(4),
        Self::in_context(6, 3000).widened(Horizon::FirstIterations),
        Self::in_context(u32::MAX, 12_000).widened(Horizon::FirstIterations),
    ];
    const LEMMA: &[Self] = &[Self::alone(1), Self::alone(2)];
    const LEMMA_IN_CONTEXT: &[Self] = &[Self::in_context(2, 1500), Self::in_context(4, 1500)];
    const GUESS: &[Self] = &[Self::in_context(12, 2000).widened(Horizon::Nearby)];

    pub fn for_purpose(purpose: Purpose) -> &'static [Self] {
        match purpose {
            Purpose::Needed => Self::FULL,
            Purpose::Hoisted => Self::HOISTED,
            Purpose::Local => Self::LOCAL,
            Purpose::Probe => &[],
            Purpose::Paths => Self::PATHS,
            Purpose::Choice => Self::CHOICE,
            Purpose::Sums => Self::SUMS,
            Purpose::Addresses => Self::ADDRESSES,
            Purpose::Lemma => Self::LEMMA,
            Purpose::LemmaInContext => Self::LEMMA_IN_CONTEXT,
            Purpose::Guess => Self::GUESS,
        }
    }
}
