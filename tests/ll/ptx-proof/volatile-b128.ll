; run: opt --emit=ptx --arch=sm_90
; IR has no volatile access that is sure to be 128 bits wide, so these are matched by their text.
; check: ld.volatile.b128
; check: st.volatile.b128

define void @f(ptr %p, ptr %q) {
  %x = call i128 asm sideeffect "ld.volatile.b128 $0, [$1];", "=q,l"(ptr %p)
  call void asm sideeffect "st.volatile.b128 [$0], $1;", "l,q"(ptr %q, i128 %x)
  ret void
}
