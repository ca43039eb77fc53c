//! Wrong targets that only a pass which lies in its hints would propose.

use veriptx_ir::{Block, Function, Module};
use veriptx_search::{Prover, Reshaping, Solver};
use veriptx_syntax::text;
use veriptx_verify::{Hints, Rule, Validated};

fn module(text: &str) -> Validated<Module> {
    Validated::new(text::parse(text).unwrap()).unwrap()
}

fn block(function: &Function, name: &str) -> Block {
    *function.layout.iter().find(|&&block| function[block].name.as_deref() == Some(name)).unwrap()
}

#[test]
fn a_shared_store_stays_if_an_inlined_callee_may_read_it() {
    let module = module(
        r#"
@s = internal addrspace(3) global i32 undef
@t = internal addrspace(3) global i32 undef
declare void @llvm.nvvm.barrier0()
define internal i32 @pick(ptr addrspace(3) captures(none) %a, ptr addrspace(3) captures(none) %b, i1 %c) {
  %p = select i1 %c, ptr addrspace(3) %a, ptr addrspace(3) %b
  %v = load i32, ptr addrspace(3) %p
  ret i32 %v
}
define ptx_kernel void @k(ptr %out, i32 %n) {
  call void @llvm.nvvm.barrier0()
  store i32 42, ptr addrspace(3) @s
  call void @llvm.nvvm.barrier0()
  %c = icmp eq i32 %n, 0
  %v = call i32 @pick(ptr addrspace(3) @s, ptr addrspace(3) @t, i1 %c)
  store i32 %v, ptr %out
  ret void
}
define ptx_kernel void @inlined(ptr %out, i32 %n) {
  call void @llvm.nvvm.barrier0()
  store i32 42, ptr addrspace(3) @s
  call void @llvm.nvvm.barrier0()
  %c = icmp eq i32 %n, 0
  br label %body
body:
  %p = select i1 %c, ptr addrspace(3) @s, ptr addrspace(3) @t
  %x = load i32, ptr addrspace(3) %p
  br label %rest
rest:
  %v = phi i32 [ %x, %body ]
  store i32 %v, ptr %out
  ret void
}
"#,
    );
    let (solver, mut hints) = (Solver::default(), Hints::default());
    // The validator's module has no other reader of @s.
    let mut module = module.into_inner();
    let mut target = module.functions.shift_remove("inlined").unwrap();
    target.name = "k".into();
    let module = Validated::new(module).unwrap();
    let validator = Prover::new(&module, &solver);
    hints.by_rule(Rule::Inline);
    let inlined = validator.prove(None, target.clone(), &hints).unwrap();
    let entry = target.entry();
    target[entry].insts.remove(1);
    assert!(validator.prove(Some(&inlined), target, &Hints::default()).is_err());
}

#[test]
fn no_branch_that_may_become_a_back_edge_gains_mustprogress() {
    let module = module(
        r#"
define void @f(i1 noundef %c, ptr %p) {
e:
  br i1 true, label %a, label %b
a:
  store volatile i32 1, ptr %p
  br label %x
x:
  br label %b
b:
  br i1 %c, label %x, label %y
y:
  br i1 %c, label %a, label %z
z:
  ret void
}
define void @donor() {
e:
  br label %l
l:
  br label %l, !llvm.loop !0
}
!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
"#,
    );
    let (solver, mut target, donor) =
        (Solver::default(), module.functions["f"].clone(), &module.functions["donor"]);
    let branch = *target[block(&target, "b")].insts.last().unwrap();
    target[branch].metadata = donor[donor.insts().last().unwrap()].metadata.clone();
    assert!(Prover::new(&module, &solver).prove(None, target, &Hints::default()).is_err());
}

#[test]
fn a_block_is_not_duplicated_if_its_call_is_convergent_or_noduplicate() {
    for (attribute, is_copied) in [("nounwind", true), ("noduplicate", false), ("convergent", false)] {
        let module = module(&format!(
            "declare void @g() {attribute}
             define void @f(i1 %c) {{
               br i1 %c, label %side, label %join
             side:
               br label %join
             join:
               call void @g()
               ret void
             }}"
        ));
        let (solver, function) = (Solver::default(), &module.functions["f"]);
        let step = Reshaping::Duplicate(vec![(block(function, "side"), block(function, "join"))]);
        assert_eq!(
            step.apply(&module, Prover::new(&module, &solver).effects(), function).is_some(),
            is_copied
        );
    }
}
