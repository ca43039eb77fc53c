; run: miscompile
; Addresses on the stack have 32 bits, as in Triton.
; miscompile: not proved: %r4, %r1, 2 => %r4, %r1, 3

target datalayout = "e-p3:32:32-p4:32:32-p5:32:32-p6:32:32-p7:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"

define ptx_kernel void @k(ptr addrspace(1) %out, i64 %i, i64 %j) {
  %a = alloca [4 x i32]
  %ai = getelementptr i32, ptr %a, i64 %i
  %aj = getelementptr i32, ptr %a, i64 %j
  store i32 1, ptr %ai
  %x = load i32, ptr %aj
  store i32 %x, ptr addrspace(1) %out
  ret void
}
