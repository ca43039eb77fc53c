; run: check
; verdict: unknown | proved
; The source may go either way, and one of them is the target's.
define i32 @src() {
entry:
  %f = freeze i1 poison
  br i1 %f, label %a, label %b
a:
  ret i32 1
b:
  ret i32 2
}
define i32 @tgt() {
  ret i32 1
}
