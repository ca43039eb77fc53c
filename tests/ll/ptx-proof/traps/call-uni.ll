; run: against-ptx
; `.uni` promises that all threads call one function.
; check: there is no model of `.uni` on an indirect call

define void @f(ptr %q) {
  call void %q()
  ret void
}
