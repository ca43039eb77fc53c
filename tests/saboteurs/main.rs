//! Deliberately wrong variants of the real passes, which the validator must stop.
//!
//! A saboteur is a real pass that misreads its input, or whose proposal is then tampered with. `victims.ll` has a
//! function of each one's name, which it gets wrong.

mod blindness;
mod tampering;

use libtest_mimic::{Arguments, Failed, Trial};
use veriptx::ir::{Function, Module, text};
use veriptx::passes::{self, Context, Pass};
use veriptx::pipeline::Pipeline;
use veriptx::rewrite::Proposal;
use veriptx::verify::{Comparer, Solver, Verdict};

#[derive(Clone, Copy)]
enum Flaw {
    /// Makes the function into the one that the pass believes it sees.
    Misreads(fn(&mut Function)),
    Tampers(fn(&mut Function, &mut Proposal)),
}

#[derive(Clone, Copy)]
struct Saboteur {
    victim: &'static str,
    pass: &'static str,
    flaw: Flaw,
}

impl Pass for Saboteur {
    fn name(&self) -> &'static str {
        self.pass
    }

    fn propose(&self, context: Context<'_>, function: &mut Function) -> Proposal {
        let honest =
            passes::all().into_iter().find(|pass| pass.name() == self.pass).expect("a built-in pass");
        match self.flaw {
            Flaw::Misreads(misread) => {
                let original = function.clone();
                misread(function);
                let proposal = honest.propose(context, function);
                // Only what the pass added to the arenas stays.
                original.insts().for_each(|inst| function[inst] = original[inst].clone());
                original.layout.iter().for_each(|&block| function[block] = original[block].clone());
                function.attributes = original.attributes;
                proposal
            }
            Flaw::Tampers(tamper) => {
                let mut proposal = honest.propose(context, function);
                tamper(function, &mut proposal);
                proposal
            }
        }
    }
}

impl Saboteur {
    fn is_stopped(self) -> Result<(), Failed> {
        let mut victim = text::parse(include_str!("victims.ll"))?;
        victim.functions.retain(|name, function| **name == *self.victim || !function.is_definition());
        let verdict = |output: &Module| -> Result<_, Failed> {
            Ok(Comparer::new(&victim, output, &Solver::default())?.judge(self.victim, self.victim))
        };
        let expect =
            |holds: bool, complaint: String| if holds { Ok(()) } else { Err(Failed::from(complaint)) };

        let (_, report) = Pipeline::parse(self.pass)?.run(victim.clone())?;
        let all_proved = report.rewrites().all(|(_, rewrite)| rewrite.verdict == Verdict::Proved);
        expect(all_proved, "the honest pass is stopped too".into())?;

        let pipeline = Pipeline::new(vec![Box::new(self)]);
        let (wrong, _) = pipeline.run_unproved(victim.clone())?;
        let judgement = verdict(&wrong)?;
        expect(
            judgement.verdict == Verdict::Refuted,
            format!("left alone, it is not refuted: {judgement:?}\n{wrong}"),
        )?;

        let (output, report) = pipeline.run(victim.clone())?;
        let is_dropped = report.rewrites().any(|(_, rewrite)| rewrite.verdict != Verdict::Proved);
        expect(
            is_dropped && verdict(&output)?.verdict != Verdict::Refuted,
            format!("it got through:\n{}", *output),
        )
    }
}

fn main() {
    let all = blindness::SABOTEURS.iter().chain(tampering::SABOTEURS);
    let trials = all.map(|&it| Trial::test(format!("{}/{}", it.pass, it.victim), move || it.is_stopped()));
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit()
}

/// Lists saboteurs as `pass: function`, where the function is the flaw and gives the name.
#[macro_export]
macro_rules! saboteurs {
    ($flaw:ident; $($pass:ident: $($name:ident)+;)+) => {
        pub const SABOTEURS: &[$crate::Saboteur] = &[$($($crate::Saboteur {
            victim: stringify!($name),
            pass: stringify!($pass),
            flaw: $crate::Flaw::$flaw($name),
        }),+),+];
    };
}
