; run: opt --passes=dse
; Each variable is read only to be copied into the next, and the last is not read.
; rewrites: never-read never-read never-read
; check-not: load
; check-not: store

define void @f(i32 %x) {
  %a = alloca i32
  %b = alloca i32
  %c = alloca i32
  store i32 %x, ptr %a
  %y = load i32, ptr %a
  store i32 %y, ptr %b
  call void @llvm.memcpy.p0.p0.i64(ptr %c, ptr %b, i64 4, i1 false)
  ret void
}

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
