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

; check: add.rn.f64
; check: mov.b64
; check: ld.b32
define i32 @address(double %x, double %y) {
  %sum = fadd double %x, %y
  %bits = bitcast double %sum to i64
  %p = inttoptr i64 %bits to ptr
  %v = load i32, ptr %p
  ret i32 %v
}
