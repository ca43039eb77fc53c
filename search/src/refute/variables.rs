//! What a replay may assume of a global variable.
//!
//! Only the module's own code can reach an internal one. So not all contents can occur, and not every write can be seen.

use veriptx_exec::replay::Contents;
use veriptx_ir::analysis::{Escapes, Mentions, Root};
use veriptx_ir::intrinsics::Kind;
use veriptx_ir::{AddrSpace, Function, Global, Module, Op};
use veriptx_verify::rules::interface::ModuleEdit;

/// `None` if a difference in `global` between the source and the target would show nothing.
pub(super) fn contents_of(
    global: &Global,
    modules @ [source, _]: [&Module; 2],
    is_lowered: bool,
) -> Option<Contents> {
    let has_no_contents = matches!(global.space, AddrSpace::SHARED | AddrSpace::LOCAL);
    let [old, new] = modules.map(|it| it.globals.get(&global.name).map(|it| &it.initializer));
    if global.constant {
        return Some(Contents::Initializer);
    } else if old.zip(new).is_some_and(|(old, new)| old != new) {
        // An optimizer may run a constructor early, or keep an internal variable in another form.
        let is_fixed = !global.linkage.is_local() && !source.globals.contains_key("llvm.global_ctors");
        return ((is_lowered || is_fixed) && !has_no_contents).then_some(Contents::Initial);
    } else if !global.linkage.is_local() || global.externally_initialized || has_no_contents {
        return Some(Contents::Any);
    }
    let mut owners = modules.into_iter().filter(|it| it.globals.contains_key(&global.name));
    let is_in_both = owners.clone().count() == modules.len();
    if owners.all(|it| ModuleEdit::MarkConstant(global.name.clone()).check(it).is_ok()) {
        Some(Contents::Initializer)
    } else {
        (is_in_both && may_be_read(source, global)).then_some(Contents::Any)
    }
}

fn may_be_read(module: &Module, global: &Global) -> bool {
    let root = Root::Global(global.name.clone());
    let reads = |function: &Function| {
        let escapes = Escapes::new(module, function);
        let reads_it = |op: &Op| {
            let read = match (op, op.intrinsic()) {
                (Op::Store { access, .. }, _) if access.is_plain() => Vec::new(),
                (_, Some(Kind::Memset | Kind::Memcpy | Kind::Memmove)) => vec![op.operands()[1]],
                _ if op.access().is_some() || op.as_call().is_some() => op.operands().to_vec(),
                _ => Vec::new(),
            };
            read.into_iter().any(|&pointer| escapes.root(function, pointer).as_ref() == Some(&root))
        };
        escapes.has_escaped(&root) || function.insts().any(|inst| reads_it(&function[inst].op))
    };
    !Mentions::new(module).is_only_in_code(&global.name) || module.definitions().any(reads)
}
