//! Certificates that are written out, right or wrong, for the rules that check a change where it is.
//!
//! `; case: NAME is proved by RULE: CLAIM; CLAIM` is about `@NAME` and `@NAME.tgt`. In the target, an instruction or a
//! block with a name that the source has is the same one. So is an instruction with no name and the same text, or with
//! the same `; as LABEL` after it, and the terminator of the same block.

use std::collections::HashMap;

use libtest_mimic::Failed;
use veriptx::ir::{Bits, Block, Constant, Function, Inst, Module, Type, Value};
use veriptx::verify::{Hints, Rule, Solver, SolverOptions, Validated};
use veriptx_search::Prover;
use veriptx_syntax::text::parse;
use veriptx_verify::certificate::{Copies, Run};

/// The target, under the source's ids.
struct Pair<'t> {
    lines: Vec<&'t str>,
    target: Function,
    insts: HashMap<String, Inst>,
}

impl<'t> Pair<'t> {
    fn new(text: &'t str, source: &Function, written: &Function) -> Self {
        let mut this = Self { lines: text.lines().collect(), target: source.clone(), insts: HashMap::new() };
        this.insts = this.labels(source).collect();
        let mut blocks = HashMap::<Block, Block>::new();
        for &block in &written.layout {
            let same = source.layout.iter().copied().find(|&it| source[it].name == written[block].name);
            blocks
                .insert(block, same.unwrap_or_else(|| this.target.create_block(written[block].name.clone())));
        }
        let mut ids = HashMap::new();
        for (label, inst) in this.labels(written).collect::<Vec<_>>() {
            ids.insert(
                inst,
                *this.insts.entry(label).or_insert_with(|| this.target.create_inst(written[inst].clone())),
            );
        }
        this.target.layout = written.layout.iter().map(|block| blocks[block]).collect();
        for &block in &written.layout {
            this.target[blocks[&block]].insts = written[block].insts.iter().map(|inst| ids[inst]).collect();
        }
        for inst in written.insts() {
            let mut data = written[inst].clone();
            data.op.blocks_mut().into_iter().for_each(|block| *block = blocks[block]);
            for operand in data.op.operands_mut() {
                *operand = match *operand {
                    Value::Inst(inst) => ids[&inst].into(),
                    Value::Const(constant) => this.target.constant(written[constant].clone()),
                    param => param,
                };
            }
            this.target[ids[&inst]] = data;
        }
        this
    }

    /// What names each instruction of `function`.
    fn labels<'f>(&self, function: &'f Function) -> impl Iterator<Item = (String, Inst)> + use<'f, '_, 't> {
        let mut counts = HashMap::<String, usize>::new();
        let insts = function
            .layout
            .iter()
            .flat_map(|&block| function[block].insts.iter().map(move |&it| (block, it)));
        insts.map(move |(block, inst)| {
            let (data, line) = (&function[inst], self.lines[function[inst].line as usize - 1].trim());
            let label = match (line.split_once("; as "), &data.name) {
                (Some((_, label)), _) => label.into(),
                (_, Some(name)) => format!("%{name}"),
                _ if data.op.is_terminator() => format!("end of {:?}", function[block].name),
                _ => format!("{line} {}", counts.entry(line.into()).and_modify(|it| *it += 1).or_default()),
            };
            (label, inst)
        })
    }

    fn inst(&self, label: &str) -> Inst {
        *self.insts.get(label).unwrap_or_else(|| panic!("there is no `{label}`"))
    }

    /// A name, `TYPE:NUMBER` for the bits of a constant, or `zero` or a number of the type `like`.
    fn value(&mut self, text: &str, like: &Type) -> Value {
        let param = self.target.param_names.iter().position(|it| it.as_deref() == text.strip_prefix('%'));
        if text.starts_with('%') {
            return param.map_or_else(|| self.inst(text).into(), |index| Value::Param(index as u32));
        }
        let module = parse(&match text.split_once(':') {
            Some((ty, value)) => format!("@g = global {ty} {value}"),
            None => format!("@g = global {like} {text}"),
        });
        let constant: Constant =
            module.expect("a constant").globals["g"].initializer.clone().expect("a value");
        self.target.constant(constant)
    }

    /// A block `a` or `a.N` runs the source's `a`, and each instruction has the block's next one as its copy, unless
    /// `claims` say otherwise: `BLOCK runs BLOCK... %OLD=VALUE... %OLD~%PHI...`, for one that is left out or carried.
    fn copies(&mut self, source: &Function, claims: &[&str]) -> Copies {
        let (mut copies, target) = (Copies::default(), self.target.clone());
        let named =
            |name: &&str| source.layout.iter().copied().find(|&it| source[it].name.as_deref() == Some(name));
        for &block in &target.layout {
            let name = target[block].name.as_deref().unwrap_or_default();
            let claim = claims.iter().find_map(|it| it.strip_prefix(name)?.strip_prefix(" runs "));
            let words: Vec<&str> = claim.or(name.split('.').next()).unwrap_or_default().split(' ').collect();
            let path: Vec<Block> = words.iter().filter_map(named).collect();
            let carried = words.iter().filter_map(|it| it.split_once('~'));
            let carried: Vec<_> = carried.map(|(old, phi)| (self.inst(old), self.inst(phi))).collect();
            let mut own =
                target[block].insts.iter().filter(|&&it| carried.iter().all(|carried| carried.1 != it));
            let mut left_out: Vec<_> = words.iter().filter_map(|it| it.split_once('=')).collect();
            let mut values = Vec::new();
            for &inst in path.iter().flat_map(|&it| &source[it].insts) {
                values.push(match left_out.iter().position(|it| self.inst(it.0) == inst) {
                    Some(at) => self.value(left_out.remove(at).1, &source[inst].ty),
                    None if source[inst].op.is_terminator() => inst.into(),
                    None => (*own.next().unwrap_or(&inst)).into(),
                });
            }
            copies.0[block] = (!path.is_empty()).then_some(Run { path, values, carried });
        }
        copies
    }

    fn claim(&mut self, hints: &mut Hints, claim: &str) {
        let words: Vec<&str> = claim.split_whitespace().collect();
        let (subject, count) = (self.inst(words[0]), |text: &str| text.parse::<u64>().expect("a count"));
        let ty = self.target[subject].ty.clone();
        let number = |text: &str| {
            let (digits, radix) = text.strip_prefix("0x").map_or((text, 10), |digits| (digits, 16));
            ty.int_width().and_then(|width| Bits::parse(width, digits, radix)).expect("a number")
        };
        let lanes = ty.lane_count() as usize;
        match words[1..] {
            ["becomes", new] => hints.replaces(subject, self.value(new, &ty)),
            ["agrees", "in", mask] => hints.agree_on_bits(subject, vec![number(mask); lanes]),
            ["stands", "for", old] => hints.stands_for(subject, self.inst(old)),
            ["has", value, "in", mask] => hints.has_bits(subject, vec![[number(mask), number(value)]; lanes]),
            ["is", "from", least, "to", greatest] => {
                hints.stays_within(subject, number(least), number(greatest))
            }
            ["reuses", earlier, "at", offset] => hints.reuses(subject, self.inst(earlier), count(offset)),
            ["joins", ref accesses @ ..] => {
                hints.reuses_on_edges(subject, accesses.iter().map(|it| self.inst(it)).collect())
            }
            ["sinks", ref olds @ ..] => hints.sinks(subject, olds.iter().map(|it| self.inst(it)).collect()),
            ["is", "in", whole, "at", offset] => {
                hints.loads_part_of(subject, self.inst(whole), count(offset))
            }
            ["dissolves", "at", ref cuts @ ..] => {
                hints.dissolves(subject, cuts.iter().map(|it| count(it)).collect())
            }
            ["reads", ref registers @ ..] => {
                hints.reads_registers(subject, registers.iter().map(|it| self.value(it, &ty)).collect())
            }
            _ => panic!("`{claim}` is no claim"),
        }
    }
}

fn run_case(text: &str, module: &Validated<Module>, case: &str, normalise: bool) -> Result<(), String> {
    let (head, claims) = case.split_once(": ").unwrap_or((case, ""));
    let [name, "is", outcome, "by", rule] = head.split_whitespace().collect::<Vec<_>>()[..] else {
        return Err(format!("`{head}` is no case"));
    };
    let function = |name: &str| module.functions.get(name).ok_or_else(|| format!("there is no @{name}"));
    let (mut pair, mut hints) =
        (Pair::new(text, function(name)?, function(&format!("{name}.tgt"))?), Hints::default());
    hints.by_rule(match rule {
        "replace" => Rule::Replace,
        "turns" => Rule::ReplaceInTurn,
        "copy" | "unfold" => Rule::Copy,
        "inline" => Rule::Inline,
        "tail" => Rule::Tail,
        _ => return Err(format!("`{rule}` is no rule")),
    });
    let claims: Vec<&str> = claims.split("; ").filter(|it| !it.is_empty()).collect();
    match rule {
        "unfold" => hints.copies(pair.copies(function(name)?, &claims)),
        _ => claims.iter().for_each(|claim| pair.claim(&mut hints, claim)),
    }

    let mut options = SolverOptions::default();
    options.normalise = normalise;
    let solver = Solver::new(options);
    match (outcome, Prover::new(module, &solver).prove(None, pair.target, &hints)) {
        (_, Err(failure)) if failure.reason.contains("not well formed") => Err(format!("@{name}: {failure}")),
        ("proved", Ok(_)) if solver.statistics().simulations > 0 => {
            Err(format!("@{name} is proved, but not by its rule"))
        }
        ("proved", Ok(_)) | ("unproved", Err(_)) => Ok(()),
        // A right change may need the normaliser, but a wrong one may not pass without it.
        ("proved", Err(_)) if !normalise => Ok(()),
        (_, outcome) => {
            Err(format!("@{name}: {}", outcome.map_or_else(|it| it.to_string(), |_| "proved".into())))
        }
    }
}

pub fn run<'t>(text: &str, cases: impl Iterator<Item = &'t str>) -> Result<(), Failed> {
    let module = Validated::new(parse(text)?)?;
    let outcomes =
        cases.flat_map(|case| [true, false].map(|normalise| run_case(text, &module, case, normalise)));
    let faults: Vec<String> = outcomes.filter_map(Result::err).collect();
    if faults.is_empty() { Ok(()) } else { Err(faults.join("\n").into()) }
}
