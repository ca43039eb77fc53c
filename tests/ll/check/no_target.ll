; run: check
; error: does not define @tgt
; One file must hold both functions.
define void @src() {
  ret void
}
