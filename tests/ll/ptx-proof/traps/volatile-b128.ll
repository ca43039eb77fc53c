; run: against-ptx
; A `.volatile.b128` is one access, which two halves are not.
; check: of the IR is an access like this

define void @f(ptr %p) {
  call void asm sideeffect "st.volatile.b128 [$0], $1;", "l,q"(ptr %p, i128 1)
  ret void
}
