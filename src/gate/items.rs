//! What a gate's folder holds, and how each kind of item is proved.

use std::fs;
use std::path::{Path, PathBuf};

use veriptx_ir::{Assumption, Module};
use veriptx_search::{Comparer, Solver};
use veriptx_syntax::text;
use veriptx_verify::term::Rule as NormaliserRule;
use veriptx_verify::{Failure, Verdict};

use super::audit::Audited;
use super::directives::Directives;
use super::kernel::Kernel;
use super::{Entry, Error, Gate};
use crate::analysis::bits::Transfer;
use crate::audit::Compiler;
use crate::passes;
use crate::passes::simplify::Rules;

/// The file that asks for the proofs of what is built into veriptx.
const BUILT_IN: &str = "built-in.txt";

pub(super) struct Item {
    pub name: String,
    /// The verdict that it must have, whatever the baseline says.
    pub expected: Option<Verdict>,
    subject: Subject,
}

enum Subject {
    /// It defines `@src` and `@tgt`.
    Pair(Box<Module>),
    Kernel(Box<Kernel>),
    Audit(Box<Audited>),
    Simplification(&'static str),
    Normaliser(NormaliserRule),
    Transfer(Transfer),
}

/// The gate of `folder`, with its items in any order.
pub(super) fn find(folder: &Path) -> Result<Gate, Error> {
    let (mut items, mut required, mut files) = (Vec::new(), Vec::new(), Vec::new());
    for path in files_under(folder)? {
        let relative = path.strip_prefix(folder).unwrap_or(&path);
        let name = relative.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/");
        let read = || fs::read(&path).map_err(|source| Error::Io { path: path.clone(), source });
        let malformed = |(line, message)| Error::Malformed { path: path.clone(), line, message };
        if name == BUILT_IN {
            built_in(&String::from_utf8_lossy(&read()?), &mut items, &mut required).map_err(malformed)?;
        } else if name.ends_with(".ll") {
            let text = text::decode(read()?).map_err(|error| malformed((None, error.to_string())))?;
            items.push(Item::of_file(name, &text).map_err(malformed)?);
        } else {
            continue;
        }
        files.push(path);
    }
    Ok(Gate { items, required_rules: required, files })
}

fn files_under(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let (mut files, mut pending) = (Vec::new(), vec![folder.to_owned()]);
    while let Some(folder) = pending.pop() {
        let unreadable = |source| Error::Io { path: folder.clone(), source };
        for entry in fs::read_dir(&folder).map_err(unreadable)? {
            let entry = entry.map_err(unreadable)?;
            // A link to a folder is not followed, since it may lead in a circle.
            if entry.file_type().map_err(unreadable)?.is_dir() { &mut pending } else { &mut files }
                .push(entry.path());
        }
    }
    files.sort();
    Ok(files)
}

/// A line, and what is wrong there.
pub(super) type Fault = (Option<u32>, String);

fn built_in(text: &str, items: &mut Vec<Item>, required: &mut Vec<String>) -> Result<(), Fault> {
    let rule = |name, subject| Item { name, expected: Some(Verdict::Proved), subject };
    for (number, line) in (1..).zip(text.lines()) {
        match line.split('#').next().unwrap_or_default().trim() {
            "" => {}
            "simplify" => {
                items.extend(
                    Rules::built_in()
                        .names()
                        .map(|it| rule(format!("simplify/{it}"), Subject::Simplification(it))),
                );
            }
            "normaliser" => {
                items.extend(
                    NormaliserRule::ALL
                        .iter()
                        .map(|&it| rule(format!("normaliser/{it:?}"), Subject::Normaliser(it))),
                );
            }
            "transfer-functions" => {
                items.extend(Transfer::all().map(|it| rule(it.name(), Subject::Transfer(it))))
            }
            "passes" => {
                let has_own_proof = |pass: &str, rule: &str| {
                    pass == "simplify" && Rules::built_in().names().any(|it| it == rule)
                };
                for pass in passes::all() {
                    let rules = pass.rules().into_iter().filter(|rule| !has_own_proof(pass.name(), rule));
                    required.extend(rules.map(|rule| format!("{}/{rule}", pass.name())));
                }
            }
            other => {
                return Err((
                    Some(number),
                    format!("expected simplify, normaliser, transfer-functions or passes, not `{other}`"),
                ));
            }
        }
    }
    Ok(())
}

impl Item {
    fn of_file(name: String, text: &str) -> Result<Self, Fault> {
        let module = text::parse(text).map_err(|error| (Some(error.line), error.message))?;
        let Directives { expected, passes, assumptions, audit } = Directives::parse(text)?;
        Assumption::apply_all(&assumptions, &mut module.clone()).map_err(|it| (None, it.to_string()))?;
        if let Some(audit) = audit {
            if passes.is_some() || !assumptions.is_empty() {
                return Err((
                    None,
                    "`; passes:` and `; assume:` are for veriptx's passes, which an audit does not run"
                        .into(),
                ));
            }
            Compiler::find(&audit).map_err(|error| (None, error.to_string()))?;
            return Ok(Self {
                name,
                expected,
                subject: Subject::Audit(Audited { kernel: text.into(), audit }.into()),
            });
        }
        let defines = |name: &str| module.functions.get(name).is_some_and(|it| it.is_definition());
        let subject = match (defines("src"), defines("tgt")) {
            (true, true) => Subject::Pair(module.into()),
            (false, false) if module.functions.values().any(|it| it.is_definition()) => {
                Subject::Kernel(Box::new(Kernel { module, passes, assumptions }))
            }
            (false, false) => return Err((None, "it defines no function".into())),
            _ => return Err((None, "it defines only one of @src and @tgt".into())),
        };
        Ok(Self { name, expected, subject })
    }

    pub fn is_rule(&self) -> bool {
        !matches!(self.subject, Subject::Pair(_) | Subject::Kernel(..) | Subject::Audit(_))
    }

    /// With the reason for a verdict other than `proved`.
    pub fn prove(&self, solver: Solver) -> (Entry, Option<String>) {
        let outcome = match &self.subject {
            Subject::Kernel(kernel) => return kernel.compile(solver),
            Subject::Audit(audited) => return audited.run(&solver),
            Subject::Pair(module) => judge(module, &solver),
            Subject::Simplification(name) => Rules::built_in()
                .obligations()
                .filter(|it| it.rule() == *name)
                .try_for_each(|it| it.prove(&solver)),
            Subject::Normaliser(rule) => super::normaliser::prove(*rule, &solver),
            Subject::Transfer(transfer) => transfer.prove(&solver),
        };
        let (verdict, reason) = outcome.err().map(|failure| (failure.verdict, failure.reason)).unzip();
        (Entry::new(verdict.unwrap_or(Verdict::Proved), solver.statistics().cost), reason)
    }
}

fn judge(module: &Module, solver: &Solver) -> Result<(), Failure> {
    let comparer =
        Comparer::new(module, module, solver).map_err(|error| Failure::unknown(error.to_string()))?;
    let judgement = comparer.judge("src", "tgt");
    let mut failure = Failure::unknown(judgement.reason.unwrap_or_default());
    failure.verdict = judgement.verdict;
    if judgement.verdict == Verdict::Proved { Ok(()) } else { Err(failure) }
}
