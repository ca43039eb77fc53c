//! Metadata.

use std::fmt::{self, Display, Formatter, Write};

use super::{is_name_byte, quoted, show, when};
use crate::{Attachments, Metadata, MetadataNode};

/// As an operand of a tuple.
impl Display for Metadata {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Null => f.write_str("null"),
            Self::Ref(id) => write!(f, "!{}", id.0),
            Self::Inline(node) => node.fmt(f),
            Self::Text(bytes) => write!(f, "!{}", quoted(bytes)),
            Self::Constant(constant) => constant.fmt(f),
            Self::Word(word) => f.write_str(word),
        }
    }
}

impl Display for MetadataNode {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(when(self.distinct, "distinct "))?;
        match &self.kind {
            Some(kind) => write!(f, "{}(", metadata_name(kind)),
            None => f.write_str("!{"),
        }?;
        for (index, (label, value)) in self.fields.iter().enumerate() {
            f.write_str(when(index > 0, ", "))?;
            if let Some(label) = label {
                write!(f, "{label}: ")?;
            }
            match value {
                Metadata::Text(bytes) if self.kind.is_some() => quoted(bytes).fmt(f),
                _ => value.fmt(f),
            }?;
        }
        f.write_char(if self.kind.is_some() { ')' } else { '}' })
    }
}

/// `!name`, which takes escapes but no quotes.
pub(super) fn metadata_name(name: &str) -> impl Display {
    show(move |f| {
        f.write_char('!')?;
        name.bytes().enumerate().try_for_each(|(index, byte)| {
            let is_plain = (is_name_byte(byte) || byte == b'$') && !(index == 0 && byte.is_ascii_digit());
            if is_plain { f.write_char(byte.into()) } else { write!(f, "\\{byte:02X}") }
        })
    })
}

/// Each attachment after `separator`.
pub(super) fn attachments(attachments: &Attachments, separator: &str) -> impl Display {
    show(move |f| {
        attachments
            .0
            .iter()
            .try_for_each(|(kind, node)| write!(f, "{separator}{} {node}", metadata_name(kind)))
    })
}
