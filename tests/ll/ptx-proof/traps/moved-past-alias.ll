; run: against-ptx
; With no `noalias`, the write may change what the read finds.
; check: refuted

define ptx_kernel void @k(ptr addrspace(1) %a, ptr addrspace(1) %b) {
  %x = load i32, ptr addrspace(1) %a
  store i32 1, ptr addrspace(1) %b, align 8
  store i32 2, ptr addrspace(1) %a
  %next = getelementptr i32, ptr addrspace(1) %b, i64 1
  store i32 %x, ptr addrspace(1) %next
  ret void
}
