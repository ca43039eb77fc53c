; run: check
; verdict: unknown | refuted
; A cluster pointer may point to this block's shared memory.

define i32 @src(ptr addrspace(3) %s, ptr addrspace(7) %c) {
  store i32 5, ptr addrspace(7) %c
  store i32 6, ptr addrspace(3) %s
  %v = load i32, ptr addrspace(7) %c
  ret i32 %v
}
define i32 @tgt(ptr addrspace(3) %s, ptr addrspace(7) %c) {
  store i32 5, ptr addrspace(7) %c
  store i32 6, ptr addrspace(3) %s
  ret i32 5
}
