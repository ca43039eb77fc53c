; run: check
; verdict: refuted
; Only a frozen undef may be branched on.
; check: branches on `undef`
define i32 @src() {
  %c = freeze i1 undef
  br i1 %c, label %a, label %b
a:
  ret i32 1
b:
  ret i32 2
}
define i32 @tgt() {
  br i1 undef, label %a, label %b
a:
  ret i32 1
b:
  ret i32 2
}
