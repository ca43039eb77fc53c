//! LLVM ignores an `!llvm.loop` whose node does not start with itself, so it promises nothing.

use veriptx_ir::Module;
use veriptx_ir::analysis::LoopMark;

pub(in crate::text) fn loop_marks(module: &mut Module) {
    let mut ignored = Vec::new();
    for (index, function) in module.functions.values().enumerate() {
        for &block in &function.layout {
            let mark = LoopMark::at(function, block)
                .filter(|&mark| module.node(mark).is_some_and(|it| it.operands().next() != Some(mark)));
            ignored.extend(mark.and(function[block].insts.last()).map(|&branch| (index, branch)));
        }
    }
    ignored
        .into_iter()
        .for_each(|(index, branch)| module.functions[index][branch].metadata.remove(&[LoopMark::KIND]));
}
