define internal ptr @f(ptr byval(i32) returned %p) {
  ret ptr %p
}
define i1 @k(ptr %p) {
  %r = call ptr @f(ptr byval(i32) %p)
  %c = icmp eq ptr %r, %p
  ret i1 %c
}
