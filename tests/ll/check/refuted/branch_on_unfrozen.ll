; run: check
; verdict: refuted
; The source is defined whichever way the frozen branch goes.
; check: the branch's condition is poison
; check: %c = poison
define i32 @src(i1 %c) {
entry:
  %f = freeze i1 %c
  br i1 %f, label %a, label %b
a:
  ret i32 1
b:
  ret i32 2
}
define i32 @tgt(i1 %c) {
entry:
  br i1 %c, label %a, label %b
a:
  ret i32 1
b:
  ret i32 2
}
