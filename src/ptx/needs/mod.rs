//! What PTX text needs of the target and of `.version`.
//!
//! It is read off the finished text, so selected instructions, intrinsics and inline asm all go by one table.

mod table;

use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};

use super::error::{Problem, Result};
use super::{Arch, Options, Version};

/// What is taken for inline asm with a word that the table lacks, if the front end does not say which version it wrote
/// for. It is the newest that CUDA 12 knows.
const UNSTATED_ASM_VERSION: Version = Version(88);

struct Rule {
    /// It applies to a statement that has one word of each of these sets.
    words: Vec<Vec<&'static str>>,
    version: Version,
    /// The target must include one of these, if there are any.
    targets: Vec<Arch>,
}

/// The rules, under each word of their first set.
static RULES: LazyLock<FxHashMap<&str, Vec<Rule>>> = LazyLock::new(|| {
    let mut rules = FxHashMap::<_, Vec<_>>::default();
    for &(words, version, targets) in table::RULES {
        let words: Vec<Vec<_>> = words.split(' ').map(|set| set.split('|').collect()).collect();
        let arch = |name| format!("sm_{name}").parse().expect("the table names known targets");
        let targets: Vec<_> = targets.split_whitespace().map(arch).collect();
        for first in &words[0] {
            let rule = Rule { words: words[1..].into(), version: Version(version), targets: targets.clone() };
            rules.entry(*first).or_default().push(rule);
        }
    }
    rules
});

/// Adds up what some texts need.
pub struct Needs<'o> {
    options: &'o Options,
    pub version: Version,
}

impl<'o> Needs<'o> {
    pub fn new(options: &'o Options) -> Self {
        Self { options, version: Version::default() }
    }

    pub fn require(&mut self, version: Version, feature: impl FnOnce() -> String) -> Result<()> {
        self.version = self.version.max(version);
        match self.options.max_version {
            Some(most) if version > most => {
                Err(Problem::NewerPtx { feature: feature(), needed: version, most })
            }
            _ => Ok(()),
        }
    }

    /// A refusal blames `culprit` if there is one, and else the statement.
    pub fn add(&mut self, text: &str, culprit: Option<&str>) -> Result<()> {
        let (text, arch) = (without_remarks(text), self.options.arch);
        let (own, mut seen) = (format!("sm_{}", arch.number()), FxHashSet::default());
        for (head, mut words) in statements(&text).filter(|it| seen.insert(it.1.clone())) {
            words.push(&own);
            let feature = || match culprit {
                Some(culprit) => culprit.into(),
                None if head == ".reg" => "a value of more than 64 bits".into(),
                None => format!("`{head}`"),
            };
            let holds =
                |word: &&str| word.strip_prefix('!').map_or(words.contains(word), |it| !words.contains(&it));
            let applies = |rule: &&Rule| rule.words.iter().all(|set| set.iter().any(holds));
            let rules: Vec<_> =
                words.iter().filter_map(|it| RULES.get(it)).flatten().filter(applies).collect();
            let is_unmet =
                |rule: &&&Rule| !rule.targets.is_empty() && !rule.targets.iter().any(|&it| arch.includes(it));
            if let Some(rule) =
                rules.iter().filter(is_unmet).max_by_key(|it| (it.targets[0].number(), it.version))
            {
                return Err(Problem::OtherArch { feature: feature(), needed: describe(&rule.targets), arch });
            }
            self.require(rules.iter().map(|rule| rule.version).max().unwrap_or_default(), feature)?;
        }
        Ok(())
    }

    /// The version for asm that the table cannot vouch for. `stated` is the front end's.
    pub fn allow_for(&mut self, asm: &str, stated: Option<Version>) {
        static KNOWN: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
            let in_rules = table::RULES.iter().flat_map(|rule| rule.0.split([' ', '|']));
            in_rules.chain(table::ALWAYS.split_whitespace()).collect()
        });
        let is_known = |word: &&str| {
            KNOWN.contains(word)
                || word.starts_with("collector::")
                || veriptx_ir::intrinsics::matrix::dimensions(word).is_some()
        };
        // What a pragma needs depends on its string.
        if asm.replace("\"nounroll\"", "").contains('"')
            || !statements(&without_remarks(asm)).all(|(_, words)| words.iter().all(is_known))
        {
            let guess = stated.unwrap_or(UNSTATED_ASM_VERSION);
            self.version = self.version.max(self.options.max_version.map_or(guess, |most| guess.min(most)));
        }
    }
}

fn describe(targets: &[Arch]) -> String {
    let names: Vec<_> = targets.iter().map(Arch::to_string).collect();
    match &names[..] {
        [only] if only.ends_with(|c: char| c.is_ascii_digit()) => format!("{only} or newer"),
        _ if names.iter().any(|it| it.ends_with('f')) => {
            format!("{}, or an `a` or `f` target that includes it", names.join(" or "))
        }
        _ => names.join(" or "),
    }
}

/// `text` with no comments, and none of the directives that end with their line.
fn without_remarks(text: &str) -> String {
    let (mut kept, mut rest) = (String::with_capacity(text.len()), text);
    while let Some(start) = rest.find(['/', '"']) {
        kept += &rest[..start];
        let (opener, closer) = [("//", "\n"), ("/*", "*/"), ("\"", "\"")]
            .into_iter()
            .find(|it| rest[start..].starts_with(it.0))
            .unwrap_or(("/", ""));
        rest = rest[start + opener.len()..].split_once(closer).map_or("", |it| it.1);
        kept.push('\n');
    }
    kept += rest;
    let is_location = |line: &&str| matches!(line.split_whitespace().next(), Some(".loc" | ".file"));
    kept.split_inclusive('\n').filter(|line| !is_location(line)).collect()
}

/// The first token of each statement, and its words as the table has them.
fn statements(text: &str) -> impl Iterator<Item = (&str, Vec<&str>)> {
    text.split(';').filter_map(|mut rest| {
        let head = loop {
            rest = rest.trim_start_matches(|c: char| c.is_whitespace() || matches!(c, '{' | '}'));
            let token =
                rest.split(|c: char| c.is_whitespace() || matches!(c, '{' | '[' | '(' | ',')).next()?;
            let label = token.split_once(':').filter(|it| !it.0.contains('.'));
            match label {
                Some((label, _)) => rest = &rest[label.len() + 1..],
                None if token.starts_with('@') => rest = &rest[token.len()..],
                None => break Some(token).filter(|token| !token.is_empty())?,
            }
        };
        let is_in_word = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | ':' | '%' | '$' | '.');
        let tokens = || rest.split(move |c| !is_in_word(c));
        if head.starts_with('.') {
            let mut words: Vec<_> =
                tokens().filter(|it| it.starts_with('.')).flat_map(|it| it[1..].split('.')).collect();
            words.extend(tokens().any(|it| it.starts_with("0xFF")).then_some("MASK"));
            return Some((head, words));
        }
        let operands = &rest[head.len()..];
        let mut words: Vec<_> = head.split('.').collect();
        words.extend(
            tokens()
                .skip(1)
                .filter_map(|it| it.split('.').next())
                .filter(|it| it.starts_with('%') && RULES.contains_key(it)),
        );
        words.extend(operands.trim_start().starts_with("_,").then_some("SINK"));
        let (count, last) =
            (operands.split(',').count(), operands.rsplit(',').next().unwrap_or_default().trim());
        words.extend(["THREE", "FOUR"].get(count.wrapping_sub(3)));
        words
            .extend((last.starts_with("%p") || last.starts_with(char::is_alphabetic)).then_some("PREDICATE"));
        Some((head, words))
    })
}
