; run: miscompile
; A global address is made generic again, where the IR has no such pointer.
; miscompile: not proved: %rd2, 64 => %rd2, 60

define ptx_kernel void @k(ptr %a, i64 %b) {
  %row = getelementptr i8, ptr %a, i64 %b
  %at = getelementptr i8, ptr %row, i64 64
  store i8 1, ptr %at
  ret void
}
