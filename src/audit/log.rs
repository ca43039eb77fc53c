//! Reads what `opt` and `llc` print of the IR between passes, among whatever else went to the same stream.

use std::collections::VecDeque;
use std::io::BufRead;

use super::Error;
use super::chain::Event;
use crate::report::Tool;

/// The step that has no pass of its own: from the last dump to what `opt` writes.
pub(super) const OUTPUT: &str = "output";
const MODULE_MARK: &str = "; ModuleID = ";
/// So many of the last lines that are no IR are kept, for when the program fails.
const KEPT_MESSAGES: usize = 200;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Moment {
    /// The module as a program has read it.
    Start,
    Before,
    After,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scope {
    Module,
    Functions,
    /// A loop, or a diff.
    Fragment,
}

pub(super) struct Dump {
    pub tool: Tool,
    pub moment: Moment,
    pub pass: String,
    /// The passes since the last dump whose result was not printed, as it is not when one deletes a loop.
    pub unseen: Vec<String>,
    pub scope: Scope,
    /// What is no IR is left blank, so lines count as in the log, from the one after `line`.
    pub text: String,
    pub line: u32,
    /// With `-print-pass-numbers`, the number of the last pass that started.
    pub number: Option<u32>,
}

enum Header<'l> {
    Dump(Tool, Moment, &'l str),
    Unseen(&'l str),
    /// No IR follows, or machine code does.
    Other,
}

/// The name in `SROAPass on f`, `12-SROAPass on f` or `Early CSE (early-cse)`.
fn pass_of(title: &str) -> (Tool, &str) {
    let is_class = |name: &&str| name.split('<').next().is_some_and(|it| !it.contains(' '));
    let of_llc = || Some(title.strip_suffix(')')?.rsplit_once(" (")?.1);
    match (title.split_once(" on ").map(|it| it.0).filter(is_class), of_llc()) {
        (None, Some(name)) => (Tool::Llc, name),
        (name, _) => {
            let name = name.unwrap_or(title);
            (Tool::Opt, name.split_once('-').filter(|it| it.0.parse::<u32>().is_ok()).map_or(name, |it| it.1))
        }
    }
}

fn header(line: &str) -> Option<Header<'_>> {
    // A shell may put the program's name before the first, and a string in the IR may hold anything.
    let (prefix, rest) = line.split_once("*** IR ").filter(|it| !it.0.contains(['"', '=']))?;
    let title = rest.rsplit_once(" ***").map_or(rest, |it| it.0);
    let dump = |moment, title| {
        let (tool, pass) = pass_of(title);
        Header::Dump(tool, moment, pass)
    };
    let unseen = title.strip_suffix(" invalidated").or(title.strip_suffix(" filtered out"));
    Some(if prefix.ends_with("# ") || title.ends_with(" omitted because no change") {
        Header::Other
    } else if let Some(title) = unseen {
        let name = pass_of(title.trim_start_matches("Pass ").trim_start_matches("Dump After ")).1;
        let is_manager = ["PassManager", "PassAdaptor", "RepeatedPass"].iter().any(|it| name.contains(it));
        if is_manager { Header::Other } else { Header::Unseen(name) }
    } else if title.starts_with("Dump At Start") {
        Header::Dump(Tool::Opt, Moment::Start, "")
    } else if let Some(title) = title.strip_prefix("Dump Before ") {
        dump(Moment::Before, title)
    } else if let Some(title) = title.strip_prefix("Dump After ") {
        dump(Moment::After, title)
    } else {
        Header::Other
    })
}

/// Whether `text` is a log, and not a module.
pub fn is_log(text: &str) -> bool {
    text.contains("*** IR ") && text.lines().any(|line| header(line).is_some())
}

/// Whether `line` is IR that stands outside a function's body.
fn is_top_level(line: &str) -> bool {
    const STARTS: [&str; 8] = [
        "define ",
        "declare ",
        "attributes #",
        "target ",
        "source_filename ",
        "module asm ",
        "; Function Attrs",
        MODULE_MARK,
    ];
    let is_named = line.starts_with(['%', '$', '@', '!']) && !line[1..].starts_with(' ');
    (is_named && line.contains(" = ")) || STARTS.iter().any(|it| line.starts_with(it))
}

fn is_diagnostic(line: &str) -> bool {
    let is_label = line
        .split(';')
        .next()
        .is_some_and(|it| it.trim_end().strip_suffix(':').is_some_and(|it| !it.contains(' ')));
    !is_label
        && !line.starts_with([' ', '\t', '"'])
        && ["warning: ", "remark: ", "note: "].iter().any(|it| line.contains(it))
}

/// The dumps of a stream, which is read no further than it has to be.
pub(super) struct Reader<R> {
    input: R,
    line: u32,
    current: Option<Dump>,
    is_in_body: bool,
    /// The pass of the last dump, if no other header has come since.
    printed: Option<String>,
    pub number: Option<u32>,
    pub unseen: Vec<String>,
    /// The numbers of the passes that were ever in `unseen`.
    pub unseen_numbers: Vec<u32>,
    pub messages: VecDeque<String>,
}

impl<R: BufRead> Reader<R> {
    pub fn new(input: R) -> Self {
        let (line, current, is_in_body, printed, number, unseen, unseen_numbers, messages) =
            Default::default();
        Self { input, line, current, is_in_body, printed, number, unseen, unseen_numbers, messages }
    }

    fn open(&mut self, tool: Tool, moment: Moment, pass: &str, line: u32) -> Dump {
        let (pass, unseen) = (pass.to_owned(), std::mem::take(&mut self.unseen));
        Dump {
            tool,
            moment,
            pass,
            unseen,
            scope: Scope::Fragment,
            text: String::new(),
            line,
            number: self.number,
        }
    }

    /// Gives the dump that `line` ends.
    fn take(&mut self, line: &str) -> Option<Dump> {
        let is_instruction = self.is_in_body && line.starts_with("  ");
        if let Some(header) = (!is_instruction).then(|| header(line)).flatten() {
            let (printed, mut next) = (self.printed.take(), None);
            match header {
                Header::Dump(tool, moment, pass) => {
                    next = Some(self.open(tool, moment, pass, self.line));
                    self.printed = (moment == Moment::After).then(|| pass.into());
                }
                Header::Unseen(pass) if printed.as_deref() != Some(pass) => {
                    self.unseen_numbers.extend(self.number);
                    self.unseen.retain(|it| it != pass);
                    self.unseen.push(pass.into());
                }
                _ => {}
            }
            self.is_in_body = false;
            return std::mem::replace(&mut self.current, next);
        }
        let mut ended = None;
        // What `opt -S` writes, or the kernel before it, where one file took them with the log.
        if line.starts_with(MODULE_MARK) && self.current.as_ref().is_none_or(|it| it.scope != Scope::Fragment)
        {
            let next = self.open(Tool::Opt, Moment::After, OUTPUT, self.line - 1);
            ended = self.current.replace(next);
        }
        let is_ir = if self.is_in_body { !is_diagnostic(line) } else { is_top_level(line) };
        if !is_ir && !line.is_empty() {
            self.hear(line);
        }
        if let Some(dump) = &mut self.current {
            dump.text.extend([if is_ir { line } else { "" }, "\n"]);
            let is_definition = line.starts_with("define ");
            self.is_in_body = is_definition || (self.is_in_body && line != "}");
            if line.starts_with(MODULE_MARK) || (!self.is_in_body && line.starts_with("target ")) {
                dump.scope = Scope::Module;
            } else if is_definition && dump.scope == Scope::Fragment {
                dump.scope = Scope::Functions;
            }
        }
        ended
    }

    fn hear(&mut self, line: &str) {
        match line.strip_prefix(" Running pass ") {
            Some(rest) => self.number = rest.split(' ').next().and_then(|it| it.parse().ok()),
            None => {
                self.messages.drain(..self.messages.len().saturating_sub(KEPT_MESSAGES));
                self.messages.push_back(line.into());
            }
        }
    }
}

impl<R: BufRead> Iterator for Reader<R> {
    type Item = Dump;

    fn next(&mut self) -> Option<Dump> {
        let mut bytes = Vec::new();
        // A stream that breaks ends, and the program's status tells.
        while self.input.read_until(b'\n', &mut bytes).is_ok_and(|length| length > 0) {
            self.line = self.line.saturating_add(1);
            if let ended @ Some(_) = self.take(String::from_utf8_lossy(&bytes).trim_end()) {
                return ended;
            }
            bytes.clear();
        }
        self.current.take()
    }
}

/// The dumps of a log in a file, each as a whole module. Those of the host's code, which clang prints too, are left out.
pub(super) fn saved(log: &str) -> Result<impl Iterator<Item = Result<Event, Error>>, Error> {
    let unusable = |message: &str| Err(Error::Log { line: None, message: message.into() });
    let is_for_gpu = |dump: &Dump| {
        let triple = dump.text.lines().take(8).find_map(|line| line.strip_prefix("target triple = \""));
        triple.is_none_or(|it| it.starts_with("nvptx"))
    };
    let is_pass = |it: Header<'_>| !matches!(it, Header::Dump(_, Moment::Start, _));
    if !log.lines().filter_map(header).any(is_pass) {
        return unusable(
            "it shows no pass. Save the standard error of `opt -print-changed -print-module-scope`",
        );
    }
    if !Reader::new(log.as_bytes()).any(|it| is_for_gpu(&it)) {
        return unusable(
            "it shows no IR for nvptx64. For llc, save the log of -print-after-all -print-module-scope",
        );
    }
    let (mut reader, mut module, mut is_open) = (Reader::new(log.as_bytes()), String::new(), false);
    let events = std::iter::from_fn(move || {
        let (mut dump, mut events) = (reader.next(), Vec::new());
        if dump.as_ref().is_none_or(|it| it.moment == Moment::Start) && std::mem::take(&mut is_open) {
            let unseen = dump.as_mut().map_or(&mut reader.unseen, |it| &mut it.unseen).pop();
            let lost = |pass| Event::Failure(Tool::Opt, format!("the log does not show what {pass} did"));
            events.extend(unseen.map(lost).into_iter().chain([Event::Written]).map(Ok));
        } else if dump.is_none() {
            return None;
        }
        if let Some(dump) = dump.filter(is_for_gpu) {
            is_open = true;
            events.push(made_whole(dump, &mut module).map(Event::Saved));
        }
        Some(events)
    });
    Ok(events.flatten())
}

/// `module` is the text of the dump before, and becomes that of this one.
fn made_whole(mut dump: Dump, module: &mut String) -> Result<Dump, Error> {
    if dump.scope != Scope::Module {
        dump.text = super::outline::splice(module, &dump.text).map_err(|why| Error::Log {
            line: Some(dump.line),
            message: format!(
                "{why}. Save the log with -print-changed -print-module-scope, or audit the kernel itself"
            ),
        })?;
    }
    module.clone_from(&dump.text);
    Ok(dump)
}
