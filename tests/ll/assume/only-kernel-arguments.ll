; run: opt --passes=dse,bdce,simplify --assume arg-align=16
; A device function may be passed any element, and a `byval` copy is laid out by the calling convention.
; rewrites: none
; check: @device(ptr %p, i32 %x)
; check: @kernel(ptr byval(i64) align 8 %copy, ptr align 64 %more, ptr align 16 %plain, i32 %n)

define void @device(ptr %p, i32 %x) {
  %second = getelementptr i32, ptr %p, i64 1
  store i32 %x, ptr %p
  store i32 %x, ptr %second
  ret void
}

define ptx_kernel void @kernel(ptr byval(i64) align 8 %copy, ptr align 64 %more, ptr %plain, i32 %n) {
  ret void
}
