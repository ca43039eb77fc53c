; run: opt -O3
; check: store ptr %in
; check: call i32 @touch
; The linker may pick a less optimized copy of a linkonce_odr function, which reads its argument.
define linkonce_odr i32 @touch(ptr %pp) noinline {
  ret i32 7
}
define ptx_kernel void @k(ptr %in, ptr %out) {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %a = getelementptr ptr, ptr %out, i32 %t
  store ptr %in, ptr %a
  %r = call i32 @touch(ptr %a)
  %w = zext i32 %r to i64
  store i64 %w, ptr %a
  ret void
}
