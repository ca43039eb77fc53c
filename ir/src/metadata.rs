//! Metadata and debug records. Nodes are kept generically, so kinds that we do not know survive.

use std::sync::Arc;

use crate::{Bits, Constant, Module, Symbol, Value};

/// The `7` of `!7`. Nodes keep their numbers from reading to printing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MetadataId(pub u32);

/// A metadata operand.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Metadata {
    Null,
    Ref(MetadataId),
    /// A node written in place, such as `!{}` or `!DIExpression()`.
    Inline(Arc<MetadataNode>),
    /// `!"text"` in a tuple, `"text"` in a specialized node.
    Text(Arc<[u8]>),
    Constant(Arc<Constant>),
    /// A number, enumerator or set of flags in a specialized node, as written: `12`, `DIFlagA | DIFlagB`.
    Word(Symbol),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct MetadataNode {
    pub distinct: bool,
    /// `DILocation` and the like, or `None` for a tuple.
    pub kind: Option<Symbol>,
    /// The operands, each with its label if it has one.
    pub fields: Vec<(Option<Symbol>, Metadata)>,
}

impl MetadataNode {
    pub fn field(&self, label: &str) -> Option<&Metadata> {
        self.fields.iter().find(|(name, _)| name.as_deref() == Some(label)).map(|(_, value)| value)
    }

    pub fn operands(&self) -> impl Iterator<Item = &Metadata> {
        self.fields.iter().map(|(_, value)| value)
    }
}

impl Metadata {
    pub fn as_int(&self) -> Option<&Bits> {
        match self {
            Self::Constant(constant) => constant.as_int(),
            _ => None,
        }
    }

    pub fn as_text(&self) -> Option<&str> {
        match self {
            Self::Text(bytes) => std::str::from_utf8(bytes).ok(),
            _ => None,
        }
    }

    fn as_number(&self) -> Option<u32> {
        match self {
            Self::Word(word) => word.parse().ok(),
            _ => None,
        }
    }
}

/// The `!kind !7` pairs on an instruction, function or global.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Attachments(pub Vec<(Symbol, Metadata)>);

impl Attachments {
    pub fn get(&self, kind: &str) -> Option<&Metadata> {
        self.0.iter().find(|(name, _)| **name == *kind).map(|(_, node)| node)
    }

    pub fn remove(&mut self, kinds: &[&str]) {
        self.0.retain(|(name, _)| !kinds.contains(&name.as_str()));
    }
}

/// `#dbg_value(...)` and its kin. The reader makes these of calls to `llvm.dbg.*` too.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct DebugRecord {
    /// What follows `#dbg_`.
    pub kind: Symbol,
    pub operands: Vec<DebugOperand>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum DebugOperand {
    Value(Value),
    /// `!DIArgList(...)`.
    List(Vec<Value>),
    Metadata(Metadata),
}

impl DebugRecord {
    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut Value> {
        self.operands.iter_mut().flat_map(|operand| match operand {
            DebugOperand::Value(value) => std::slice::from_mut(value),
            DebugOperand::List(values) => values.as_mut_slice(),
            DebugOperand::Metadata(_) => &mut [],
        })
    }
}

/// A place in the program that the IR was compiled from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SourceLocation<'m> {
    pub directory: &'m str,
    pub file: &'m str,
    pub line: u32,
    pub column: u32,
}

impl Module {
    /// The node that `metadata` is or refers to.
    pub fn node<'m>(&'m self, metadata: &'m Metadata) -> Option<&'m MetadataNode> {
        match metadata {
            Metadata::Ref(id) => self.metadata.get(id),
            Metadata::Inline(node) => Some(node),
            _ => None,
        }
    }

    /// The integers in the tuple attached as `kind`, as for `!range` and `!align`.
    pub fn attached_ints<'m>(&'m self, attachments: &'m Attachments, kind: &str) -> Option<Vec<&'m Bits>> {
        self.node(attachments.get(kind)?)?.operands().map(Metadata::as_int).collect()
    }

    /// Where the `!dbg` attachment of an instruction or function points.
    pub fn source_location<'m>(&'m self, attachments: &'m Attachments) -> Option<SourceLocation<'m>> {
        let location = self.node(attachments.get("dbg")?)?;
        let file = location.field("file").or_else(|| self.node(location.field("scope")?)?.field("file"));
        let file = self.node(file?)?;
        Some(SourceLocation {
            directory: file.field("directory").and_then(Metadata::as_text).unwrap_or(""),
            file: file.field("filename")?.as_text()?,
            line: location.field("line")?.as_number()?,
            column: location.field("column").and_then(Metadata::as_number).unwrap_or(0),
        })
    }
}
