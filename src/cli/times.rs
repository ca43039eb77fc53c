//! `--time-passes`.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::time::Duration;

use veriptx::report::{PassTime, Report};

use super::diagnostic::tell;
use super::summary::counted;

const SLOWEST: usize = 5;

fn milliseconds(time: Duration) -> String {
    format!("{:>12.1}", 1e3 * time.as_secs_f64())
}

fn row(name: &str, runs: &[PassTime]) -> String {
    let time = |part: fn(&PassTime) -> Duration| milliseconds(runs.iter().map(part).sum());
    let count = |part: fn(&PassTime) -> u64| runs.iter().map(part).sum::<u64>();
    let times = [time(|it| it.total), time(|it| it.transforming), time(|it| it.proving)].join(" ");
    format!(
        "{times} {:>8} {:>10} {:>5}  {name}",
        count(|it| it.queries),
        count(|it| it.cache_hits),
        runs.len()
    )
}

pub fn print(report: &Report) {
    let mut passes: BTreeMap<&str, Vec<PassTime>> = BTreeMap::new();
    report.times.iter().for_each(|&time| passes.entry(time.pass).or_default().push(time));
    let mut passes = Vec::from_iter(passes);
    passes.sort_by_key(|(_, runs)| Reverse(runs.iter().map(|it| it.total).sum::<Duration>()));
    tell("     wall ms transform ms     proof ms  queries cache hits  runs  pass");
    passes.iter().for_each(|(name, runs)| tell(&row(name, runs)));
    tell(&row("total", &report.times));

    let functions = report.functions.iter().chain(&report.others);
    let mut slowest = Vec::from_iter(
        functions.flat_map(|function| function.obligations.iter().map(move |it| (function, it))),
    );
    slowest.sort_by_key(|(_, obligation)| Reverse(obligation.time));
    if !slowest.is_empty() {
        tell("\n    proof ms  slowest obligations");
    }
    for (function, obligation) in slowest.into_iter().take(SLOWEST) {
        let what = match &function.rewrites[obligation.rewrites.clone()] {
            [] => String::new(),
            all @ [first, ..] => {
                let line = first.line.map_or(String::new(), |line| format!(" at line {line}"));
                format!(": {}, from `{}`{line}", counted(all.len(), "rewrite"), first.rule)
            }
        };
        tell(&format!("{}  {} in @{}{what}", milliseconds(obligation.time), obligation.pass, function.name));
    }
}
