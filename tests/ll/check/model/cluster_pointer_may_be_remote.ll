; run: check
; verdict: unknown | refuted
; It may also point to another block's, which no shared pointer reaches.

define i32 @src(ptr addrspace(7) %c) {
  %v = load i32, ptr addrspace(7) %c
  ret i32 %v
}
define i32 @tgt(ptr addrspace(7) %c) {
  %g = addrspacecast ptr addrspace(7) %c to ptr
  %s = addrspacecast ptr %g to ptr addrspace(3)
  %v = load i32, ptr addrspace(3) %s
  ret i32 %v
}
