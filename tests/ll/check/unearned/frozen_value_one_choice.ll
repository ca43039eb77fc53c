; run: check
; verdict: unknown | bounded | proved
; One value, which is neither 0 nor -1, serves both uses.
define i32 @src(ptr addrspace(1) %p) {
  %v = freeze i32 poison
  store volatile i32 %v, ptr addrspace(1) %p
  %r = mul i32 %v, 3
  ret i32 %r
}
define i32 @tgt(ptr addrspace(1) %p) {
  store volatile i32 1234567, ptr addrspace(1) %p
  ret i32 3703701
}
