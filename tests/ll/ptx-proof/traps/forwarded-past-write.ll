; run: against-ptx
; One of the two addresses is that of the read.
; check: refuted

define ptx_kernel void @k(ptr addrspace(1) %a, ptr addrspace(1) %b) {
  %x = load i32, ptr addrspace(1) %b
  store i32 %x, ptr addrspace(1) %a
  %is = icmp eq i32 %x, 0
  %one = getelementptr i32, ptr addrspace(1) %a, i64 1
  %two = getelementptr i32, ptr addrspace(1) %a, i64 0
  %either = select i1 %is, ptr addrspace(1) %one, ptr addrspace(1) %two
  store i32 7, ptr addrspace(1) %either
  %back = load i32, ptr addrspace(1) %a
  store i32 %back, ptr addrspace(1) %b
  ret void
}
