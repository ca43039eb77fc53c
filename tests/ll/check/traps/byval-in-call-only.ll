; run: check
; The callee gets a copy of four bytes.
; verdict: refuted | unknown
target triple = "nvptx64-nvidia-cuda"
define internal i32 @g(ptr  %p) noinline {

%v=load i32,ptr %p
ret i32 %v
}
 define ptx_kernel void @k(ptr %o){
%p=alloca [16 x i32],align 4
store i32 7,ptr %p
%r=call i32 @g(ptr byval(i32) align 4 %p)
store i32 %r,ptr %o
ret void
}

