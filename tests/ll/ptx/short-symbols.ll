; run: opt -O0 --emit=ptx
; Triton addresses shared memory by constant offsets from one symbol, with 32-bit pointers.
; check: ld.shared.v2.b32
; check: +98552]
target datalayout = "e-p3:32:32-p4:32:32-p5:32:32-i64:64-i128:128-v16:16-v32:32-n16:32:64"
@s = external addrspace(3) global [0 x i8], align 16
define ptx_kernel void @k(ptr addrspace(1) %p) {
  %x = load i32, ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @s, i32 16), align 16
  %y = load i32, ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @s, i32 20), align 4
  %z = add i32 %x, %y
  store i32 %z, ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @s, i32 98552), align 4
  ret void
}
