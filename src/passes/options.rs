//! The options of passes, under LLVM's names.

use std::ops::RangeInclusive;

/// One option of a pass, and the field that it sets.
pub struct PassOption<'p> {
    pub name: &'static str,
    pub help: &'static str,
    field: Field<'p>,
}

enum Field<'p> {
    Switch(&'p mut bool),
    /// The option says the opposite of the field.
    Opposite(&'p mut bool),
    Count(&'p mut usize, RangeInclusive<usize>),
    /// The word for `false`, and the word for `true`.
    Choice(&'p mut bool, [&'static str; 2]),
}

/// Calls its argument with each option. Two options may set one field, so they cannot all be borrowed at once.
pub type OptionVisitor<'v> = &'v mut dyn FnMut(PassOption<'_>);

impl<'p> PassOption<'p> {
    pub fn switch(name: &'static str, field: &'p mut bool, help: &'static str) -> Self {
        Self { name, help, field: Field::Switch(field) }
    }

    pub fn opposite(name: &'static str, field: &'p mut bool, help: &'static str) -> Self {
        Self { name, help, field: Field::Opposite(field) }
    }

    pub fn count(
        name: &'static str,
        field: &'p mut usize,
        range: RangeInclusive<usize>,
        help: &'static str,
    ) -> Self {
        Self { name, help, field: Field::Count(field, range) }
    }

    pub fn choice(
        name: &'static str,
        field: &'p mut bool,
        words: [&'static str; 2],
        help: &'static str,
    ) -> Self {
        Self { name, help, field: Field::Choice(field, words) }
    }

    /// Whether the name alone means `true`.
    pub fn is_switch(&self) -> bool {
        matches!(self.field, Field::Switch(_) | Field::Opposite(_))
    }

    pub fn value(&self) -> String {
        match &self.field {
            Field::Switch(field) => field.to_string(),
            Field::Opposite(field) => (!**field).to_string(),
            Field::Count(field, _) => field.to_string(),
            Field::Choice(field, words) => words[usize::from(**field)].into(),
        }
    }

    /// The values that it takes, in words.
    pub fn expected(&self) -> String {
        match &self.field {
            Field::Switch(_) | Field::Opposite(_) => "true or false".into(),
            Field::Count(_, range) if *range.end() == usize::MAX => {
                format!("a number from {}", range.start())
            }
            Field::Count(_, range) => format!("a number from {} to {}", range.start(), range.end()),
            Field::Choice(_, words) => words.join(" or "),
        }
    }

    /// `None` if `value` is not one that it takes.
    pub(crate) fn set(&mut self, value: &str) -> Option<()> {
        let truth = || match value {
            "true" | "True" | "TRUE" | "1" => Some(true),
            "false" | "False" | "FALSE" | "0" => Some(false),
            _ => None,
        };
        match &mut self.field {
            Field::Switch(field) => **field = truth()?,
            Field::Opposite(field) => **field = !truth()?,
            Field::Count(field, range) => **field = value.parse().ok().filter(|it| range.contains(it))?,
            Field::Choice(field, words) => **field = words.iter().position(|word| *word == value)? == 1,
        }
        Some(())
    }
}
