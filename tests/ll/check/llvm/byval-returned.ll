; run: check
; verdict: refuted | unknown
; The result is the address of a copy, and not the argument.

define internal ptr @f(ptr byval(i32)  %p) {
  ret ptr %p
}
define i1 @k(ptr %p) {
  %r = call ptr @f(ptr byval(i32) %p)
  %c = icmp eq ptr %r, %p
  ret i1 %c
}
