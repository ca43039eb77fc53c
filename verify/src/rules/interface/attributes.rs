//! How the attributes of two versions of a function differ.

use std::fmt;

use veriptx_ir::{Attribute, AttributeList, Attributes, Function};
use veriptx_syntax::routines::SYSTEM_SCOPE_ARCH;

use super::ptx::headers::arch_number;

const ADVICE: &str = "alwaysinline cold hot inlinehint minsize noinline nonlazybind optnone optsize uwtable";
/// Any other attribute may say how a function is called or compiled.
const PROMISES: &str = "align allocalign allockind allocptr allocsize captures dead_on_return dead_on_unwind \
    dereferenceable dereferenceable_or_null initializes memory mustprogress noalias nocallback nocreateundeforpoison \
    nodivergencesource nofpclass nofree nonnull norecurse noreturn nosync noundef nounwind range readnone readonly \
    returned speculatable willreturn writable writeonly";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Position {
    Function,
    Result,
    Param(u32),
}

pub(crate) struct Change<'a> {
    pub position: Position,
    pub attribute: &'a Attribute,
    pub is_gained: bool,
}

impl fmt::Display for Change<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.position {
            Position::Function => write!(f, "the function"),
            Position::Result => write!(f, "the result"),
            Position::Param(index) => write!(f, "parameter {index}"),
        }?;
        let attribute = Attributes::from_iter([self.attribute.clone()]).to_string();
        write!(f, " {} `{}`", if self.is_gained { "gains" } else { "loses" }, attribute.trim())
    }
}

impl Position {
    pub fn of(self, list: &AttributeList) -> &Attributes {
        match self {
            Self::Function => &list.function,
            Self::Result => &list.result,
            Self::Param(index) => list.param(index as usize),
        }
    }

    pub fn of_mut(self, list: &mut AttributeList) -> &mut Attributes {
        match self {
            Self::Function => &mut list.function,
            Self::Result => &mut list.result,
            Self::Param(index) => {
                list.params.resize(list.params.len().max(index as usize + 1), Attributes::default());
                &mut list.params[index as usize]
            }
        }
    }
}

fn is_among(attribute: &Attribute, names: &str) -> bool {
    !matches!(attribute, Attribute::Text(..)) && names.split_whitespace().any(|it| it == attribute.name())
}

impl Change<'_> {
    /// Whether a caller has no need to know of it.
    pub fn is_private(&self, function: &Function) -> bool {
        // The alignment of what is passed in memory is a part of the calling convention.
        let is_passed =
            self.attribute.name() == "align" && self.position.of(&function.attributes).pointee().is_some();
        is_among(self.attribute, "convergent") || (is_among(self.attribute, PROMISES) && !is_passed)
    }

    /// Whether it is right whatever `old` does.
    fn is_harmless(&self, old: &Function) -> bool {
        match (self.is_gained, self.attribute) {
            _ if is_among(self.attribute, ADVICE) => true,
            (false, _) => self.is_private(old) && !is_among(self.attribute, "convergent align"),
            // With none, it was for whichever GPU it is compiled for.
            (true, Attribute::Text(key, gpu)) if **key == *"target-cpu" => {
                old.attributes.function.text(key).is_none()
                    && arch_number(gpu).is_some_and(|it| it >= SYSTEM_SCOPE_ARCH)
            }
            // A GPU has no exceptions, and the driver's `vprintf` only copies.
            _ => {
                is_among(self.attribute, "nounwind")
                    || (is_among(self.attribute, "nofree") && *old.name == *"vprintf" && !old.is_definition())
            }
        }
    }
}

/// Those that may matter.
pub(crate) fn changes<'a>(old: &'a Function, new: &'a Function) -> impl Iterator<Item = Change<'a>> {
    let AttributeList { function: _, result: _, params } = &old.attributes;
    let params = (0..params.len().max(new.attributes.params.len()) as u32).map(Position::Param);
    let only_in = move |position: Position, is_gained: bool| {
        let [one, other] =
            if is_gained { [new, old] } else { [old, new] }.map(|it| position.of(&it.attributes));
        let own = one.iter().filter(move |&it| other.iter().all(|other| other != it));
        own.map(move |attribute| Change { position, attribute, is_gained })
    };
    let positions = [Position::Function, Position::Result].into_iter().chain(params);
    positions
        .flat_map(move |it| only_in(it, true).chain(only_in(it, false)))
        .filter(|it| !it.is_harmless(old))
}
