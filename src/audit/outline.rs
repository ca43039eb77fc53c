//! What differs between two modules that LLVM has printed, told from their text.
//!
//! LLVM numbers attribute groups and metadata through the whole module, so one change renumbers every function after
//! it. Each definition is therefore compared with what it refers to written out. Debug information does not count.

use rustc_hash::{FxHashMap, FxHashSet};
use veriptx_ir::{OrderedMap, OrderedSet};

/// A definition, a declaration or a setting.
#[derive(Default, PartialEq)]
struct Entity {
    header: String,
    /// Of a function.
    body: String,
}

/// The entities by their names as written, such as `@f`, `%struct.S` or `target triple`.
pub(super) struct Outline(OrderedMap<String, Entity>);

/// Symbols are named as written, with their `@`.
#[derive(Default)]
pub(super) struct Changes<'o> {
    /// All that were changed, added or removed.
    pub symbols: Vec<&'o str>,
    /// The functions of the first module whose bodies are changed or gone, or name a variable that has changed.
    pub bodies: Vec<&'o str>,
    /// Those that both modules have, and that look different to the code that names them.
    pub interfaces: Vec<&'o str>,
    /// Whether a type or a comdat has changed under its name.
    pub reach_all: bool,
    pub in_settings: bool,
}

/// The first name of `line` that starts with `sigil`.
fn name_in(line: &str, sigil: char) -> Option<&str> {
    let mut is_quoted = false;
    let mut outside = |wanted: &[char], c: char| {
        is_quoted ^= c == '"';
        !is_quoted && wanted.contains(&c)
    };
    let name = &line[line.find(|c| outside(&[sigil], c))?..];
    Some(&name[..name.find(|c| outside(&[' ', '('], c))?])
}

/// Each entity of `module` as its first line, and the rest of it.
fn entities(module: &str) -> impl Iterator<Item = (&str, &str)> {
    let mut rest = module;
    std::iter::from_fn(move || {
        let (line, after) = rest.split_once('\n').or((!rest.is_empty()).then_some((rest, "")))?;
        let end = line.starts_with("define ").then(|| after.find("\n}\n").map_or(after.len(), |at| at + 3));
        let body;
        (body, rest) = after.split_at(end.unwrap_or(0));
        Some((line, body))
    })
}

/// The text of each `#N` and `!N`.
struct Numbered<'t>(FxHashMap<&'t str, &'t str>);

impl<'t> Numbered<'t> {
    /// `text` with no comment, and with its references numbered from 0 and defined after it.
    fn written_out(&self, text: &'t str) -> String {
        let (mut out, mut met) = (String::with_capacity(text.len()), OrderedSet::default());
        let (mut next, mut tags, mut is_in_tag) = (Some(text), FxHashSet::default(), false);
        for index in 0.. {
            let Some(mut rest) = next else { break };
            while let Some(at) = rest.bytes().position(|byte| matches!(byte, b'"' | b';' | b'#' | b'!')) {
                out += &rest[..at];
                let (mark, after) = (rest.as_bytes()[at], &rest[at + 1..]);
                let length = match mark {
                    b'"' => after.find('"').map(|end| end + 1),
                    b';' => after.find('\n'),
                    _ => after.find(|c: char| !c.is_ascii_digit()),
                };
                let token;
                (token, rest) = rest[at..].split_at(1 + length.unwrap_or(after.len()));
                let is_tag = is_in_tag || out.ends_with("!tbaa ") || out.ends_with("!tbaa.struct ");
                tags.extend(is_tag.then_some(token));
                match self.0.get(token) {
                    _ if mark == b';' => out.truncate(out.trim_end_matches(' ').len()),
                    Some(node) if node.trim_start_matches("distinct ").starts_with("!DI") => out += "!DI",
                    // Which one it is matters to other functions.
                    Some(node) if is_tag && node.starts_with("distinct ") => {
                        out += &format!("{token}={node}")
                    }
                    Some(_) => out += &format!("{}{}", &token[..1], met.insert_full(token).0),
                    None => out += token,
                }
            }
            out.extend([rest, "\n"]);
            next = met.get_index(index).map(|token| self.0[token]);
            is_in_tag = met.get_index(index).is_some_and(|token| tags.contains(token));
        }
        out
    }
}

impl Outline {
    pub fn new(module: &str) -> Self {
        let (mut numbered, mut named) = (Numbered(FxHashMap::default()), Vec::new());
        for (line, body) in entities(module).filter(|it| !it.0.is_empty() && !it.0.starts_with(';')) {
            let definition = line.trim_start_matches("attributes ").split_once(" = ");
            let (name, value) = definition.filter(|_| !line.starts_with("module asm ")).unwrap_or(("", line));
            if name.strip_prefix(['#', '!']).is_some_and(|it| it.parse::<u32>().is_ok()) {
                numbered.0.insert(name, value);
            } else if name != "source_filename" {
                let is_function = line.starts_with("define ") || line.starts_with("declare ");
                let sigil = if is_function { Some('@') } else { line.chars().next().filter(|&it| it == '@') };
                named.push((sigil.and_then(|it| name_in(line, it)).unwrap_or(name), line, body));
            }
        }
        let mut all = OrderedMap::<String, Entity>::default();
        for (name, line, body) in named {
            // The lines of `module asm` have no name, and add up.
            let entity = all.entry(name.into()).or_default();
            entity.header += &numbered.written_out(line);
            entity.body += &numbered.written_out(body);
        }
        Self(all)
    }

    pub fn changes<'o>(&'o self, after: &'o Self) -> Changes<'o> {
        let mut changes = Changes::default();
        for name in self.0.keys().chain(after.0.keys().filter(|name| !self.0.contains_key(*name))) {
            let (old, new) = (self.0.get(name), after.0.get(name));
            let has_other_header = old.zip(new).is_some_and(|(old, new)| old.header != new.header);
            match name.chars().next() {
                _ if old == new => {}
                Some('@') => {
                    changes.symbols.push(name);
                    changes
                        .bodies
                        .extend(old.is_some_and(|it| !it.body.trim().is_empty()).then_some(name.as_str()));
                    changes.interfaces.extend(has_other_header.then_some(name.as_str()));
                }
                // One that comes or goes does so with what names it.
                Some('%' | '$') => changes.reach_all |= has_other_header,
                _ => changes.in_settings = true,
            }
        }
        // The reader leaves out some mentions of a variable, as in `__nvvm_reflect` and in the bundles of `llvm.assume`.
        let is_variable = |name: &&&str| self.0[**name].header.starts_with('@');
        let variables = Vec::from_iter(changes.interfaces.iter().filter(is_variable));
        let names_one = |it: &Entity| variables.iter().any(|name| it.body.contains(**name));
        changes.bodies.extend(self.0.iter().filter(|it| names_one(it.1)).map(|it| it.0.as_str()));
        changes.bodies.sort_unstable();
        changes.bodies.dedup();
        changes
    }
}

impl Changes<'_> {
    pub fn is_empty(&self) -> bool {
        self.symbols.is_empty() && !self.reach_all && !self.in_settings
    }
}

/// `module` with `functions` in place of those of their names, as a log with no `-print-module-scope` shows them.
/// The error says what the log leaves out.
pub(super) fn splice(module: &str, functions: &str) -> Result<String, &'static str> {
    const ATTRIBUTES: &str = "; Function Attrs";
    /// Each function's name, its text, and its attributes: the comment on them, and the number of their group.
    fn definitions(text: &str) -> impl Iterator<Item = (&str, String, [Option<&str>; 2])> {
        let mut comment = None;
        entities(text).filter_map(move |(line, body)| {
            let comment = std::mem::replace(&mut comment, line.starts_with(ATTRIBUTES).then_some(line));
            let name = name_in(line, '@').filter(|_| !body.is_empty())?;
            Some((name, format!("{line}\n{body}"), [comment, name_in(line, '#')]))
        })
    }
    let refers_to =
        |text: &str, mark| text.split(mark).skip(1).any(|it| it.starts_with(|c: char| c.is_ascii_digit()));
    let mut spliced = None;
    for (name, text, attributes) in definitions(functions) {
        let current: &str = spliced.as_deref().unwrap_or(module);
        let (_, old, old_attributes) = definitions(current)
            .find(|it| it.0 == name)
            .ok_or("the log does not show this function's module")?;
        let body = text.split_once('\n').map_or("", |it| it.1);
        // A pass on a function may give a variable more alignment.
        let mut variables = module.lines().filter(|it| it.starts_with('@')).filter_map(|it| name_in(it, '@'));
        if attributes != old_attributes
            || refers_to(body, '#')
            || refers_to(&text, '!')
            || variables.any(|it| body.contains(it))
        {
            return Err(
                "the log shows this function without the attributes, metadata and variables that it names",
            );
        }
        spliced = Some(current.replacen(&old, &text, 1));
    }
    spliced.ok_or("the log shows only a loop or a diff here")
}
