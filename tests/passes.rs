//! What one small file cannot show of the passes: their limits, long functions, and subsets of a proposal.

use std::fmt::Write;

use veriptx::ir::analysis::{ModuleEffects, SharedObjects};
use veriptx::ir::{Function, Module, text};
use veriptx::passes::{Bdce, Context, Dse, Pass};
use veriptx::rewrite::{Proposal, apply};

/// What `pass` proposes for `@f` in its first round.
fn propose(pass: &dyn Pass, module: &Module) -> (Function, Proposal) {
    let (effects, shared) = (ModuleEffects::new(module), SharedObjects::new(module));
    let mut function = module.functions["f"].clone();
    let proposal = pass.propose(Context::new(module, &effects, &shared), &mut function);
    (function, proposal)
}

fn rules(pass: &dyn Pass, source: &str) -> Vec<&'static str> {
    let (_, proposal) = propose(pass, &text::parse(source).unwrap());
    proposal.rewrites.iter().map(|rewrite| rewrite.rule).collect()
}

fn repeat(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).fold(String::new(), |mut text, index| {
        writeln!(text, "{}", line(index)).unwrap();
        text
    })
}

#[test]
fn a_write_that_reaches_a_limit_stays() {
    let source = "
        define void @f(ptr noalias %p, ptr %q) {
        entry:
          store i64 0, ptr %p
          store i32 1, ptr %p
          br label %next
        next:
          store i32 2, ptr %q
          %high = getelementptr i8, ptr %p, i64 4
          store i32 3, ptr %high
          ret void
        }";
    let just_enough = Dse {
        scan_limit: 3,
        walk_limit: 2,
        other_block_cost: 0,
        path_check_limit: 1,
        partial_store_limit: 2,
    };
    assert_eq!(rules(&just_enough, source), ["overwritten-by-parts"]);
    for limited in [
        Dse { scan_limit: 2, ..just_enough },
        Dse { walk_limit: 1, ..just_enough },
        Dse { other_block_cost: 1, ..just_enough },
        Dse { path_check_limit: 0, ..just_enough },
        Dse { partial_store_limit: 1, ..just_enough },
    ] {
        assert_eq!(rules(&limited, source), [""; 0], "{limited:?}");
    }
}

#[test]
fn other_variables_do_not_count_towards_the_limits() {
    const COUNT: usize = 300;
    let source = format!(
        "define void @f() {{\n{}{}ret void\n}}",
        repeat(COUNT, |i| format!("%v{i} = alloca i32\nstore i32 0, ptr %v{i}")),
        repeat(COUNT, |i| format!("store i32 1, ptr %v{i}\n%x{i} = load volatile i32, ptr %v{i}")),
    );
    assert_eq!(rules(&Dse::default(), &source), ["overwritten"; COUNT]);
}

#[test]
fn objects_without_a_chain_of_their_own_are_still_optimized() {
    // Every variable needs a phi with an input for each case, which is more than MemorySSA will pay for.
    const COUNT: usize = 100;
    let source = format!(
        "define void @f(i32 %x) {{\nentry:\n{}switch i32 %x, label %write [{}]\n{}write:\n{}br label %exit\nexit:\nret void\n}}",
        repeat(COUNT, |i| format!("%v{i} = alloca i32")),
        repeat(COUNT, |i| format!("i32 {i}, label %case{i}")),
        repeat(COUNT, |i| format!("case{i}:\nbr label %exit")),
        repeat(COUNT, |i| format!("store i32 1, ptr %v{i}")),
    );
    assert_eq!(rules(&Dse::default(), &source), ["never-read"; COUNT]);
}

#[test]
fn a_value_that_needs_too_many_visits_has_all_its_bits_demanded() {
    // Demand climbs from bit 0 to bit 15, a bit with each visit.
    let source = "
        define i1 @f(i32 %x, i1 %again) {
        entry:
          %seed = or i32 %x, 65536
          br label %loop
        loop:
          %bits = phi i32 [ %seed, %entry ], [ %masked, %loop ]
          %shifted = lshr i32 %bits, 1
          %masked = and i32 %shifted, 32767
          br i1 %again, label %loop, label %exit
        exit:
          %last = trunc i32 %bits to i1
          ret i1 %last
        }";
    assert!(rules(&Bdce { max_iterations: 20 }, source).contains(&"needless-operation"));
    assert_eq!(rules(&Bdce::default(), source), [""; 0]);
}

#[test]
fn each_rewrite_in_a_long_chain_drops_the_flags_after_it_and_the_whole_stays_linear() {
    const STEPS: usize = 400;
    let step = |i| format!("%m{i} = and i32 %x{i}, 65535\n%x{} = add nuw i32 %m{i}, 1", i + 1);
    let source = format!(
        "define i8 @f(i32 %x0) {{\n{}%low = trunc i32 %x{STEPS} to i8\nret i8 %low\n}}",
        repeat(STEPS, step)
    );
    let (function, proposal) = propose(&Bdce::default(), &text::parse(&source).unwrap());
    assert!(proposal.rewrites.iter().map(|rewrite| rewrite.edits.len()).sum::<usize>() < 4 * STEPS);
    assert_eq!(apply(&function, &proposal.rewrites).insts().count(), STEPS + 2);
    for rewrite in &proposal.rewrites {
        let (first, alone) = (rewrite.edits[0].site(), apply(&function, [rewrite]));
        assert!(function.insts().skip_while(|&inst| inst != first).all(|inst| alone[inst].flags.is_empty()));
    }
}
