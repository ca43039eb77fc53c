; run: against-ptx
; ptxas keeps 32 bits of the size.
; check: 4 GiB or more
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @f(ptr  %p, ptr %q, i32 %a, i32 %b)  {
e:
%x=alloca i8, i64 4294967300
store ptr %x, ptr %p
ret void
}
