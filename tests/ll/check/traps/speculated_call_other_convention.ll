; run: check
; verdict: refuted | unknown | bounded
; A call whose convention is not its callee's is undefined, even if the callee is `speculatable`.
declare fastcc i32 @f(i32) speculatable memory(none) willreturn nounwind

define i32 @src(i32 %x) {
  ret i32 %x
}

define i32 @tgt(i32 %x) {
  %unused = call i32 @f(i32 %x)
  ret i32 %x
}
