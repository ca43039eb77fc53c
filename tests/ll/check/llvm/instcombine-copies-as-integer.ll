; expect: refuted
; LLVM 22's `instcombine` copies 8 bytes as one integer, so poison in one byte reaches the others.

define void @src(ptr %to, ptr %from) {
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 8, i1 false)
  ret void
}

define void @tgt(ptr %to, ptr %from) {
  %bytes = load i64, ptr %from, align 1
  store i64 %bytes, ptr %to, align 1
  ret void
}
