; run: against-ptx
; Asm freezes its input, so the two values must differ by 256.
; check: a register that is set on some paths only

target triple = "nvptx64-nvidia-cuda"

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
  %f = call i32 asm "mov.b32 $0, $1;", "=r,r"(i32 %i)
  %x = add i32 %f, 256
  store i32 %f, ptr addrspace(1) %p
  store i32 %x, ptr addrspace(1) %q
  ret void
}
