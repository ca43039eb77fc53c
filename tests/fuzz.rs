//! A short, seeded run of each fuzz target. `PROPTEST_CASES` and `PROPTEST_RNG_SEED` make it longer, or another.

use std::cell::RefCell;
use std::fs;
use std::path::Path;

use arbitrary::{Arbitrary as _, Unstructured};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use veriptx::internal::fuzz::{Kernel, Tally, Target, Trial};
use veriptx::ir::text;
use veriptx::pipeline::Pipeline;
use veriptx::verify::{Solver, SolverOptions};

fn campaign(target: Target, cases: u32, inputs: impl Strategy<Value = Vec<u8>>) -> Tally {
    let mut config = Config { failure_persistence: None, max_shrink_iters: 0, ..Config::default() };
    if std::env::var_os("PROPTEST_CASES").is_none() {
        config.cases = cases;
    }
    if config.rng_seed == RngSeed::Random {
        config.rng_seed = RngSeed::Fixed(1);
    }
    let tally = RefCell::default();
    let run = |bytes: Vec<u8>| {
        target.run(&bytes, &mut tally.borrow_mut()).map_err(|it| TestCaseError::fail(format!("{it:?}")))
    };
    if let Err(error) = TestRunner::new(config).run(&inputs, run) {
        panic!("{error}");
    }
    println!("{target:?}: {}", tally.borrow());
    tally.into_inner()
}

fn kernels() -> impl Strategy<Value = Vec<u8>> {
    vec(any::<u8>(), 40..300)
}

/// `text`, with a few runs of bytes copied over others.
fn damaged(text: &'static str) -> impl Strategy<Value = Vec<u8>> {
    let place = 0..text.len() - 8;
    vec((place.clone(), place, 1..8usize), 0..3).prop_map(|moves| {
        let mut bytes = text.as_bytes().to_vec();
        moves.into_iter().for_each(|(from, to, len)| bytes.copy_within(from..from + len, to));
        bytes
    })
}

#[track_caller]
fn assert_wastes_at_most(percent: u64, tally: &Tally) {
    assert!(100 * tally.wasted <= percent * tally.programs, "{tally}");
}

#[test]
fn the_readers_survive_damaged_text() {
    for (target, text) in [
        (Target::ReadLl, include_str!("../syntax/tests/text/canonical.ll")),
        (Target::ReadPtx, include_str!("../exec/tests/ptx/sample.ptx")),
    ] {
        let tally = campaign(target, 200, damaged(text));
        assert!(0 < tally.wasted && tally.wasted < tally.programs, "{tally}");
    }
}

#[test]
fn modules_read_back_as_they_were_printed() {
    let inputs = prop_oneof![kernels(), damaged(include_str!("../syntax/tests/text/canonical.ll"))];
    assert_wastes_at_most(15, &campaign(Target::RoundTrip, 60, inputs));
}

#[test]
fn optimized_kernels_give_the_same_results() {
    let tally = campaign(Target::Optimize, 30, kernels());
    assert_wastes_at_most(15, &tally);
    assert!(tally.rewrites > tally.programs && 20 * tally.undecided <= tally.rewrites, "{tally}");
}

#[test]
fn ptx_gives_the_results_of_its_ir() {
    let tally = campaign(Target::Ptx, 30, kernels());
    assert_wastes_at_most(15, &tally);
    assert!(4 * tally.unproved_ptx <= tally.programs, "{tally}");
}

#[test]
fn no_wrong_mutant_of_the_ptx_is_proved() {
    assert_wastes_at_most(60, &campaign(Target::PtxSoundness, 20, kernels()));
}

#[test]
fn no_wrong_mutant_is_proved() {
    assert_wastes_at_most(50, &campaign(Target::Soundness, 30, kernels()));
}

#[test]
fn no_step_of_llvm_is_refuted() {
    if std::process::Command::new("opt-22").arg("--version").output().is_err() {
        assert!(std::env::var_os("CI").is_none(), "opt-22 is not installed");
        return eprintln!("opt-22 is not installed, so a test is left out");
    }
    let tally = campaign(Target::Audit, 8, vec(any::<u8>(), 40..120));
    assert!(tally.steps > tally.programs && 2 * tally.undecided_steps < tally.steps, "{tally}");
}

/// With no proofs, which the other tests have and which would take most of the time.
#[test]
fn the_generator_makes_every_rule_fire() {
    const ATTEMPTS: usize = 400;
    let (mut rng, mut tally) = (fastrand::Rng::with_seed(1), Tally::default());
    for name in tally.silent_rules() {
        if tally.fired.contains_key(&name) {
            continue;
        }
        let (pass, rule) = name.split_once('/').unwrap();
        // Some rules have work only once other passes have run.
        let mut pipeline = Pipeline::parse(&format!("{pass},globalopt,sroa,{pass}")).unwrap();
        pipeline.debug("simplify-rules").unwrap();
        let fires = |_| {
            let bytes: Vec<u8> = (0..400).map(|_| rng.u8(..)).collect();
            let aimed = Kernel::aimed_at(rule, &mut Unstructured::new(&bytes[..24]));
            let kernel = aimed.unwrap_or_else(|| Kernel::arbitrary(&mut Unstructured::new(&bytes)).unwrap());
            tally.count(&pipeline.run_unproved(text::parse(&kernel.text).unwrap()).unwrap().1);
            tally.fired.contains_key(&name)
        };
        (0..ATTEMPTS).any(fires);
    }
    assert_eq!(tally.silent_rules(), [""; 0], "these never fired");
}

#[test]
fn check_refutes_none_of_our_own_kernels_once_optimized() {
    let (root, mut options) = (Path::new(env!("CARGO_MANIFEST_DIR")), SolverOptions::default());
    // A counterexample comes from replays, and needs little of z3.
    options.resource_limit = 200_000;
    let solver = Solver::new(options);
    let folders =
        ["examples", "proofs/kernels", "proofs/passes"].map(|it| fs::read_dir(root.join(it)).unwrap());
    let paths = folders.into_iter().flatten().map(|entry| entry.unwrap().path());
    let kernels: Vec<_> = paths.filter(|path| path.extension().is_some_and(|it| it == "ll")).collect();
    assert!(kernels.len() > 20);
    for path in kernels {
        let module = text::parse(&fs::read_to_string(&path).unwrap()).unwrap();
        let (optimized, _) = Pipeline::parse("default<O3>").unwrap().run_unproved(module.clone()).unwrap();
        let outcome = Trial::new(module, None).unwrap().is_not_refuted(&optimized, &solver);
        assert!(outcome.is_ok(), "{}: {outcome:?}", path.display());
    }
}
