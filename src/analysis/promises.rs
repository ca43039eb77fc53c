//! What an instruction promises of its operands and its result.

use veriptx_ir::{Attribute, AttributeList, Flags, InstData, Op};

const PROMISING_METADATA: [&str; 2] = ["range", "noundef"];

/// Whether `attribute` says something of an integer that a change to some of its bits could make false.
fn is_promise(attribute: &Attribute) -> bool {
    match attribute {
        Attribute::Range(..) => true,
        Attribute::Flag(name) => **name == *"noundef",
        _ => false,
    }
}

pub(crate) fn has_promise(attributes: &AttributeList) -> bool {
    attributes.params.iter().chain([&attributes.result]).flat_map(|set| set.iter()).any(is_promise)
}

/// Whether [`drop_promises`] would change anything.
pub(crate) fn makes_promises(data: &InstData) -> bool {
    !data.flags.is_empty()
        || PROMISING_METADATA.iter().any(|kind| data.metadata.get(kind).is_some())
        || data.op.as_call().is_some_and(|call| has_promise(&call.attributes))
}

pub(crate) fn drop_promises(data: &mut InstData) {
    data.flags = Flags::NONE;
    data.metadata.remove(&PROMISING_METADATA);
    if let Op::Call(call) = &mut data.op {
        let attributes = &mut call.attributes;
        for set in attributes.params.iter_mut().chain([&mut attributes.result]) {
            *set = set.filtered(|attribute| !is_promise(attribute));
        }
    }
}
