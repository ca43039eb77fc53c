//! The atomic operations that Numba only declares. Its driver pastes in their bodies on the way to libnvvm.

use veriptx_ir::{Linkage, Module};
use veriptx_syntax::text;

const PREFIX: &str = "___numba_atomic_";
const RELAXED: &str = r#"syncscope("device") monotonic"#;

/// Defines each `___numba_atomic_*` that `module` only declares.
pub fn define_numba_helpers(module: &mut Module) {
    for declared in module.functions.values_mut().filter(|it| !it.is_definition()) {
        let source = declared.name.strip_prefix(PREFIX).and_then(helper);
        let Some(mut parsed) = source.and_then(|source| text::parse(&source).ok()) else { continue };
        if let Some((_, mut helper)) =
            parsed.functions.pop().filter(|it| it.1.signature == declared.signature)
        {
            helper.insts().collect::<Vec<_>>().into_iter().for_each(|inst| helper[inst].line = declared.line);
            (helper.name, helper.line, helper.linkage) =
                (declared.name.clone(), declared.line, Linkage::Internal);
            *declared = helper;
        }
    }
}

fn helper(name: &str) -> Option<String> {
    let (ty, operation) = name.split_once('_')?;
    let ty = if ty == "u64" { "i64" } else { ty };
    let update = |op| format!("%old = atomicrmw {op} ptr %p, {ty} %new {RELAXED}\nret {ty} %old");
    let body = match (ty, operation) {
        ("i64", "inc") => update("uinc_wrap"),
        ("i64", "dec") => update("udec_wrap"),
        ("float" | "double", "add") => update("fadd"),
        ("float" | "double", "sub") => update("fsub"),
        ("float" | "double", "max") => replace_if("olt", ty),
        ("float" | "double", "min") => replace_if("ogt", ty),
        ("float" | "double", "nanmax") => replace_if("ult", ty),
        ("float" | "double", "nanmin") => replace_if("ugt", ty),
        _ => return None,
    };
    Some(format!("define {ty} @helper(ptr %p, {ty} %new) alwaysinline {{\nentry:\n{body}\n}}"))
}

/// Stores `%new`, unless it is a NaN, if the old value compares so with it.
fn replace_if(predicate: &str, ty: &str) -> String {
    let (bits, size) = if ty == "float" { ("i32", 4) } else { ("i64", 8) };
    format!(
        "%first = load atomic {bits}, ptr %p {RELAXED}, align {size}
         %wanted = bitcast {ty} %new to {bits}
         %is_number = fcmp ord {ty} %new, %new
         br label %compare
         compare:
         %guess = phi {bits} [ %first, %entry ], [ %found, %swap ]
         %old = bitcast {bits} %guess to {ty}
         %loses = fcmp {predicate} {ty} %old, %new
         %changes = and i1 %loses, %is_number
         br i1 %changes, label %swap, label %done
         swap:
         %outcome = cmpxchg ptr %p, {bits} %guess, {bits} %wanted {RELAXED} monotonic
         %found = extractvalue {{ {bits}, i1 }} %outcome, 0
         %is_done = icmp eq {bits} %found, %guess
         br i1 %is_done, label %done, label %compare
         done:
         ret {ty} %old"
    )
}
