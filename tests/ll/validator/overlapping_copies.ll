; run: scripted
; The two sides of a memcpy are the same bytes or have none in common. A memmove promises nothing.
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

define void @may_overlap(ptr %to, ptr %from) {
  call void @llvm.memmove.p0.p0.i64(ptr %to, ptr %from, i64 8, i1 false) ; refuted: call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 8, i1 false)
  ret void
}

define void @apart(ptr %to, ptr noalias %from) {
  call void @llvm.memmove.p0.p0.i64(ptr %to, ptr %from, i64 8, i1 false) ; proved: call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 8, i1 false)
  ret void
}

define i32 @memmove_excuses_nothing(ptr %from) {
  %to = getelementptr i8, ptr %from, i64 1
  call void @llvm.memmove.p0.p0.i64(ptr %to, ptr %from, i64 8, i1 false)
  ret i32 1 ; refuted: ret i32 2
}
