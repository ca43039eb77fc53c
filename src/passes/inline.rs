//! Inlining. On a GPU a call costs registers and hides address spaces, so nearly everything is inlined.
//!
//! It works from the top down: a function that will itself vanish into its callers is left as it is.

use veriptx_ir::analysis::Cycles;
use veriptx_ir::{Call, Function, Inst, Module};
use veriptx_verify::{Reshaping, expansion};

use super::global::dead_symbols;
use super::{Context, OptionVisitor, Pass, PassOption};
use crate::analysis::calls::{CallGraph, Summary};
use crate::analysis::cost;
use crate::analysis::flow::Flow;
use crate::rewrite::{ModuleRewrite, Proposal};

/// Past this size, a function takes in nothing more.
const MAX_CALLER_SIZE: usize = 50_000;

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Inline {
    /// Whether only what is marked `alwaysinline` is inlined.
    pub only_marked: bool,
    /// The size of the largest function that is copied into several callers.
    pub threshold: usize,
}

impl Inline {
    pub fn always() -> Self {
        Self { only_marked: true, threshold: 0 }
    }
}

impl Default for Inline {
    fn default() -> Self {
        Self { only_marked: false, threshold: 1500 }
    }
}

fn is_marked(callee: &Function, call: Option<&Call>, flag: &str) -> bool {
    callee.attributes.function.has(flag) || call.is_some_and(|call| call.attributes.function.has(flag))
}

impl Inline {
    /// The rule under which `callee` is inlined, or else why it is not.
    fn decide(
        &self,
        callee: &Function,
        call: Option<&Call>,
        summary: &Summary,
    ) -> Result<&'static str, &'static str> {
        match () {
            () if summary.is_recursive => Err("it is recursive"),
            () if summary.size > MAX_CALLER_SIZE => Err("it is too large"),
            () if is_marked(callee, call, "noinline") => Err("it is marked `noinline`"),
            () if is_marked(callee, call, "alwaysinline") => Ok("always"),
            () if self.only_marked => Err("it is not marked `alwaysinline`"),
            () if summary.can_vanish && summary.call_count == 1 => Ok("only-call"),
            () if summary.size <= self.threshold => Ok("small"),
            () => Err("it is larger than `inline-threshold`"),
        }
    }

    /// The calls to expand next.
    fn choose(
        &self,
        context: Context<'_>,
        graph: &CallGraph,
        function: &Function,
        proposal: &mut Proposal,
    ) -> Vec<Inst> {
        let Flow { cfg, cycles, .. } = Flow::new(function);
        let (mut chosen, mut size) = (Vec::new(), cost::size_of(function, function.insts()));
        proposal.kept.clear();
        for &block in cfg.reverse_postorder() {
            for &inst in &function[block].insts {
                let Some((call, name)) =
                    function[inst].op.as_call().and_then(|it| Some((it, it.callee.name()?)))
                else {
                    continue;
                };
                let Some(summary) = graph.of(name) else { continue };
                let callee = &context.module.functions[name];
                let rule = self.decide(callee, Some(call), summary).and_then(|rule| {
                    expansion(
                        context.module,
                        context.effects,
                        function,
                        call,
                        Cycles::innermost(&cycles, block).is_some(),
                    )?;
                    if size + summary.size > MAX_CALLER_SIZE {
                        Err("the caller is too large")
                    } else {
                        Ok(rule)
                    }
                });
                match rule {
                    Ok(rule) if proposal.may(context, rule, inst) => {
                        proposal.explain(context, || format!("the body of @{name}"));
                        chosen.push(inst);
                        size += summary.size;
                    }
                    Err(why) if !self.only_marked => {
                        proposal.keep(context, inst, || format!("the call of @{name}: {why}"))
                    }
                    _ => {}
                }
            }
        }
        chosen
    }
}

impl Pass for Inline {
    fn name(&self) -> &'static str {
        if self.only_marked { "always-inline" } else { "inline" }
    }

    fn propose(&self, context: Context<'_>, function: &mut Function) -> Proposal {
        let (mut proposal, graph) = (Proposal::default(), context.calls());
        let will_vanish =
            |it: &Summary| it.can_vanish && it.call_count > 0 && self.decide(function, None, it).is_ok();
        if graph.of(&function.name).is_some_and(will_vanish) {
            return proposal;
        }
        // No callee is recursive, so the calls run out.
        loop {
            let before = proposal.made.len();
            let calls = self.choose(context, &graph, function, &mut proposal);
            if calls.is_empty() || !proposal.unfold(context, function, Reshaping::Expand(calls)) {
                proposal.made.truncate(before);
                break;
            }
        }
        proposal
    }

    fn propose_for_module(&self, module: &Module) -> Vec<ModuleRewrite> {
        let was_inlined =
            |it: &Function| it.has_body() && (!self.only_marked || is_marked(it, None, "alwaysinline"));
        dead_symbols(module, "dead-callee", |name| module.functions.get(name).is_some_and(was_inlined))
    }

    fn rules(&self) -> Vec<&'static str> {
        if self.only_marked {
            vec!["always", "dead-callee"]
        } else {
            vec!["only-call", "small", "dead-callee"]
        }
    }

    fn keeps_control_flow(&self) -> bool {
        false
    }

    fn options(&mut self, visit: OptionVisitor<'_>) {
        if !self.only_marked {
            let help = "Instructions in the largest function that is inlined at several calls";
            visit(PassOption::count("inline-threshold", &mut self.threshold, 0..=MAX_CALLER_SIZE, help));
        }
    }
}
