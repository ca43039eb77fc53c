//! What a worker process is sent, and what it answers.
//!
//! A request is the line `SERIAL BUDGET MIB LENGTH [NAME WIDTH]...` and that many bytes of SMT-LIB. The reply is
//! one line that starts with the same serial number, so that stray output is never taken for an answer. It may
//! end with ` @COST`.

use std::io::{BufRead, Read};

use veriptx_ir::Bits;

use super::{Answer, Limit, Query, SolverOptions};

/// The limits that a worker notices by itself.
const LIMITS: [(Limit, &str); 3] =
    [(Limit::Budget, "budget"), (Limit::Refused, "refused"), (Limit::Memory, "memory")];

pub(super) struct Request {
    pub serial: u64,
    pub budget: u32,
    pub memory_limit: u32,
    pub query: Query,
}

pub(super) fn write_request(serial: u64, options: &SolverOptions, query: &Query) -> String {
    let (budget, memory, text) = (query.budget(options), options.memory_limit, query.text());
    let wanted: Vec<_> = query.wanted().iter().map(|(name, width)| format!(" {name} {width}")).collect();
    format!("{serial} {budget} {memory} {}{}\n{text}", text.len(), wanted.concat())
}

/// `None` at the end of the input, and for anything that is not a request.
pub(super) fn read_request(input: &mut impl BufRead) -> Option<Request> {
    let (mut line, mut text) = (String::new(), String::new());
    input.read_line(&mut line).ok()?;
    let [serial, budget, memory, len, wanted @ ..] = &line.split_whitespace().collect::<Vec<_>>()[..] else {
        return None;
    };
    let len: usize = len.parse().ok()?;
    input.take(len as u64).read_to_string(&mut text).ok().filter(|&read| read == len)?;
    let wanted = wanted.chunks_exact(2).map(|pair| Some((pair[0].to_owned(), pair[1].parse().ok()?)));
    Some(Request {
        serial: serial.parse().ok()?,
        budget: budget.parse().ok()?,
        memory_limit: memory.parse().ok()?,
        query: Query::from_parts(text, wanted.collect::<Option<_>>()?),
    })
}

pub(super) fn write_reply(serial: u64, (answer, cost): &(Answer, u64)) -> String {
    let details: Vec<String> = match answer {
        Answer::Unsatisfiable => Vec::new(),
        Answer::Satisfiable(values) => values.iter().map(|value| format!(" {value}")).collect(),
        Answer::Undecided(limit) => {
            LIMITS.iter().filter(|it| it.0 == *limit).map(|(_, word)| format!(" {word}")).collect()
        }
    };
    format!("{serial} {}{} @{cost}\n", answer.status(), details.concat())
}

pub(super) fn read_reply(serial: u64, query: &Query, line: &[u8]) -> Option<(Answer, u64)> {
    let line = str::from_utf8(line).ok()?.strip_prefix(&format!("{serial} "))?.strip_suffix('\n')?;
    let (line, cost) = line.split_once(" @").unwrap_or((line, "0"));
    let answer = match &line.split(' ').collect::<Vec<_>>()[..] {
        ["unsat"] => Some(Answer::Unsatisfiable),
        ["sat", values @ ..] if values.len() == query.wanted().len() => {
            let values = values.iter().zip(query.wanted()).map(|(text, it)| Bits::parse(it.1, text, 10));
            values.collect::<Option<_>>().map(Answer::Satisfiable)
        }
        ["unknown", word] => LIMITS.iter().find(|it| it.1 == *word).map(|it| Answer::Undecided(it.0)),
        _ => None,
    };
    answer.zip(cost.parse().ok())
}
