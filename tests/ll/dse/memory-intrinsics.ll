; run: opt --passes=dse
; memset and memcpy both kill and are killed, also when the length is only known to be the same.
; rewrites: overwritten overwritten overwritten
; check: @fixed
; check-not: store
; check-not: @llvm.memset
; check: call void @llvm.memcpy
; check: @same_length
; check-not: i8 0
; check: i8 1

define void @fixed(ptr noalias %p, ptr %q) {
  store i32 1, ptr %p
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 8, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %q, i64 16, i1 false)
  ret void
}

define void @same_length(ptr %p, i64 %n) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 %n, i1 false)
  call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 %n, i1 false)
  ret void
}

declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
