//! What one small file cannot show of the passes: long functions, and subsets of a proposal.

use std::fmt::Write;

use veriptx::internal::{Bdce, Dse};
use veriptx::ir::{Function, Module, text};
use veriptx::passes::{Context, Pass};
use veriptx::pipeline::{Event, Pipeline};
use veriptx::rewrite::{Proposal, apply};
use veriptx_ir::analysis::{ModuleEffects, SharedObjects};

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

#[test]
fn a_listener_hears_of_each_pass_before_the_next_starts() {
    let (sender, heard) = std::sync::mpsc::channel();
    let mut pipeline = Pipeline::parse("dce,bdce").unwrap().with_listener(move |event| {
        let line = match event {
            Event::Started { pass, function } => format!("{pass} on {function}"),
            Event::Timed(time) => format!("end of {}", time.pass),
            Event::Logged(text) => text.lines().next().unwrap().into(),
            _ => return,
        };
        sender.send(line).unwrap();
    });
    pipeline.print_after("dce").unwrap();
    pipeline.run(text::parse("define void @f() {\n ret void\n}").unwrap()).unwrap();
    let expected = ["dce on f", "end of dce", "; *** IR Dump After dce ***", "bdce on f", "end of bdce"];
    assert_eq!(Vec::from_iter(heard.try_iter()), expected);
}
