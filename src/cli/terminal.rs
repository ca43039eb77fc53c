//! Text from the input must stay text on a terminal. What a terminal would act on is shown as LLVM spells it: `\1B`.

use std::borrow::Cow;

fn is_active(c: char) -> bool {
    // These reorder the text round them.
    let is_directional = matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
    (c.is_control() && c != '\t') || is_directional
}

fn escape(text: &str, is_escaped: impl Fn(char) -> bool) -> Cow<'_, str> {
    if !text.contains(&is_escaped) {
        return text.into();
    }
    let spell = |c: char| match is_escaped(c) {
        true => c.to_string().bytes().map(|byte| format!("\\{byte:02X}")).collect(),
        false => c.to_string(),
    };
    text.chars().map(spell).collect::<String>().into()
}

/// Text that may have several lines.
pub fn lines(text: &str) -> Cow<'_, str> {
    escape(text, |c| is_active(c) && c != '\n')
}

/// Text that must not start a line of its own, which could pass for a verdict.
pub fn line(text: &str) -> Cow<'_, str> {
    escape(text, is_active)
}
