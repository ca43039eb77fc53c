//! A pass that reuses loads, with dominators and alias analysis. Its certificate says which load each one repeats, so
//! the proof looks only at what lies between the two.

use veriptx::ir::{Function, Inst, Op, text};
use veriptx::passes::{Context, Pass};
use veriptx::pipeline::Pipeline;
use veriptx::rewrite::{Edit, Proposal};
use veriptx::verify::{Rule, Verdict};

struct ReuseLoads;

impl Pass for ReuseLoads {
    fn name(&self) -> &'static str {
        "reuse-loads"
    }

    fn propose(&self, context: Context<'_>, function: &mut Function) -> Proposal {
        let (flow, parents) = (context.flow(function), function.parents());
        let insts: Vec<Inst> =
            flow.blocks().iter().flat_map(|&block| function[block].insts.clone()).collect();
        let dominates = |a: Inst, b: Inst| {
            parents[a].zip(parents[b]).is_some_and(|(a, b)| flow.dominators.dominates(a, b))
        };
        let repeats: Vec<(Inst, Inst)> = context.with_aliasing(function, |aliasing| {
            let loads = insts.iter().enumerate().filter(|it| matches!(function[*it.1].op, Op::Load { .. }));
            let earlier = |(at, &load): (usize, &Inst)| {
                let is_twin = |&&it: &&Inst| function[it].op == function[load].op && dominates(it, load);
                let twin = *insts[..at].iter().find(is_twin)?;
                insts.iter().all(|&it| aliasing.misses(it, load)).then_some((load, twin))
            };
            loads.filter_map(earlier).collect()
        });

        let mut proposal = Proposal::by_rule(Rule::ReplaceInTurn);
        for (load, twin) in repeats {
            if proposal.may(context, "repeated", load) {
                proposal.hints.reuses(load, twin, 0);
                proposal.edit(function, &[Edit::Replace { inst: load, with: twin.into() }]);
            }
        }
        proposal
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let module = text::parse(
        "define i32 @f(ptr noalias %p, ptr %q) {
           %a = load i32, ptr %p
           store i32 %a, ptr %q
           br label %next
         next:
           %b = load i32, ptr %p
           ret i32 %b
         }",
    )?;
    let (optimized, report) = Pipeline::new(vec![Box::new(ReuseLoads)]).run(module)?;
    print!("{}", *optimized);
    assert!(report.rewrites().map(|(_, it)| it.verdict).eq([Verdict::Proved]));
    Ok(())
}
