; run: opt --passes=dse
; The stack dies at return, whether or not it has escaped, and an object dies at the end of its lifetime.
; rewrites: never-read never-read never-read never-read
; check-not: store

declare void @keep(ptr)
declare void @unknown()

define void @private(i64 %i) {
  %array = alloca [8 x i32]
  %p = getelementptr i32, ptr %array, i64 %i
  store i32 1, ptr %p
  call void @unknown()
  ret void
}

define void @escaped() {
  %slot = alloca i32
  call void @keep(ptr %slot)
  store i32 1, ptr %slot
  ret void
}

define void @copy(ptr byval(i32) %p) {
  store i32 1, ptr %p
  ret void
}

define void @scoped() {
  %slot = alloca i32
  call void @llvm.lifetime.start.p0(ptr %slot)
  call void @keep(ptr %slot)
  store i32 1, ptr %slot
  call void @llvm.lifetime.end.p0(ptr %slot)
  call void @unknown()
  ret void
}

declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
