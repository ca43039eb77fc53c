target triple = "nvptx64-nvidia-cuda"
@fp = addrspace(1) global ptr @g
define i32 @g(i32 %a, {i32,i32} alignstack(16) %x){
%r = extractvalue {i32,i32} %x, 1
ret i32 %r
}
define ptx_kernel void @k(ptr %p){
%g = load volatile ptr, ptr addrspace(1) @fp
%r = call i32 %g(i32 1, {i32,i32} {i32 2, i32 3})
store i32 %r, ptr %p
ret void
}
!0 = !{i32 131088}
