//! Whether two functions look the same to their callers and to the host.

use veriptx_ir::{AddrSpace, AttributeList, Attributes, DataLayout, Function, Linkage, Signature, Type};
use veriptx_syntax::ptx::marks;

/// The greatest alignment that a type gives a parameter.
const MAX_ALIGN: u64 = 128;

/// For the result and each parameter, its alignment if it is passed as an array. 0 stands for a way that IR lacks.
pub(crate) type Passing = Vec<Option<u64>>;

pub(crate) fn is_scalar(ty: &Type) -> bool {
    matches!(ty, Type::Int(..=64) | Type::Ptr(_)) || [Type::F32, Type::F64].contains(ty)
}

fn slots<'a>(
    signature: &'a Signature,
    all: &'a AttributeList,
) -> impl Iterator<Item = (&'a Type, &'a Attributes)> {
    let params = signature.params.iter().enumerate().map(|(index, ty)| (ty, all.param(index)));
    [(&signature.result, &all.result)].into_iter().chain(params)
}

pub(crate) fn passing_in_ir(
    layout: &DataLayout,
    signature: &Signature,
    all: &AttributeList,
    is_kernel: bool,
) -> Passing {
    let align = |(ty, attributes): (&Type, &Attributes)| {
        let pointee = attributes.typed("byval");
        let contents = pointee.or(Some(ty).filter(|ty| !is_scalar(ty))).filter(|it| it.is_sized())?;
        let stated = pointee.and(attributes.int("align")).unwrap_or(1);
        let forced = attributes.int("alignstack").filter(|_| pointee.is_none() || is_kernel);
        Some(forced.unwrap_or(layout.align(contents).min(MAX_ALIGN).max(stated)).max(1))
    };
    slots(signature, all).map(align).collect()
}

pub(crate) fn passing_in_ptx(signature: &Signature, all: &AttributeList) -> Passing {
    slots(signature, all).map(|(_, attributes)| attributes.text(marks::PASSING)?.parse().ok()).collect()
}

/// Whether other modules see a definition as they did: not at all, as the only one, or as one of several.
pub(crate) fn is_linked_alike(old: Linkage, new: Linkage) -> bool {
    let kind = |linkage: Linkage| (linkage.is_local(), linkage == Linkage::External);
    kind(old) == kind(new)
}

fn have_one_launch(old: &Function, new: &Function) -> bool {
    let [before, after] = [old, new].map(|it| &it.attributes.function);
    let agree = |name: &str| {
        // Zeros leave a size to the launch.
        let is_stated = |sizes: &Vec<u32>| sizes.first() != Some(&0);
        if after.text(name).is_some() && !after.numbers(name).is_some_and(|it| is_stated(&it)) {
            return after.text(name) == before.text(name);
        }
        let [before, after] = [before, after].map(|it| it.numbers(name).filter(is_stated));
        let padded = |sizes: Vec<u32>| sizes.into_iter().chain([1; 3]).take(3).collect::<Vec<_>>();
        before.map(padded) == after.map(padded)
    };
    let has_clusters = after.text("target-cpu").and_then(arch_number).is_none_or(|it| it >= 90);
    let [before_has, after_has] = [before, after].map(|set| |name| set.text(name).is_some());
    // An exact size leaves a limit nothing to say.
    let limits_agree = |limit, exact| agree(limit) || (after_has(exact) && !after_has(limit));
    let clusters_agree = match before.numbers("nvvm.cluster_dim") {
        sizes if !has_clusters => sizes.into_iter().flatten().all(|size| size == 1),
        sizes => {
            let is_explicit = after_has(marks::EXPLICIT_CLUSTER);
            agree("nvvm.cluster_dim")
                && limits_agree("nvvm.maxclusterrank", "nvvm.cluster_dim")
                && (is_explicit == sizes.is_some() || (!is_explicit && after_has("nvvm.blocksareclusters")))
        }
    };
    ["nvvm.reqntid", "nvvm.minctasm", "nvvm.maxnreg"].into_iter().all(agree)
        && limits_agree("nvvm.maxntid", "nvvm.reqntid")
        && clusters_agree
        && before_has("nvvm.blocksareclusters") == after_has("nvvm.blocksareclusters")
}

/// The 90 of `sm_90a`.
pub(crate) fn arch_number(name: &str) -> Option<u32> {
    name.trim_matches(|c: char| !c.is_ascii_digit()).parse().ok()
}

/// Whether each `.ptr` of `new` says no more than `old` does.
fn promises_no_more(old: &Function, new: &Function) -> bool {
    (0..new.signature.params.len()).all(|index| {
        let Some(promise) = new.attributes.param(index).numbers(marks::POINTEE) else {
            return new.attributes.param(index).text(marks::POINTEE).is_none();
        };
        let (&[space, align], Some(&Type::Ptr(own))) = (&promise[..], old.signature.params.get(index)) else {
            return false;
        };
        let is_implied =
            old.is_kernel() && own == AddrSpace::GENERIC && AddrSpace(space) == AddrSpace::GLOBAL;
        (is_implied || [AddrSpace::GENERIC, own].contains(&AddrSpace(space)))
            && u64::from(align) <= old.attributes.param(index).int("align").unwrap_or(1)
    })
}

/// What the two headers differ in, besides the sizes of their parameters. If `is_private`, all callers are in the PTX,
/// and name the function.
pub(crate) fn compare(
    layout: &DataLayout,
    old: &Function,
    new: &Function,
    is_private: bool,
) -> Result<(), &'static str> {
    let passing = passing_in_ir(layout, &old.signature, &old.attributes, old.is_kernel()).into_iter();
    let mut passing = passing.zip(passing_in_ptx(&new.signature, &new.attributes));
    let never_returns = |it: &Function| it.attributes.function.has("noreturn");
    match () {
        () if old.is_kernel() != new.is_kernel() => Err("is a kernel on one side only"),
        () if old.has_body() != new.has_body() => Err("is defined on one side only"),
        () if old.has_body() && !is_linked_alike(old.linkage, new.linkage) => Err("has another linkage"),
        () if old.has_body() && old.is_kernel() && !have_one_launch(old, new) => {
            Err("has other launch bounds")
        }
        () if never_returns(new) && !never_returns(old) => Err("is `.noreturn` in the PTX only"),
        () if new.attributes.function.text(marks::DIRECTIVE).is_some() => {
            Err("has a directive with no model")
        }
        () if !promises_no_more(old, new) => Err("has a `.ptr` that the IR does not promise"),
        () if !is_private && passing.any(|(old, new)| old != new) => {
            Err("has a parameter or result that is passed otherwise")
        }
        () => Ok(()),
    }
}
