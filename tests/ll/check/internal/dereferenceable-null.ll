; run: check
; verdict: refuted | unknown
; The caller may read through null, and the callee may not.

define internal i1 @f(ptr %p) {
%c = icmp eq ptr %p, null
ret i1 %c
}
define i1 @k(ptr %p) null_pointer_is_valid {
%v = load i32, ptr %p
%r = call i1 @f(ptr %p)
ret i1 %r
}
