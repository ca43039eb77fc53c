//! The printer: `Display` for the IR's types, in the spelling of LLVM 22.

mod attributes;
pub mod float;
mod instructions;
mod metadata;
mod module;
mod names;
mod values;

use std::fmt::{self, Display, Formatter, Write};

pub use self::names::Names;

/// Shows what a closure writes.
struct Show<F>(F);

fn show(write: impl Fn(&mut Formatter<'_>) -> fmt::Result) -> impl Display {
    Show(write)
}

impl<F: Fn(&mut Formatter<'_>) -> fmt::Result> Display for Show<F> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.0(f)
    }
}

fn separated(f: &mut Formatter<'_>, separator: &str, items: impl IntoIterator<Item: Display>) -> fmt::Result {
    for (index, item) in items.into_iter().enumerate() {
        if index > 0 {
            f.write_str(separator)?;
        }
        item.fmt(f)?;
    }
    Ok(())
}

fn commas(items: impl IntoIterator<Item: Display> + Clone) -> impl Display {
    show(move |f| separated(f, ", ", items.clone()))
}

/// `text` if `condition` holds.
fn when(condition: bool, text: &str) -> &str {
    if condition { text } else { "" }
}

/// Bytes in quotes, with escapes.
fn quoted(text: &(impl AsRef<[u8]> + ?Sized)) -> impl Display {
    show(move |f| {
        f.write_char('"')?;
        for &byte in text.as_ref() {
            match byte {
                b'\\' => f.write_str("\\\\"),
                b' '..=b'~' if byte != b'"' => f.write_char(byte.into()),
                _ => write!(f, "\\{byte:02X}"),
            }?;
        }
        f.write_char('"')
    })
}

fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'.' | b'_')
}

/// A name without its sigil, in quotes if it needs them.
pub struct Name<'a>(pub &'a str);

impl Display for Name<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let starts_well = self.0.starts_with(|c: char| !c.is_ascii_digit());
        if starts_well && self.0.bytes().all(is_name_byte) {
            f.write_str(self.0)
        } else {
            quoted(self.0).fmt(f)
        }
    }
}

/// The name of a global or a type, which is numbered if it is a number.
fn write_name_or_number(f: &mut Formatter<'_>, sigil: char, name: &str) -> fmt::Result {
    f.write_char(sigil)?;
    if name_number(name).is_some() { f.write_str(name) } else { Name(name).fmt(f) }
}

pub struct GlobalName<'a>(pub &'a str);

impl Display for GlobalName<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write_name_or_number(f, '@', self.0)
    }
}

/// The number in a name such as `%7` or `@0`, given without its sigil.
pub fn name_number(name: &str) -> Option<u32> {
    name.starts_with(|c: char| c.is_ascii_digit()).then(|| name.parse().ok())?
}

/// A piece of the input as a message shows it: in backticks, on one line, and cut short if it is long.
pub fn quote(piece: impl Display) -> String {
    const LONGEST: usize = 60;
    let text = piece.to_string();
    let shown: String = text.chars().take(LONGEST).map(|c| if c.is_control() { '?' } else { c }).collect();
    format!("`{shown}{}`", if text.chars().nth(LONGEST).is_some() { "..." } else { "" })
}
