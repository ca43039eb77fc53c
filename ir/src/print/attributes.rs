//! Attributes, and the groups that hold those of functions and calls.

use std::cell::RefCell;
use std::fmt::{self, Display, Formatter};

use super::values::signed;
use super::{quoted, separated, show};
use crate::{Attribute, Attributes, Convention, MemoryAttribute, ModRef, OrderedSet};

impl Display for Attribute {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Flag(name) => f.write_str(name),
            Self::Int(name, value) if **name == *"align" => write!(f, "align {value}"),
            Self::Int(name, value) => write!(f, "{name}({value})"),
            Self::Typed(name, ty) => write!(f, "{name}({ty})"),
            Self::Range(low, high) => write!(f, "range(i{} {}, {})", low.width(), signed(low), signed(high)),
            Self::Memory(memory) => write_memory(f, memory),
            Self::Other(name, arguments) => write!(f, "{name}({arguments})"),
            Self::Text(key, value) if value.is_empty() => quoted(key.as_str()).fmt(f),
            Self::Text(key, value) => write!(f, "{}={}", quoted(key.as_str()), quoted(value.as_str())),
        }
    }
}

fn write_memory(f: &mut Formatter<'_>, memory: &MemoryAttribute) -> fmt::Result {
    let locations = [
        ("argmem", memory.arguments),
        ("inaccessiblemem", memory.inaccessible),
        ("errnomem", memory.errno),
        ("target_mem0", memory.target[0]),
        ("target_mem1", memory.target[1]),
    ];
    let exceptions = locations.iter().filter(|(_, access)| *access != memory.other);
    let mut parts: Vec<_> = exceptions.map(|(location, access)| format!("{location}: {access}")).collect();
    if memory.other != ModRef::None || parts.is_empty() {
        parts.insert(0, memory.other.to_string());
    }
    write!(f, "memory({})", parts.join(", "))
}

impl Display for Attributes {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        separated(f, " ", self.iter())
    }
}

/// Each attribute after a space.
pub(super) fn spaced(attributes: &Attributes) -> impl Display {
    show(move |f| attributes.iter().try_for_each(|attribute| write!(f, " {attribute}")))
}

/// The calling convention after a space, unless it is the default.
pub(super) fn convention(convention: &Convention) -> impl Display {
    show(move |f| match convention {
        Convention::C => Ok(()),
        Convention::Kernel => f.write_str(" ptx_kernel"),
        Convention::Other(name) => write!(f, " {name}"),
    })
}

/// The groups of a module, numbered as they are first printed.
#[derive(Default)]
pub(super) struct Groups(RefCell<OrderedSet<Attributes>>);

impl Groups {
    /// ` #0`, or nothing if there are no attributes.
    pub fn mention(&self, attributes: &Attributes) -> impl Display {
        let id = (!attributes.is_empty()).then(|| self.0.borrow_mut().insert_full(attributes.clone()).0);
        show(move |f| id.map_or(Ok(()), |id| write!(f, " #{id}")))
    }

    pub fn is_empty(&self) -> bool {
        self.0.borrow().is_empty()
    }

    pub fn write_definitions(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for (id, group) in self.0.borrow().iter().enumerate() {
            write!(f, "attributes #{id} = {{")?;
            for attribute in group.iter() {
                match attribute {
                    Attribute::Int(name, value) => write!(f, " {name}={value}"),
                    _ => write!(f, " {attribute}"),
                }?;
            }
            f.write_str(" }\n")?;
        }
        Ok(())
    }
}
