; What `isspacep` says of a pointer whose space is plain.

declare i1 @llvm.nvvm.isspacep.local(ptr)

; case: argument is proved by replace: %is becomes false
define ptx_kernel void @argument(ptr %p, i64 %i) {
  %at = getelementptr inbounds i8, ptr %p, i64 %i
  %is = call i1 @llvm.nvvm.isspacep.local(ptr %at)
  store i1 %is, ptr %p ; as s
  ret void
}
define ptx_kernel void @argument.tgt(ptr %p, i64 %i) {
  %at = getelementptr inbounds i8, ptr %p, i64 %i
  store i1 false, ptr %p ; as s
  ret void
}

; case: astray is unproved by replace: %is becomes false
define ptx_kernel void @astray(ptr %p, i64 %i) {
  %at = getelementptr i8, ptr %p, i64 %i
  %is = call i1 @llvm.nvvm.isspacep.local(ptr %at)
  store i1 %is, ptr %p ; as s
  ret void
}
define ptx_kernel void @astray.tgt(ptr %p, i64 %i) {
  %at = getelementptr i8, ptr %p, i64 %i
  store i1 false, ptr %p ; as s
  ret void
}

; case: device_function is unproved by replace: %is becomes false
define void @device_function(ptr %p, i64 %i) {
  %at = getelementptr inbounds i8, ptr %p, i64 %i
  %is = call i1 @llvm.nvvm.isspacep.local(ptr %at)
  store i1 %is, ptr %p ; as s
  ret void
}
define void @device_function.tgt(ptr %p, i64 %i) {
  %at = getelementptr inbounds i8, ptr %p, i64 %i
  store i1 false, ptr %p ; as s
  ret void
}

; case: copy is unproved by replace: %is becomes false
define ptx_kernel void @copy(ptr byval(i64) %p, i64 %i) {
  %at = getelementptr inbounds i8, ptr %p, i64 %i
  %is = call i1 @llvm.nvvm.isspacep.local(ptr %at)
  store i1 %is, ptr %p ; as s
  ret void
}
define ptx_kernel void @copy.tgt(ptr byval(i64) %p, i64 %i) {
  %at = getelementptr inbounds i8, ptr %p, i64 %i
  store i1 false, ptr %p ; as s
  ret void
}
