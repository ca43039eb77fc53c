; passes: memcpyopt
; rewrites: copy-of-copy copy-of-fill
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

; check: %to, ptr align 1 %from
; check: @llvm.memset.p0.i64(ptr %cleared
define void @chains(ptr noalias %to, ptr noalias %from, ptr noalias %cleared) {
  %a = alloca [8 x i8]
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %from, i64 8, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %a, i64 8, i1 false)
  call void @llvm.memset.p0.i64(ptr %a, i8 0, i64 8, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %cleared, ptr %a, i64 8, i1 false)
  ret void
}

; check: @changed_between
; check: ptr %to, ptr %a
define void @changed_between(ptr noalias %to, ptr noalias %from) {
  %a = alloca [8 x i8]
  call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %from, i64 8, i1 false)
  store i8 0, ptr %from
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %a, i64 8, i1 false)
  ret void
}
