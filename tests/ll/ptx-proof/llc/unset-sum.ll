; run: miscompile
; A partly set register may be added to, and stored where a barrier comes before the next load.
; miscompile: not proved: %r5, %r1 => %r5, %r2

target triple = "nvptx64-nvidia-cuda"

@s = internal addrspace(3) global i32 undef

declare void @llvm.nvvm.barrier0()

define ptx_kernel void @k(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %a, i32 %b) {
entry:
  %c = icmp eq i32 %a, 0
  br i1 %c, label %set, label %join
set:
  %w = load volatile i8, ptr addrspace(1) %q
  %v = zext i8 %w to i32
  br label %join
join:
  %i = phi i32 [undef, %entry], [%v, %set]
  %x = add i32 %i, %b
  store i32 %x, ptr addrspace(3) @s
  call void @llvm.nvvm.barrier0()
  %l = load i32, ptr addrspace(3) @s
  %y = and i32 %l, 255
  store i32 %y, ptr addrspace(1) %p
  ret void
}
