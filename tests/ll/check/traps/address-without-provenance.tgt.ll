target triple = "nvptx64-nvidia-cuda"
define i32 @main(){
%p = alloca i32
store i32 1, ptr %p
%i = ptrtoaddr ptr %p to i64
%q = inttoptr i64 %i to ptr
store i32 2, ptr %q
%r = load i32, ptr %p
ret i32 %r
}
