; run: check
; verdict: refuted
; Another thread's update can come between the load and the store.
; check: is atomic, and the target's is not
define void @src(ptr addrspace(1) %p) {
  %old = atomicrmw add ptr addrspace(1) %p, i32 1 monotonic
  ret void
}
define void @tgt(ptr addrspace(1) %p) {
  %old = load i32, ptr addrspace(1) %p
  %new = add i32 %old, 1
  store i32 %new, ptr addrspace(1) %p
  ret void
}
