define internal i1 @f(ptr dereferenceable(4) %p) {
ret i1 false
}
define i1 @k(ptr %p) null_pointer_is_valid {
%v = load i32, ptr %p
%r = call i1 @f(ptr %p)
ret i1 %r
}
