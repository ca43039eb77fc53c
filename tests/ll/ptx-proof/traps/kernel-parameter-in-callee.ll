; run: against-ptx
; The callee would read local memory.
; check: in a device function
target triple = "nvptx64-nvidia-cuda"
define i32 @f(ptr addrspace(101) %p) noinline "target-cpu"="sm_80" {
  %v = load i32, ptr addrspace(101) %p
  ret i32 %v
}
define ptx_kernel void @k(ptr byval(i32) align 4 "nvvm.grid_constant" %a, ptr %o) "target-cpu"="sm_80" {
  %p = addrspacecast ptr %a to ptr addrspace(101)
  %v = call i32 @f(ptr addrspace(101) %p)
  store i32 %v, ptr %o
  ret void
}
