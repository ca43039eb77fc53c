target triple = "nvptx64-nvidia-cuda"
define internal i32 @g(ptr dereferenceable(64) %p) noinline {
%q=getelementptr i8,ptr %p,i64 60
%w=load i8,ptr %q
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

