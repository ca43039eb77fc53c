//! Makes a wrong step small enough for a bug report.
//!
//! The two sides cannot be cut apart from each other, since almost any cut would make them differ in a new way. So only
//! the input is cut, and LLVM makes the other side anew each time.

use veriptx_ir::analysis::Mentions;
use veriptx_ir::{Module, OrderedSet, Symbol};
use veriptx_search::Solver;
use veriptx_syntax::text;
use veriptx_verify::Verdict;

use super::compile::Compiler;
use super::{Audit, snapshot};
use crate::report::{AuditStep, FunctionVerdict, Pair, Tool};
use crate::{check, reduce};

/// The work of one reduction, in bytes of the modules that are tried. Starting LLVM counts as so many more.
const BUDGET: usize = 40_000_000;
const COST_OF_A_RUN: usize = 20_000;
/// Most of the candidates that are not refuted are hard to prove, and that is of no interest.
const SOLVER_BUDGET: u32 = 300_000;
/// So many of the pipeline's passes are tried alone.
const MAX_GUESSES: usize = 8;

/// A wrong step, as small as it could be made.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Reproducer {
    pub pair: Pair,
    /// The refuted function of `pair`, with its counterexample.
    pub function: FunctionVerdict,
    /// A command that takes the step again, and the module to give it. There is none if the LLVM at hand does not.
    pub recipe: Option<(String, String)>,
}

impl Audit {
    /// `None` unless `step` is refuted, and has its [`AuditStep::pair`].
    pub fn reduce(&self, step: &AuditStep, solver: &Solver) -> Option<Reproducer> {
        let found = Reproducer { pair: step.pair.clone()?, function: step.refuted()?.clone(), recipe: None };
        let trimmed = self.trimmed(&found, solver);
        let inputs = Vec::from_iter(trimmed.iter().chain([&found]).map(|it| it.pair.before.as_str()));
        let by_llvm = self.ways_to_run(step).into_iter().find_map(|audit| {
            let compiler = Compiler::find(&audit).ok()?;
            inputs.iter().find_map(|input| shrink(&compiler, step, input, solver))
        });
        by_llvm.or(trimmed).or(Some(found))
    }

    /// The pass alone, and then the whole pipeline.
    fn ways_to_run(&self, step: &AuditStep) -> Vec<Audit> {
        let whole = Audit { runs_llc: step.tool == Tool::Llc, keeps_going: false, ..self.clone() };
        let alone =
            (step.tool == Tool::Opt).then(|| guesses(&whole, &step.pass)).flatten().unwrap_or_default();
        alone
            .into_iter()
            .map(|pass| Audit { passes: Some(pass), ..whole.clone() })
            .chain([whole.clone()])
            .collect()
    }

    /// The pair without what the refuted function does not name, and if possible without metadata.
    fn trimmed(&self, found: &Reproducer, solver: &Solver) -> Option<Reproducer> {
        let mut sides = [text::parse(&found.pair.before).ok()?, text::parse(&found.pair.after).ok()?];
        let (name, mentions) =
            (Symbol::from(found.function.name.as_str()), sides.each_ref().map(Mentions::new));
        let (mut needed, mut index) = (OrderedSet::from_iter([name.clone()]), 0);
        while let Some(next) = needed.get_index(index).cloned() {
            needed.extend(mentions.iter().flat_map(|it| it.within(&next)).cloned());
            index += 1;
        }
        for module in &mut sides {
            module.functions.retain(|name, _| needed.contains(name));
            module.globals.retain(|name, _| needed.contains(name));
            module.aliases.retain(|name, _| needed.contains(name));
            module.comdats.retain(|name, _| needed.contains(name));
        }
        [sides.clone().map(reduce::without_metadata), sides].into_iter().find_map(|sides| {
            let [before, after] = sides.map(|it| it.to_string());
            let read = |text: &str| text::parse(text).ok().map(|it| snapshot::reflected(it, self.arch));
            let report = check::among(&read(&before)?, &read(&after)?, solver, |it| *it == name).ok()?;
            // Any other difference could come from what was cut.
            let is_same =
                |it: &FunctionVerdict| it.verdict == Verdict::Refuted && gist(it) == gist(&found.function);
            let function = report.functions.into_iter().find(is_same)?;
            Some(Reproducer { pair: Pair { before, after, is_ptx: false }, function, recipe: None })
        })
    }
}

/// The reason, without the numbers of lines and values.
fn gist(function: &FunctionVerdict) -> Option<String> {
    function.reason.as_ref().map(|it| it.replace(|c: char| c.is_ascii_digit(), ""))
}

/// The passes of the pipeline, with their options, whose names are most like the class `pass` that logs go by.
fn guesses(audit: &Audit, pass: &str) -> Option<Vec<String>> {
    let (_, opt, _) = Compiler::find(audit).ok()?.invocations(&Module::default()).ok()?;
    let pipeline = opt.start(&["-print-pipeline-passes".into()], "").ok()?.finish().ok()?;
    // What stands before a `(` only holds other passes.
    let leaves = pipeline.trim().split([',', ')']).filter_map(|it| it.rsplit('(').next());
    let mut passes = Vec::from_iter(OrderedSet::from_iter(leaves.filter(|it| !it.is_empty())));
    let class = pass.trim_end_matches("Pass").to_lowercase();
    let likeness =
        |it: &str| strsim::jaro_winkler(&it.split('<').next().unwrap_or(it).replace('-', ""), &class);
    passes.sort_by(|a, b| likeness(b).total_cmp(&likeness(a)));
    Some(passes.into_iter().take(MAX_GUESSES).map(Into::into).collect())
}

/// `None` if `compiler` does not take a wrong step of the same pass on `input`.
fn shrink(compiler: &Compiler<'_>, step: &AuditStep, input: &str, solver: &Solver) -> Option<Reproducer> {
    let attempt = |input: &str, solver: &Solver| {
        let report = compiler.audit(input, Some((step.tool, &step.pass)), solver, |_| {}).ok()?;
        let again = report.first_wrong()?;
        let recipe = Some((report.commands.first()?.clone(), input.to_owned()));
        Some(Reproducer { pair: again.pair.clone()?, function: again.refuted()?.clone(), recipe })
    };
    let (mut best, mut options, mut spent) = (attempt(input, solver)?, solver.options().clone(), 0);
    (options.resource_limit, options.dump) = (options.resource_limit.min(SOLVER_BUDGET), None);
    let hasty = Solver::new(options);
    reduce::reduce_while(text::parse(input).ok()?, |candidate| {
        let text = candidate.to_string();
        spent += text.len() + COST_OF_A_RUN;
        (spent < BUDGET).then(|| attempt(&text, &hasty).map(|smaller| best = smaller).is_some())
    });
    Some(best)
}
