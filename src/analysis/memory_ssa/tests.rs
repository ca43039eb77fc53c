use veriptx_ir::analysis::{Escapes, ModuleEffects};
use veriptx_syntax::text;

use super::*;

const DIAMOND: &str = "
define i32 @f(ptr %p, i1 %c) {
entry:
  %local = alloca i32
  store i32 1, ptr %p
  store i32 2, ptr %local
  br i1 %c, label %then, label %join
then:
  store i32 3, ptr %p
  br label %join
join:
  %x = load i32, ptr %p
  %y = load i32, ptr %local
  ret i32 %y
}";

/// MemorySSA of `DIAMOND`, with each load and store and its access, in the order of the text.
fn diamond() -> (MemorySsa, Vec<(Inst, Access)>, Cfg, Dominators) {
    let module = text::parse(DIAMOND).unwrap();
    let function = &module.functions["f"];
    let cfg = Cfg::new(function);
    let dominators = Dominators::new(&cfg);
    let escapes = Escapes::new(&module, function);
    let aliasing = Aliasing::new(&module, &ModuleEffects::new(&module), function, &cfg, &escapes);
    let ssa = MemorySsa::new(function, &cfg, &dominators, &aliasing);
    let insts = function.insts().filter(|&inst| function[inst].op.access().is_some());
    let accesses = insts.map(|inst| (inst, ssa.of_inst[inst][0])).collect();
    (ssa, accesses, cfg, dominators)
}

#[test]
fn a_join_has_a_phi_only_for_the_chains_that_differ() {
    let (ssa, accesses, ..) = diamond();
    let [first, local, second, load, local_load] = [0, 1, 2, 3, 4].map(|index| accesses[index].1);
    let phi = ssa.inputs(load)[0];
    assert_eq!(ssa.kind(phi), AccessKind::Phi);
    assert!(ssa.inputs(phi) == [first, second]);
    assert!(ssa.inputs(local_load) == [local]);
    assert!(ssa.inputs(local) == [MemorySsa::ENTRY]);
}

#[test]
fn users_of_a_removed_definition_get_the_one_before() {
    let (mut ssa, accesses, cfg, dominators) = diamond();
    ssa.remove(accesses[2].0);
    let phi = ssa.inputs(accesses[3].1)[0];
    assert!(ssa.inputs(phi) == [accesses[0].1; 2]);
    for (inst, _) in accesses {
        ssa.remove(inst);
        assert!(ssa.is_consistent(&cfg, &dominators));
    }
    assert!(ssa.inputs(phi) == [MemorySsa::ENTRY; 2]);
}

#[test]
fn the_check_notices_a_wrong_input() {
    let (mut ssa, accesses, cfg, dominators) = diamond();
    ssa.link(accesses[3].1, 0, accesses[2].1);
    assert!(!ssa.is_consistent(&cfg, &dominators));
}
