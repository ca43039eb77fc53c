; run: opt --passes= --emit=ptx
; ptxas 12 would convert the sum if its own register were stored.
; check: add.rn.f32
; check: mov.b32
; check: st.b8
define void @f(ptr %p, float %x, float %y) {
  %sum = fadd float %x, %y
  store float %sum, ptr %p, align 1
  ret void
}
