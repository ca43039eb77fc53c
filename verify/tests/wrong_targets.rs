//! Wrong targets that a scripted file test cannot spell.

use veriptx_ir::text::parse;
use veriptx_verify::{Hints, Solver, Validated, Validator};

/// A proof about `@one` says nothing of `@two`, whose body a commit would replace.
#[test]
fn a_target_is_proved_against_its_own_function() {
    let text = "define i32 @one() {\n ret i32 1\n}\ndefine i32 @two() {\n ret i32 2\n}";
    let (module, solver) = (Validated::new(parse(text).unwrap()).unwrap(), Solver::default());
    let validator = Validator::new(&module, &solver);
    let one = validator.prove(module.functions[0].clone(), &Hints::default()).unwrap();
    let mut impostor = module.functions[0].clone();
    impostor.name = module.functions[1].name.clone();
    assert!(validator.prove_next(&one, impostor, &Hints::default()).is_err());
}

/// That one loop must end says nothing of the next, which may spin for ever in the source.
#[test]
fn loop_metadata_is_about_one_loop() {
    let text = r#"
define void @two_loops(i1 noundef %first, i1 noundef %second) {
entry:
  br label %ends
ends:
  br i1 %first, label %ends, label %spins, !llvm.loop !0
spins:
  br i1 %second, label %spins, label %exit
exit:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
"#;
    let (module, solver) = (Validated::new(parse(text).unwrap()).unwrap(), Solver::default());
    let mut target = module.functions[0].clone();
    let branches: Vec<_> = target.insts().collect();
    target[branches[2]].metadata = target[branches[1]].metadata.clone();
    assert!(Validator::new(&module, &solver).prove(target, &Hints::default()).is_err());
}
