define internal dereferenceable(4) ptr @g() {
%a = alloca i32
ret ptr %a
}
define ptx_kernel void @k(ptr %out) {
%p = call ptr @g()
store i32 1, ptr %out
ret void
}
