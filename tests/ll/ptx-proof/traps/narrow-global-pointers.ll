; run: against-ptx
; An address in global memory needs 64 bits.
; check: not for nvptx64
target triple = "nvptx64-nvidia-cuda"
target datalayout="e-i64:64-p1:32:32"
@g=addrspace(1) global i32 0
define  void @f(ptr  %p, ptr %q, i32 %a, i32 %b)  {
e:
store i32 %a, ptr addrspace(1) @g
ret void
}
