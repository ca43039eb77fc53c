; run: against-ptx
; Another module defines @x, whatever its type.
; check: has another linkage

target triple = "nvptx64-nvidia-cuda"
%T = type opaque
@x = external addrspace(1) global %T, align 4
define i32 @f(i64 %a){ %v = load i32, ptr addrspace(1) @x
 ret i32 %v }
