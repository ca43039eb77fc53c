; run: against-ptx
; A generic address may be of the stack, which no barrier changes.
; check: a register that is set on some paths only

target triple = "nvptx64-nvidia-cuda"

declare void @llvm.nvvm.barrier0()

define ptx_kernel void @k(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %a, i32 %b) {
entry:
  %s = alloca i16
  %c = icmp eq i32 %a, 0
  br i1 %c, label %set, label %join
set:
  %v = load volatile i16, ptr addrspace(1) %q
  br label %join
join:
  %i = phi i16 [undef, %entry], [%v, %set]
  store i16 %i, ptr %s
  call void @llvm.nvvm.barrier0()
  %l = load i16, ptr %s
  %x = zext i16 %l to i32
  store volatile i32 %x, ptr addrspace(1) %q
  ret void
}
