; run: check
; verdict: refuted | unknown
; The function still says that it returns its argument.

define internal i32 @f(i32 returned %x) {
store i32 0, ptr @g
ret i32 %x
}
define i32 @k() {
%r = call i32 @f(i32 poison)
ret i32 %r }
@g = global i32 0
