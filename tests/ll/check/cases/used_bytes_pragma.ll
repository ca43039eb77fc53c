; expect: proved
; Three loads were widened to four, with a pragma that says so.
target datalayout = "e-p3:32:32-p4:32:32-p5:32:32-i64:64-i128:128-v16:16-v32:32-n16:32:64"
@tile = external addrspace(3) global [0 x i8], align 16
define ptx_kernel void @k(ptr addrspace(1) %p) {
  %a = load i32, ptr addrspace(3) @tile, align 16
  %b = load i32, ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @tile, i32 4), align 4
  %c = load i32, ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @tile, i32 8), align 8
  %ab = add i32 %a, %b
  %abc = add i32 %ab, %c
  store i32 %abc, ptr addrspace(1) %p
  ret void
}
