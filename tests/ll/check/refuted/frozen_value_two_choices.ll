; run: check
; verdict: refuted
; One frozen value is published as 7 and returned as 8.
; check: no value of the source
define i32 @src(ptr addrspace(1) %p) {
  %v = freeze i32 poison
  store volatile i32 %v, ptr addrspace(1) %p
  ret i32 %v
}
define i32 @tgt(ptr addrspace(1) %p) {
  store volatile i32 7, ptr addrspace(1) %p
  ret i32 8
}
