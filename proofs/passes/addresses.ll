; passes: separate-const-offset-from-gep,infer-address-spaces,load-store-vectorizer
@tile = internal addrspace(3) global [64 x float] undef, align 16

; check: @neighbours
; check: load <2 x float>, ptr addrspace(3)
; check: store <2 x float>
define void @neighbours(ptr align 8 %out) {
  %a = load float, ptr addrspacecast (ptr addrspace(3) @tile to ptr)
  %b = load float, ptr getelementptr (float, ptr addrspacecast (ptr addrspace(3) @tile to ptr), i64 1)
  store float %b, ptr %out
  %second = getelementptr float, ptr %out, i64 1
  store float %a, ptr %second
  ret void
}

; check: @next_element
; check: getelementptr i8, ptr addrspace(3) %
; check: load float, ptr addrspace(3)
define float @next_element(i32 %i) {
  %j = add nsw i32 %i, 1
  %p = getelementptr float, ptr addrspacecast (ptr addrspace(3) @tile to ptr), i32 %j
  %q = getelementptr float, ptr addrspacecast (ptr addrspace(3) @tile to ptr), i32 %i
  store float 0.0, ptr %q
  %r = load float, ptr %p
  ret float %r
}

; The sum may wrap, and two floats need not be aligned as a pair.
; check: @kept
; check: getelementptr float, ptr %p, i32 %j
; check-not: <2 x float>
define float @kept(ptr %p, i32 %i) {
  %j = add i32 %i, 1
  %first = getelementptr float, ptr %p, i32 %j
  %second = getelementptr i8, ptr %first, i64 4
  %a = load float, ptr %first
  %b = load float, ptr %second
  %r = fadd float %a, %b
  ret float %r
}
