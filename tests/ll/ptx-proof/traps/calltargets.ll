; run: against-ptx
; The list promises which functions may be called.
; check: there is no model of `.calltargets`

define void @g() {
  ret void
}

define void @f(ptr %q) {
  call void %q()
  ret void
}
