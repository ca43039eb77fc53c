; expect: proved
; The back end kept an alloca in registers.
target datalayout = "e-p3:32:32-p4:32:32-p5:32:32-i64:64-i128:128-v16:16-v32:32-n16:32:64"
define ptx_kernel void @k(ptr addrspace(1) %p, i32 %v) {
  %slot = alloca i32
  store i32 %v, ptr %slot
  %back = load i32, ptr %slot
  store i32 %back, ptr addrspace(1) %p
  ret void
}
