; run: opt -O3 --emit=ptx
; check: prefetch.global.L2
; A struct of pointers that is built on undef and carried round a loop.
target datalayout = "e-p3:32:32-p4:32:32-p5:32:32-i64:64-i128:128-v16:16-v32:32-n16:32:64"
%tile = type {ptr addrspace(1), ptr addrspace(1), ptr addrspace(1), ptr addrspace(1), ptr addrspace(1), ptr addrspace(1), ptr addrspace(1), ptr addrspace(1), ptr addrspace(1), ptr addrspace(1), ptr addrspace(1), ptr addrspace(1), ptr addrspace(1), ptr addrspace(1), ptr addrspace(1), ptr addrspace(1), ptr addrspace(1), ptr addrspace(1), ptr addrspace(1), ptr addrspace(1), ptr addrspace(1), ptr addrspace(1), ptr addrspace(1), ptr addrspace(1), ptr addrspace(1), ptr addrspace(1), ptr addrspace(1), ptr addrspace(1), ptr addrspace(1), ptr addrspace(1), ptr addrspace(1), ptr addrspace(1)}
@smem = external addrspace(3) global [0 x i8], align 16
define ptx_kernel void @k() {
entry:
  br label %loop
loop:
  %tile = phi %tile [%next, %loop], [zeroinitializer, %entry]
  %view = phi {ptr addrspace(3), i32} [undef, %loop], [{ptr addrspace(3) @smem, i32 0}, %entry]
  %first = extractvalue %tile %tile, 0
  %next = insertvalue %tile undef, ptr addrspace(1) %first, 0
  call void asm sideeffect "prefetch.global.L2 [$0];", "l"(ptr addrspace(1) %first)
  br label %loop
}
