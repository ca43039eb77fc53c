; run: against-ptx
; The two writes that change places are to the same bytes.
; check: refuted

define ptx_kernel void @k(ptr addrspace(1) noalias %a, ptr addrspace(1) %b) {
  %x = load i32, ptr addrspace(1) %a
  store i32 1, ptr addrspace(1) %b, align 8
  %same = getelementptr i8, ptr addrspace(1) %b, i64 4
  store i32 2, ptr addrspace(1) %same
  %next = getelementptr i32, ptr addrspace(1) %b, i64 1
  store i32 %x, ptr addrspace(1) %next
  ret void
}
