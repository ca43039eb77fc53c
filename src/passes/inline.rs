//! Inlining. On a GPU a call costs registers and hides address spaces, so nearly everything is inlined.
//!
//! It works from the top down: a function that will itself vanish into its callers is left as it is.

use std::rc::Rc;

use veriptx_ir::{Call, Function, Inst, Module};
use veriptx_search::Splicer;
use veriptx_verify::rules::copy::{Body, Callees};
use veriptx_verify::{Rule, UNCOPIABLE_METADATA};

use super::global::dead_symbols;
use super::{Context, OptionVisitor, Pass, PassOption};
use crate::analysis::calls::{CallGraph, Summary};
use crate::analysis::cost;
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
}

/// Decides on each call of one function, as it comes up.
struct Chooser<'a, 'm> {
    pass: &'a Inline,
    context: Context<'m>,
    graph: &'a CallGraph,
    callees: Callees<'m>,
    proposal: &'a mut Proposal,
    /// That of the function, with all that was chosen so far.
    size: usize,
}

impl<'m> Chooser<'_, 'm> {
    /// The body that is to take the place of `inst`, which came through `depth` calls.
    fn choose(
        &mut self,
        function: &Function,
        inst: Inst,
        repeats: bool,
        depth: usize,
    ) -> Option<Rc<Body<'m>>> {
        let (context, call) = (self.context, function[inst].op.as_call()?);
        let name = call.callee.name()?;
        let summary = self.graph.of(name)?;
        // The size of a callee counts those of its own.
        let growth = if depth == 0 { summary.size } else { 0 };
        let choice =
            self.pass.decide(&context.module.functions[name], Some(call), summary).and_then(|rule| {
                let body = self.callees.body(function, call, repeats)?;
                if self.size + growth > MAX_CALLER_SIZE {
                    Err("the caller is too large")
                } else {
                    Ok((rule, body))
                }
            });
        match choice {
            Ok((rule, body)) if self.proposal.may(context, rule, inst) => {
                self.proposal.explain(context, || format!("the body of @{name}"));
                self.size += growth;
                return Some(body);
            }
            Err(why) if !self.pass.only_marked => {
                self.proposal.keep(context, inst, || format!("the call of @{name}: {why}"))
            }
            _ => {}
        }
        None
    }
}

impl Pass for Inline {
    fn name(&self) -> &'static str {
        if self.only_marked { "always-inline" } else { "inline" }
    }

    fn propose(&self, context: Context<'_>, function: &mut Function) -> Proposal {
        let (mut proposal, graph) = (Proposal::by_rule(Rule::Inline), context.calls());
        let will_vanish =
            |it: &Summary| it.can_vanish && it.call_count > 0 && self.decide(function, None, it).is_ok();
        if graph.of(&function.name).is_some_and(will_vanish) {
            return proposal;
        }
        let has_body =
            |inst: Inst| function[inst].op.as_call().and_then(|it| graph.of(it.callee.name()?)).is_some();
        if function.insts().any(has_body) {
            let (callees, size) =
                (Callees::new(context.module, context.effects), cost::size_of(function, function.insts()));
            // No callee is recursive, so the calls run out.
            let mut chooser =
                Chooser { pass: self, context, graph: &graph, callees, proposal: &mut proposal, size };
            Splicer::run(context.module, function, &mut |function, inst, repeats, depth| {
                chooser.choose(function, inst, repeats, depth)
            });
            if !proposal.made.is_empty() {
                function.remove_metadata(UNCOPIABLE_METADATA);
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
