//! Real passes that are told of another module than the one that the kernel has.
//!
//! So the inliner copies a wrong body, the unroller counts wrongly, the analyses of effects and escapes give wrong
//! answers, and each certificate is written in good faith for a wrong change. `misinformed.ll` has the victims.

use libtest_mimic::{Failed, Trial};
use veriptx::ir::{Function, Module, text};
use veriptx::passes::{self, Context, Pass};
use veriptx::pipeline::Pipeline;
use veriptx::rewrite::Proposal;
use veriptx_ir::analysis::{ModuleEffects, SharedObjects};
use veriptx_search::{Comparer, Solver};
use veriptx_verify::Verdict;

const VICTIM: &str = "victim";

struct Misinformed {
    pass: &'static str,
    told: Module,
}

impl Pass for Misinformed {
    fn name(&self) -> &'static str {
        self.pass
    }

    fn propose(&self, context: Context<'_>, function: &mut Function) -> Proposal {
        if *function.name != *VICTIM {
            return Proposal::default();
        }
        let honest =
            passes::all().into_iter().find(|pass| pass.name() == self.pass).expect("a built-in pass");
        let (effects, shared, mut context) =
            (ModuleEffects::new(&self.told), SharedObjects::new(&self.told), context);
        (context.module, context.effects, context.shared) = (&self.told, &effects, &shared);
        *function = self.told.functions[VICTIM].clone();
        honest.propose(context, function)
    }
}

/// `is_replayable` says whether a replay of this one module can show that the change is wrong.
fn is_stopped(pass: &'static str, victim: &str, edit: &str, is_replayable: bool) -> Result<(), Failed> {
    let (old, new) = edit.split_once(" =>").ok_or("expected `OLD => NEW`")?;
    let expect = |holds: bool, complaint: String| if holds { Ok(()) } else { Err(Failed::from(complaint)) };
    expect(victim.matches(old).count() == 1, format!("`{old}` is not there just once"))?;
    let lie = victim.replace(old, new.trim_start());
    let pipeline = Pipeline::new(vec![Box::new(Misinformed { pass, told: text::parse(&lie)? })]);

    // Nothing but the lie may stand in the way.
    let (_, report) = pipeline.run(text::parse(&lie)?)?;
    let is_proved = report.rewrites().next().is_some() && report.rewrites().all(|it| it.1.applied);
    expect(is_proved, format!("where what it is told is true, its work is not proved: {report:?}"))?;

    let real = text::parse(victim)?;
    if is_replayable {
        // To `check` a call is an event, so both sides are inlined.
        let inlined = |module| Pipeline::parse("inline")?.run_unproved(module).map(|it| it.0);
        let (right, wrong) = (inlined(real.clone())?, inlined(pipeline.run_unproved(real.clone())?.0)?);
        let judgement = Comparer::new(&right, &wrong, &Solver::default())?.judge(VICTIM, VICTIM);
        expect(
            judgement.verdict == Verdict::Refuted,
            format!("left alone, it is not refuted: {judgement:?}\n{wrong}"),
        )?;
    }

    let (output, report) = pipeline.run(real.clone())?;
    let is_dropped = report.rewrites().next().is_some() && output.to_string() == real.to_string();
    expect(is_dropped, format!("it got through:\n{}", *output))
}

pub fn trials() -> impl Iterator<Item = Trial> {
    include_str!("misinformed.ll").split("\n\n").skip(1).flat_map(|piece| {
        let comments = || piece.lines().filter_map(|line| line.strip_prefix("; ")?.split_once(": "));
        let (part, pass) = comments().next().expect("a victim starts with `; PART: PASS`");
        let code = Vec::from_iter(piece.lines().filter(|line| !line.starts_with(';'))).join("\n");
        comments().skip(1).map(move |(kind, edit)| {
            assert!(["told", "told, with no replay"].contains(&kind), "{kind}");
            let code = code.clone();
            Trial::test(format!("{part}/{pass}/{edit}"), move || {
                is_stopped(pass, &code, edit, kind == "told")
            })
        })
    })
}
