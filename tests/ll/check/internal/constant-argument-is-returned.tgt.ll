define internal i32 @f(i32 returned %x) {
store i32 0, ptr @g
ret i32 3
}
define i32 @k() {
%r = call i32 @f(i32 7)
ret i32 %r }
@g = global i32 0
