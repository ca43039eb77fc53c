; run: against-ptx
; One register holds one value, however undefined.
; check: what is stored is what

define void @f(ptr %p) {
  call void asm sideeffect "st.u32 [$0], $1; st.u32 [$0+4], $1;", "l,r,~{memory}"(ptr %p, i32 undef)
  ret void
}
