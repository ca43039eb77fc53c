//! Wrong targets that a scripted file test cannot spell.

use veriptx_search::{Prover, Solver};
use veriptx_syntax::text::parse;
use veriptx_verify::rules::interface::ModuleEdit;
use veriptx_verify::{Hints, Validated};

/// A proof about `@one` says nothing of `@two`, whose body a commit would replace.
#[test]
fn a_target_is_proved_against_its_own_function() {
    let text = "define i32 @one() {\n ret i32 1\n}\ndefine i32 @two() {\n ret i32 2\n}";
    let (module, solver) = (Validated::new(parse(text).unwrap()).unwrap(), Solver::default());
    let validator = Prover::new(&module, &solver);
    let one = validator.prove(None, module.functions[0].clone(), &Hints::default()).unwrap();
    let mut impostor = module.functions[0].clone();
    impostor.name = module.functions[1].name.clone();
    assert!(validator.prove(Some(&one), impostor, &Hints::default()).is_err());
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
    assert!(Prover::new(&module, &solver).prove(None, target, &Hints::default()).is_err());
}

#[test]
fn a_proof_holds_in_one_state_of_one_module() {
    let module =
        |value| Validated::new(parse(&format!("define i32 @f() {{\n ret i32 {value}\n}}")).unwrap()).unwrap();
    let (mut one, mut two, solver) = (module(1), module(2), Solver::default());
    let proved = Prover::new(&one, &solver).prove(None, one.functions[0].clone(), &Hints::default()).unwrap();
    assert!(two.commit(vec![proved.clone()]).is_err());
    assert!(
        Prover::new(&two, &solver).prove(Some(&proved), one.functions[0].clone(), &Hints::default()).is_err()
    );
    assert!(one.commit(vec![proved.clone()]).is_ok());
    assert!(one.commit(vec![proved]).is_err());
}

/// Without the second store, the load would read the first, which `!tbaa` says that it cannot.
#[test]
fn alias_metadata_goes_with_a_store_that_is_read() {
    let text = r#"
define i32 @f(ptr %p) {
  %unused = add i32 1, 2
  store i32 0, ptr %p, !tbaa !0
  store i32 0, ptr %p, !tbaa !1
  %x = load i32, ptr %p, !tbaa !1
  ret i32 %x
}

!0 = !{!2, !2, i64 0}
!1 = !{!3, !3, i64 0}
!2 = !{!"float", !4, i64 0}
!3 = !{!"int", !4, i64 0}
!4 = !{!"root"}
"#;
    let (module, solver) = (Validated::new(parse(text).unwrap()).unwrap(), Solver::default());
    let keeps_metadata_without = |position| {
        let mut target = module.functions[0].clone();
        let entry = target.entry();
        target[entry].insts.remove(position);
        let proved = Prover::new(&module, &solver).prove(None, target, &Hints::default()).unwrap();
        proved.insts().any(|inst| proved[inst].metadata.get("tbaa").is_some())
    };
    assert_eq!([0, 1, 2].map(keeps_metadata_without), [true, true, false]);
}

/// LLVM takes a large variable with no stated alignment to have 16 bytes of it.
#[test]
fn an_alignment_is_never_lowered() {
    let aligns = |to| {
        let module = parse("@table = internal global [16 x i32] zeroinitializer").unwrap();
        Validated::new(module).unwrap().edit(&ModuleEdit::Align { variable: "table".into(), to }).is_ok()
    };
    assert_eq!([4, 8, 16].map(aligns), [false, false, true]);
}
