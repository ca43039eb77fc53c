//! Attributes of functions, calls, parameters and results. Groups such as `#0` exist only in the text.

use std::sync::Arc;

use crate::keyword::keyword_enum;
use crate::{Bits, Symbol, Type};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Attribute {
    /// `noundef`, `convergent`.
    Flag(Symbol),
    /// `align 4`, `dereferenceable(16)`, `dereferenceable_or_null(16)`, `alignstack(8)`.
    Int(Symbol, u64),
    /// `byval(%T)`, `sret(%T)`, `elementtype(i32)`.
    Typed(Symbol, Type),
    /// `range(i32 0, 1024)`: from the first bound up to the second, wrapping.
    Range(Bits, Bits),
    /// `memory(...)`. The reader turns the older `readnone`, `argmemonly` and the like on functions into this.
    Memory(MemoryAttribute),
    /// Any other attribute with arguments, and the text between its parentheses as LLVM prints it:
    /// `captures(none)`, `nofpclass(nan)`. The reader turns `nocapture` into `captures(none)`.
    Other(Symbol, Symbol),
    /// `"key"="value"`. The value may be empty.
    Text(Symbol, Symbol),
}

impl Attribute {
    /// For a text, its key.
    pub fn name(&self) -> &str {
        match self {
            Self::Flag(name) | Self::Int(name, _) | Self::Typed(name, _) | Self::Other(name, _) => name,
            Self::Range(..) => "range",
            Self::Memory(_) => "memory",
            Self::Text(key, _) => key,
        }
    }

    /// Whether the two have one name, so that only one of them can stand in a position.
    pub fn is_same_kind(&self, other: &Self) -> bool {
        self.name() == other.name() && matches!(self, Self::Text(..)) == matches!(other, Self::Text(..))
    }
}

keyword_enum! {
    /// What something may do to some memory.
    pub enum ModRef {
        None = "none",
        Read = "read",
        Write = "write",
        ReadWrite = "readwrite",
    }
}

impl ModRef {
    pub fn new(reads: bool, writes: bool) -> Self {
        match (reads, writes) {
            (false, false) => Self::None,
            (true, false) => Self::Read,
            (false, true) => Self::Write,
            (true, true) => Self::ReadWrite,
        }
    }

    pub fn reads(self) -> bool {
        matches!(self, Self::Read | Self::ReadWrite)
    }

    pub fn writes(self) -> bool {
        matches!(self, Self::Write | Self::ReadWrite)
    }

    pub fn covers(self, other: Self) -> bool {
        self.intersect(other) == other
    }

    pub fn intersect(self, other: Self) -> Self {
        Self::new(self.reads() && other.reads(), self.writes() && other.writes())
    }
}

/// The locations of `memory(...)`. One that the text does not name takes the value of `other`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MemoryAttribute {
    pub arguments: ModRef,
    pub inaccessible: ModRef,
    pub errno: ModRef,
    /// `target_mem0` and `target_mem1`.
    pub target: [ModRef; 2],
    pub other: ModRef,
}

impl MemoryAttribute {
    /// The arguments come first.
    pub fn locations(self) -> [ModRef; 6] {
        let Self { arguments, inaccessible, errno, target, other } = self;
        [arguments, inaccessible, errno, target[0], target[1], other]
    }

    pub fn uniform(access: ModRef) -> Self {
        Self { arguments: access, inaccessible: access, errno: access, target: [access; 2], other: access }
    }
}

/// The attributes in one position, cheap to clone.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Attributes(Option<Arc<[Attribute]>>);

impl Attributes {
    pub const NONE: &Self = &Self(None);

    pub fn iter(&self) -> std::slice::Iter<'_, Attribute> {
        self.0.as_deref().unwrap_or_default().iter()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    pub fn has(&self, flag: &str) -> bool {
        self.iter().any(|attribute| matches!(attribute, Attribute::Flag(name) if **name == *flag))
    }

    pub fn int(&self, wanted: &str) -> Option<u64> {
        self.iter().find_map(|attribute| match attribute {
            Attribute::Int(name, value) if **name == *wanted => Some(*value),
            _ => None,
        })
    }

    pub fn typed(&self, wanted: &str) -> Option<&Type> {
        self.iter().find_map(|attribute| match attribute {
            Attribute::Typed(name, ty) if **name == *wanted => Some(ty),
            _ => None,
        })
    }

    /// The type that a pointer is sure to point to a whole value of, by `byval`, `sret` or their kin.
    pub fn pointee(&self) -> Option<&Type> {
        ["byval", "byref", "sret", "inalloca", "preallocated"].into_iter().find_map(|name| self.typed(name))
    }

    pub fn text(&self, wanted: &str) -> Option<&str> {
        self.iter().find_map(|attribute| match attribute {
            Attribute::Text(key, value) if **key == *wanted => Some(value.as_str()),
            _ => None,
        })
    }

    /// A text attribute that lists numbers, read as LLVM reads them: a prefix gives the radix, and `040` is octal.
    pub fn numbers(&self, wanted: &str) -> Option<Vec<u32>> {
        const PREFIXES: [(&str, u32); 6] =
            [("0x", 16), ("0X", 16), ("0b", 2), ("0B", 2), ("0o", 8), ("0", 8)];
        let number = |text: &str| {
            let prefixed =
                PREFIXES.iter().find_map(|&(prefix, radix)| Some((text.strip_prefix(prefix)?, radix)));
            let (digits, radix) = prefixed.filter(|_| text != "0").unwrap_or((text, 10));
            u32::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with('+'))
        };
        self.text(wanted)?.split(',').map(|text| number(text.trim())).collect()
    }

    pub fn range(&self) -> Option<(&Bits, &Bits)> {
        self.iter().find_map(|attribute| match attribute {
            Attribute::Range(low, high) => Some((low, high)),
            _ => None,
        })
    }

    pub fn memory(&self) -> Option<MemoryAttribute> {
        self.iter().find_map(|attribute| match attribute {
            Attribute::Memory(memory) => Some(*memory),
            _ => None,
        })
    }

    pub fn captures_nothing(&self) -> bool {
        self.iter().any(|attribute| {
            matches!(attribute, Attribute::Other(name, what) if **name == *"captures" && **what == *"none")
        })
    }

    /// These and `attribute`, which takes the place of any other of its kind.
    pub fn with(&self, attribute: Attribute) -> Self {
        let mut list: Vec<_> = self.iter().cloned().collect();
        match list.iter_mut().find(|other| other.is_same_kind(&attribute)) {
            Some(old) => *old = attribute,
            None => list.push(attribute),
        }
        list.into_iter().collect()
    }

    /// Those that `keep` accepts.
    pub fn filtered(&self, keep: impl Fn(&Attribute) -> bool) -> Self {
        self.iter().filter(|attribute| keep(attribute)).cloned().collect()
    }
}

impl FromIterator<Attribute> for Attributes {
    fn from_iter<I: IntoIterator<Item = Attribute>>(attributes: I) -> Self {
        let attributes: Vec<_> = attributes.into_iter().collect();
        Self((!attributes.is_empty()).then(|| attributes.into()))
    }
}

/// Every attribute of a function or a call.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct AttributeList {
    pub function: Attributes,
    pub result: Attributes,
    /// May be shorter than the list of parameters.
    pub params: Vec<Attributes>,
}

impl AttributeList {
    pub fn param(&self, index: usize) -> &Attributes {
        self.params.get(index).unwrap_or(Attributes::NONE)
    }
}
