; run: opt --passes=dse
; A copy may read what it overwrites, and an unknown length may be too short.
; rewrites: none

define void @source_may_be_the_same(ptr %p, ptr %q) {
  store i32 1, ptr %p
  call void @llvm.memmove.p0.p0.i64(ptr %p, ptr %q, i64 16, i1 false)
  ret void
}

define void @unknown_length(ptr %p, i64 %n) {
  store i32 1, ptr %p
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 %n, i1 false)
  ret void
}

define void @other_length(ptr %p, i64 %n, i64 %m) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 %n, i1 false)
  call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 %m, i1 false)
  ret void
}

declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
