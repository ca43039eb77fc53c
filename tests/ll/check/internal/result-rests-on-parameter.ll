; run: check
; verdict: refuted | unknown
; The result is in range only for an argument that is, and the source passes any.

define internal i32 @f(i32 %x) {
  ret i32 %x
}
define ptx_kernel void @k(i32 noundef %x, ptr %p) {
  %r = call i32 @f(i32 %x)
  %c = icmp ult i32 %r, 10
  %z = zext i1 %c to i32
  store i32 %z, ptr %p
  ret void
}
