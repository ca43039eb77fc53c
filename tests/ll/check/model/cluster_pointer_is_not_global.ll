; run: check
; verdict: proved
; A cluster-shared pointer cannot point to global memory.
define i32 @src(ptr addrspace(1) %g, ptr addrspace(7) %c) {
  store i32 5, ptr addrspace(7) %c, align 4
  store i32 6, ptr addrspace(1) %g, align 4
  %v = load i32, ptr addrspace(7) %c, align 4
  ret i32 %v
}
define i32 @tgt(ptr addrspace(1) %g, ptr addrspace(7) %c) {
  store i32 5, ptr addrspace(7) %c, align 4
  store i32 6, ptr addrspace(1) %g, align 4
  ret i32 5
}
