//! Deliberately wrong variants of the real passes, which the validator must stop.
//!
//! A saboteur is a real pass that misreads its input, or whose proposal is then tampered with. The victims have a
//! function of each one's name, which it gets wrong.

mod blindness;
mod carelessness;
mod misinformation;
mod tampering;

use libtest_mimic::{Arguments, Failed, Trial};
use veriptx::ir::{Function, Module, text};
use veriptx::passes::{self, Context, Pass};
use veriptx::pipeline::Pipeline;
use veriptx::rewrite::{ModuleRewrite, Proposal};
use veriptx_search::{Comparer, Solver};
use veriptx_verify::Verdict;

#[derive(Clone, Copy)]
enum Flaw {
    /// Makes the function into the one that the pass believes it sees.
    Misreads(fn(&mut Function)),
    Tampers(fn(&mut Function, &mut Proposal)),
    /// Proposes an edit of the module whose condition does not hold.
    Overreaches(fn(&Module) -> ModuleRewrite),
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

    fn propose_for_module(&self, module: &Module) -> Vec<ModuleRewrite> {
        if let Flaw::Overreaches(propose) = self.flaw { vec![propose(module)] } else { Vec::new() }
    }

    fn rounds(&self) -> usize {
        if self.pass == "early-cse" { 2 } else { 1 }
    }

    fn propose(&self, context: Context<'_>, function: &mut Function) -> Proposal {
        let honest =
            passes::all().into_iter().find(|pass| pass.name() == self.pass).expect("a built-in pass");
        match self.flaw {
            Flaw::Overreaches(_) => Proposal::default(),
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
        let is_ours = |text: &&str| text.contains(&format!("@{}(", self.victim));
        let victims = [include_str!("victims.ll")].into_iter().find(is_ours);
        let mut victim = text::parse(victims.unwrap_or(include_str!("pipeline-victims.ll")))?;
        if let Flaw::Overreaches(_) = self.flaw {
            let (output, report) = Pipeline::new(vec![Box::new(self)]).run(victim.clone())?;
            let is_dropped = report.rewrites().map(|it| it.1.applied).eq([false])
                && output.to_string() == victim.to_string();
            return if is_dropped { Ok(()) } else { Err(format!("it got through:\n{}", *output).into()) };
        }
        victim
            .functions
            .retain(|name, it| **name == *self.victim || name.starts_with("callee.") || !it.is_definition());
        let judge = |input: &Module, output: &Module| -> Result<_, Failed> {
            Ok(Comparer::new(input, output, &Solver::default())?.judge(self.victim, self.victim))
        };
        let expect =
            |holds: bool, complaint: String| if holds { Ok(()) } else { Err(Failed::from(complaint)) };

        let (_, report) = Pipeline::parse(self.pass)?.run(victim.clone())?;
        let all_proved = report.rewrites().all(|(_, rewrite)| rewrite.verdict == Verdict::Proved);
        expect(all_proved, "the honest pass is stopped too".into())?;

        let pipeline = Pipeline::new(vec![Box::new(self)]);
        let (wrong, _) = pipeline.run_unproved(victim.clone())?;
        // To `check`, a call is an event, so an inliner's work is held against the honest one's.
        let judgement = match self.pass.ends_with("inline") {
            true => judge(&Pipeline::parse(self.pass)?.run_unproved(victim.clone())?.0, &wrong)?,
            false => judge(&victim, &wrong)?,
        };
        expect(
            judgement.verdict == Verdict::Refuted,
            format!("left alone, it is not refuted: {judgement:?}\n{wrong}"),
        )?;

        let (output, report) = pipeline.run(victim.clone())?;
        let is_dropped = report.rewrites().any(|(_, rewrite)| rewrite.verdict != Verdict::Proved);
        expect(
            is_dropped && judge(&victim, &output)?.verdict != Verdict::Refuted,
            format!("it got through:\n{}", *output),
        )
    }
}

fn main() {
    let all = blindness::SABOTEURS
        .iter()
        .chain(tampering::SABOTEURS)
        .chain(carelessness::SABOTEURS)
        .chain(carelessness::OF_MODULES);
    let trials = all.map(|&it| Trial::test(format!("{}/{}", it.pass, it.victim), move || it.is_stopped()));
    libtest_mimic::run(&Arguments::from_args(), trials.chain(misinformation::trials()).collect()).exit()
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
