//! Damaged files: the reader never panics, and whatever it accepts survives printing.

use std::fs;
use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use veriptx_syntax::text::parse;

use crate::CANONICAL;

/// Each sample, cut after every blank and punctuation mark.
static SAMPLES: LazyLock<Vec<Vec<String>>> = LazyLock::new(|| {
    let folder = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/ll/read")).unwrap();
    let mut texts: Vec<_> = folder.map(|entry| fs::read_to_string(entry.unwrap().path()).unwrap()).collect();
    texts.sort();
    texts.push(CANONICAL.to_owned());
    let pieces = |text: &String| {
        let code = text.split_inclusive('\n').filter(|line| !line.starts_with(';'));
        code.flat_map(|line| line.split_inclusive([' ', '(', ',', '.'])).map(str::to_owned).collect()
    };
    texts.iter().map(pieces).collect()
});

/// Replaces up to two pieces by up to two of any sample.
type Splice = (Index, usize, Index, Index, usize);

fn damage(sample: Index, splices: &[Splice], cut: Option<Index>) -> String {
    let mut pieces = sample.get(&SAMPLES).clone();
    for (at, removed, donor, from, inserted) in splices {
        let (at, donor) = (at.index(pieces.len()), donor.get(&SAMPLES));
        let graft = donor.iter().skip(from.index(donor.len())).take(*inserted).cloned();
        pieces.splice(at..pieces.len().min(at + removed), graft);
    }
    let text = pieces.concat();
    text.chars().take(cut.map_or(usize::MAX, |cut| cut.index(text.len()))).collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 3000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn damage_is_reported_or_harmless(
        sample: Index,
        splices in prop::collection::vec((any::<Index>(), 0..3usize, any::<Index>(), any::<Index>(), 0..3usize), 0..3),
        cut in prop::option::weighted(0.2, any::<Index>()),
    ) {
        let text = damage(sample, &splices, cut);
        match parse(&text) {
            Ok(module) => {
                let printed = module.to_string();
                prop_assert_eq!(parse(&printed).map(|module| module.to_string()), Ok(printed), "{}", text);
            }
            Err(error) => prop_assert!(text.get(error.span).is_some() && !error.message.contains('\n')),
        }
    }
}
