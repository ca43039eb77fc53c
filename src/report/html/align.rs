//! Puts two versions of some IR side by side, row by row.
//!
//! One removed instruction renumbers all those after it, so a plain diff would mark the rest of the function. Here
//! lines are matched with their numbers left out. A row is then unchanged only if its numbers agree too: `%7` on the
//! left and `%5` on the right agree if one row defines both.

use std::convert::Infallible;
use std::hash::{BuildHasher, Hash};
use std::ops::Range;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use similar::Algorithm;
use similar::algorithms::{DiffHook, diff_slices};

use super::outline::Line;
use super::tokens;

/// Past this many lines on a side, only the common start and end are matched. Below it the diff limits its own work,
/// by a count and not by a clock.
const MAX_LINES: usize = 100_000;

pub struct Row<'a> {
    pub sides: [Option<Line<'a>>; 2],
    pub is_changed: bool,
    /// The bytes of each side that differ, if the two are alike otherwise. Else they are empty.
    pub differences: [Range<usize>; 2],
}

pub fn align<'a>(before: &[Line<'a>], after: &[Line<'a>]) -> Vec<Row<'a>> {
    let mut pairs = Vec::new();
    pair_up([before, after], &[wording, subject], &mut pairs);
    let numbering = Numbering::new(&pairs);
    let row = |sides: [Option<Line<'a>>; 2]| {
        let differences = match sides {
            [Some(old), Some(new)] => numbering.differences(old.text, new.text),
            [old, new] => old.or(new).and_then(|line| tokens::of(line.text).next()).map(|_| [0..0, 0..0]),
        };
        Row { sides, is_changed: differences.is_some(), differences: differences.unwrap_or_default() }
    };
    pairs.into_iter().map(row).collect()
}

/// Matches lines by the first key, and those that are left between two matches by the next.
fn pair_up<'a>(sides: [&[Line<'a>]; 2], keys: &[fn(&str) -> u64], pairs: &mut Vec<[Option<Line<'a>>; 2]>) {
    let [before, after] = sides;
    let Some((key, coarser)) = keys.split_first().filter(|_| !before.is_empty() && !after.is_empty()) else {
        let rows = 0..before.len().max(after.len());
        return pairs.extend(rows.map(|row| sides.map(|lines| lines.get(row).copied())));
    };
    let [old, new] = sides.map(|lines| Vec::from_iter(lines.iter().map(|line| key(line.text))));
    let mut next = (0, 0);
    for (left, right) in matches(&old, &new) {
        pair_up([&before[next.0..left], &after[next.1..right]], coarser, pairs);
        pairs.push([Some(before[left]), Some(after[right])]);
        next = (left + 1, right + 1);
    }
    pair_up([&before[next.0..], &after[next.1..]], coarser, pairs);
}

/// The positions of a long common subsequence.
fn matches(old: &[u64], new: &[u64]) -> Vec<(usize, usize)> {
    struct Matches(Vec<(usize, usize)>);
    impl DiffHook for Matches {
        type Error = Infallible;
        fn equal(&mut self, old: usize, new: usize, length: usize) -> Result<(), Infallible> {
            self.0.extend((old..).zip(new..).take(length));
            Ok(())
        }
    }
    if old.len().max(new.len()) > MAX_LINES {
        let is_equal = |&(left, right): &(usize, usize)| old[left] == new[right];
        let mut found = Vec::from_iter((0..old.len()).zip(0..new.len()).take_while(is_equal));
        found.extend((found.len()..old.len()).rev().zip((found.len()..new.len()).rev()).take_while(is_equal));
        found.sort_unstable();
        return found;
    }
    let mut found = Matches(Vec::new());
    let Ok(()) = diff_slices(Algorithm::Myers, &mut found, old, new);
    found.0
}

/// A line without its numbering and its metadata. Keys only place lines, so two that collide hide no change.
fn wording(line: &str) -> u64 {
    let mut words = Vec::from_iter(tokens::of(line));
    if let [label, ":"] = &mut words[..]
        && tokens::is_number(label)
    {
        *label = "";
    }
    let is_attachment = |pair: &[&str]| pair[0] == "," && pair[1].starts_with('!');
    if !line.starts_with('!') {
        words.truncate(words.windows(2).position(is_attachment).unwrap_or(words.len()));
    }
    let is_numbered = |word: &str| ['%', '!', '#'].into_iter().any(|it| tokens::number(word, it).is_some());
    words.retain(|word| !is_numbered(word));
    hash(words)
}

/// What a line is about: the name that it defines or declares, or else its opcode.
fn subject(line: &str) -> u64 {
    let mut words = tokens::of(line);
    match words.next() {
        Some("declare") => hash(words.find(|word| word.starts_with('@'))),
        Some(first) if tokens::number(first, '%').is_some() => {
            hash(("=", words.find(|&word| word != "=" && word != "tail")))
        }
        first => hash(first),
    }
}

fn hash(value: impl Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}

/// Which numbered values and blocks of the two sides correspond.
#[derive(Default)]
struct Numbering<'a> {
    partners: FxHashMap<&'a str, &'a str>,
    defined: [FxHashSet<&'a str>; 2],
}

impl<'a> Numbering<'a> {
    fn new(pairs: &[[Option<Line<'a>>; 2]]) -> Self {
        let mut this = Self::default();
        for sides in pairs {
            let [old, new] = sides.map(|line| line.map_or(Vec::new(), |it| numbers_defined(it.text)));
            this.partners.extend(old.iter().copied().zip(new.iter().copied()));
            this.defined[0].extend(old);
            this.defined[1].extend(new);
        }
        this
    }

    fn agree(&self, old: &str, new: &str) -> bool {
        let Some((old, new)) = tokens::number(old, '%').zip(tokens::number(new, '%')) else {
            return old == new;
        };
        // No line defines the entry block.
        let is_implicit = || old == new && self.defined.iter().all(|it| !it.contains(old));
        self.partners.get(old) == Some(&new) || is_implicit()
    }

    /// As in [`Row`], or `None` if the lines differ only in comments, spaces and numbering.
    fn differences(&self, old: &str, new: &str) -> Option<[Range<usize>; 2]> {
        if old == new {
            return None;
        }
        let [left, right] = [old, new].map(|line| Vec::from_iter(tokens::spans(line)));
        let agree = |&(at, other): &(usize, usize)| {
            let (word, other) = (&old[left[at].clone()], &new[right[other].clone()]);
            let is_location = at > 0 && old[left[at - 1].clone()] == *"!dbg";
            let is_label = at == 0 && tokens::is_number(word) && tokens::is_number(other);
            is_location || is_label || self.agree(word, other)
        };
        let start = (0..left.len()).zip(0..right.len()).take_while(agree).count();
        let end = (start..left.len()).rev().zip((start..right.len()).rev()).take_while(agree).count();
        let middles = [&left, &right].map(|spans| &spans[start..spans.len() - end]);
        let is_alike = subject(old) == subject(new);
        let bytes = |spans: &[Range<usize>]| match (spans.first(), spans.last()) {
            (Some(first), Some(last)) if is_alike => first.start..last.end,
            _ => 0..0,
        };
        middles.iter().any(|it| !it.is_empty()).then(|| middles.map(bytes))
    }
}

fn numbers_defined(line: &str) -> Vec<&str> {
    let mut words = tokens::of(line);
    match (words.next(), words.next()) {
        (Some("define"), _) => words.filter_map(|word| tokens::number(word, '%')).collect(),
        (Some(value), Some("=")) => tokens::number(value, '%').into_iter().collect(),
        (Some(label), Some(":")) if tokens::is_number(label) => vec![label],
        _ => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn lines(text: &str) -> Vec<Line<'_>> {
        text.split('|').zip(1..).map(|(text, number)| Line { number, text }).collect()
    }

    /// Each changed row as its two line numbers and what differs. 0 is no line.
    fn changes(before: &str, after: &str) -> Vec<String> {
        let show = |row: &Row<'_>| {
            let side = |side: usize| match row.sides[side] {
                Some(line) => format!("{}[{}]", line.number, &line.text[row.differences[side].clone()]),
                None => "0".into(),
            };
            format!("{} {}", side(0), side(1))
        };
        align(&lines(before), &lines(after)).iter().filter(|row| row.is_changed).map(show).collect()
    }

    #[test]
    fn renumbering_is_no_change() {
        let before = "define i8 @f(i8 %0) {|%2 = alloca i8|; a comment|br label %3|3: ; preds = %1|%4 = phi i8 [%0, %1]|ret i8 %4, !dbg !9";
        let after = "define i8 @f(i8 %0) {|br label %2|2:|%3 = phi i8 [ %0, %1 ]|ret i8 %3, !dbg !7";
        assert_eq!(changes(before, after), ["2[] 0"]);
    }

    #[test]
    fn another_operand_is_a_change_though_only_its_number_differs() {
        let function = |last: &str| format!("define i8 @f(i8 %0, i8 %1) {{|%3 = sub i8 {last}");
        assert_eq!(changes(&function("%0, %1"), &function("%1, %0")), ["2[%0, %1] 2[%1, %0]"]);
        assert_eq!(changes("store i8 0, ptr %p, !tbaa !1", "store i8 0, ptr %p, !tbaa !2"), ["1[!1] 1[!2]"]);
    }

    #[test]
    fn an_edited_line_stands_beside_what_it_became() {
        let before = "store i8 0, ptr %p|%a = add i8 %x, 1|ret i8 %a";
        assert_eq!(changes(before, "%a = add nsw i8 %x, 1|ret i8 %a"), ["1[] 0", "2[] 1[nsw]"]);
    }

    #[test]
    fn of_a_huge_function_the_ends_are_matched() {
        let same = "fence acquire|".repeat(MAX_LINES);
        assert_eq!(changes(&format!("a|b|{same}"), &format!("a|{same}")), ["2[] 0"]);
    }

    proptest! {
        #[test]
        fn every_line_is_shown_once_and_in_order(texts in prop::array::uniform2(r#"[ab12%!=:;,é" |]{0,80}"#)) {
            let sides = texts.each_ref().map(|text| lines(text));
            let rows = align(&sides[0], &sides[1]);
            for (side, lines) in sides.iter().enumerate() {
                prop_assert!(rows.iter().filter_map(|row| Some(row.sides[side]?.number)).eq(1..=lines.len()));
            }
        }
    }
}
