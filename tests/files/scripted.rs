//! A pass that proposes whatever a test file's comments say, right or wrong, through the pipeline that `opt` uses.
//!
//! All the rewrites of a function go in one batch. Each must get the outcome that its comment names, both with
//! the normaliser and without it. A wrong one must not pass the rules that check a change where it is, either.

use std::collections::BTreeMap;

use libtest_mimic::Failed;
use veriptx::ir::{Bits, Function, Inst, InstData, Module, Op, Value};
use veriptx::passes::{Context, Pass};
use veriptx::pipeline::Pipeline;
use veriptx::rewrite::{Edit, Proposal, Rewrite};
use veriptx::verify::{Hints, Rule, Solver, SolverOptions, Verdict};
use veriptx_ir::print::Names;
use veriptx_syntax::text::parse;

/// `; proved: ACTION`, `; dropped: ACTION` or `; refuted: ACTION` at the end of an instruction's line. Edits with the same label
/// after the outcome (`; proved a: ...`) are one rewrite.
#[derive(Clone)]
struct Script {
    text: String,
    rule: Rule,
    comments: Vec<Comment>,
}

#[derive(Clone)]
struct Comment {
    line: u32,
    word: String,
    label: String,
    action: String,
}

impl Script {
    fn new(text: &str) -> Self {
        let mut comments = Vec::new();
        for (line, content) in
            (1..).zip(text.lines()).filter(|(_, content)| !content.trim_start().starts_with(';'))
        {
            for (head, action) in content.split(" ; ").skip(1).filter_map(|comment| comment.split_once(':')) {
                let (word, label) = head
                    .split_once(' ')
                    .map_or((head, format!("line {line}")), |(word, label)| (word, label.into()));
                comments.push(Comment { line, word: word.into(), label, action: action.trim().into() });
            }
        }
        Self { text: text.into(), rule: Rule::Simulate, comments }
    }

    /// The instruction that `text` is when it is written on `line`, in place of that line or before it.
    fn instruction(&self, function: &mut Function, line: u32, text: &str, replaces: bool) -> InstData {
        let rewritten = |(number, old): (u32, &str)| match number == line {
            true => format!("{text} {}\n", if replaces { "" } else { old }),
            false => format!("{old}\n"),
        };
        let module = parse(&(1..).zip(self.text.lines()).map(rewritten).collect::<String>())
            .expect("the edited file parses");
        let edited = &module.functions[&function.name];
        let mut data = edited[inst_on(edited, line).expect("an instruction on the line")].clone();
        for operand in data.op.operands_mut() {
            *operand = match *operand {
                Value::Const(constant) => function.constant(edited[constant].clone()),
                Value::Inst(inst) => inst_on(function, edited[inst].line).expect("an old instruction").into(),
                param => param,
            };
        }
        // Blocks are numbered as they are first mentioned, which the edit may have changed.
        if let Op::Branch { then, otherwise, .. } = &mut data.op {
            for target in [then, otherwise] {
                *target =
                    function.layout[edited.layout.iter().position(|block| block == target).expect("a block")];
            }
        }
        data
    }

    fn edit(&self, function: &mut Function, inst: Inst, action: &str) -> Edit {
        let line = function[inst].line;
        match action.split_once(' ').unwrap_or((action, "")) {
            ("erase", "") => Edit::Erase(inst),
            ("unflag", "") => Edit::DropPromises(inst),
            ("use", value) => {
                let name = Names::new(function).value(inst.into());
                let data = self.instruction(
                    function,
                    line,
                    &format!("{name} = freeze {} {value}", function[inst].ty),
                    true,
                );
                let Op::Freeze { value } = data.op else { unreachable!() };
                Edit::Replace { inst, with: value }
            }
            ("insert", text) => {
                let data = self.instruction(function, line, text, false);
                Edit::Insert { inst: function.create_inst(data), before: inst }
            }
            _ => Edit::Redefine { inst, as_data: Box::new(self.instruction(function, line, action, true)) },
        }
    }
}

fn inst_on(function: &Function, line: u32) -> Option<Inst> {
    function.insts().find(|&inst| function[inst].line == line)
}

fn hint(hints: &mut Hints, function: &Function, inst: Inst, claim: &str) {
    let number = |text: &str| {
        let (digits, radix) = text.strip_prefix("0x").map_or((text, 10), |digits| (digits, 16));
        function[inst].ty.int_width().and_then(|width| Bits::parse(width, digits, radix)).expect("a number")
    };
    let lanes = function[inst].ty.lane_count() as usize;
    match claim.split([' ', '.']).filter(|word| !word.is_empty()).collect::<Vec<_>>()[..] {
        ["changes", "nothing"] => hints.changes_nothing(inst),
        ["within", least, greatest] => hints.stays_within(inst, number(least), number(greatest)),
        ["bits", mask, "are", value] => hints.has_bits(inst, vec![[number(mask), number(value)]; lanes]),
        ["stands", "for", name] => {
            let names = Names::new(function);
            hints.stands_for(
                inst,
                function.insts().find(|&it| names.value(it.into()) == name).expect("a name"),
            );
        }
        _ => hints.agree_on_bits(inst, vec![number(claim); lanes]),
    }
}

impl Pass for Script {
    fn name(&self) -> &'static str {
        "scripted"
    }

    fn propose(&self, _: Context<'_>, function: &mut Function) -> Proposal {
        let (mut proposal, mut labelled) = (Proposal::by_rule(self.rule), BTreeMap::new());
        for Comment { line, word, label, action } in &self.comments {
            let Some(inst) = inst_on(function, *line) else { continue };
            let rule = match word.as_str() {
                "proved" => "proved",
                "dropped" => "dropped",
                "refuted" => "refuted",
                "because" => continue,
                "hint" => {
                    hint(&mut proposal.hints, function, inst, action);
                    continue;
                }
                _ => panic!("line {line}: `{word}` is no directive"),
            };
            let index = *labelled.entry(label).or_insert_with(|| {
                proposal.rewrites.push(Rewrite::new(rule, Vec::new()));
                proposal.rewrites.len() - 1
            });
            proposal.rewrites[index].edits.push(self.edit(function, inst, action));
        }
        proposal
    }
}

pub fn run(text: &str) -> Result<(), Failed> {
    let (script, module) = (Script::new(text), parse(text)?);
    [true, false].into_iter().try_for_each(|normalise| run_once(&script, module.clone(), normalise))?;
    for rule in [Rule::Replace, Rule::ReplaceInTurn, Rule::Copy] {
        // Of two rewrites that are wrong only together, another rule may keep the other.
        let is_alone = |name: &str| {
            let lines =
                Vec::from_iter(module.functions[name].insts().map(|it| module.functions[name][it].line));
            !script.comments.iter().any(|it| it.word == "proved" && lines.contains(&it.line))
        };
        let (_, report) =
            Pipeline::new(vec![Box::new(Script { rule, ..script.clone() })]).run(module.clone())?;
        let passed = report
            .rewrites()
            .filter(|(function, it)| it.applied && it.rule != "proved" && is_alone(&function.name));
        let names = Vec::from_iter(passed.map(|it| it.0.name.as_str()));
        if !names.is_empty() {
            return Err(format!("{rule:?} lets through: {}", names.join(", ")).into());
        }
    }
    Ok(())
}

fn run_once(script: &Script, module: Module, normalise: bool) -> Result<(), Failed> {
    let mut options = SolverOptions::default();
    options.normalise = normalise;
    let (_, report) =
        Pipeline::new(vec![Box::new(script.clone())]).with_solver(Solver::new(options)).run(module)?;
    let mut expected: Vec<_> = script
        .comments
        .iter()
        .filter(|it| ["proved", "dropped", "refuted"].contains(&it.word.as_str()))
        .map(|it| &it.label)
        .collect();
    expected.sort();
    expected.dedup();
    if expected.is_empty() || report.rewrites().count() != expected.len() {
        return Err(format!(
            "{} rewrites were proposed, and the file has {}",
            report.rewrites().count(),
            expected.len()
        )
        .into());
    }
    let mut faults = Vec::new();
    for (function, rewrite) in report.rewrites() {
        let reason = rewrite.reason.as_deref().unwrap_or("proved");
        let because = script.comments.iter().find(|it| it.word == "because" && Some(it.line) == rewrite.line);
        // With no normaliser a right rewrite may be beyond the validator, but a wrong one still may not pass.
        let is_expected = match rewrite.rule {
            "proved" => rewrite.applied || (!normalise && rewrite.verdict != Verdict::Refuted),
            "refuted" if rewrite.verdict != Verdict::Refuted && normalise => false,
            _ => {
                !rewrite.applied
                    && (!normalise || because.is_none_or(|because| reason.contains(&because.action)))
            }
        };
        if !is_expected
            || reason.contains("not well formed") != because.is_some_and(|it| it.action == "not well formed")
        {
            faults.push(format!(
                "@{}, line {}: expected {}, but: {reason}",
                function.name,
                rewrite.line.unwrap_or(0),
                rewrite.rule
            ));
        }
    }
    if faults.is_empty() {
        Ok(())
    } else {
        Err(format!("with normalise = {normalise}:\n{}", faults.join("\n")).into())
    }
}
