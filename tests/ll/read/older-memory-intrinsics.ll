; run: opt --passes=
; Alignments move to attributes, markers take the `alloca` itself, and names lose their pointees.
; A marker on anything but an `alloca` is dropped.
; check: call void @llvm.lifetime.start.p0(ptr %buffer)
; check-not: lifetime
; check: call void @llvm.memcpy.p0.p0.i64(ptr align 4 %bytes, ptr nonnull align 4 %p, i64 16, i1 false)
; check: call void @llvm.memset.p0.i32(ptr %p, i8 0, i32 3, i1 true)
; check: call void @llvm.memset.p0.i32(ptr %buffer, i8 1, i32 2, i1 false)
; check: call void @llvm.lifetime.end.p0(ptr %buffer)
declare void @llvm.lifetime.start(i64, i8* nocapture)
declare void @llvm.lifetime.end.p0i8(i64, i8* nocapture)
declare void @llvm.memcpy.p0i8.p0i8.i64(i8*, i8*, i64, i32, i1)
declare void @llvm.memset.p0i8.i32(i8*, i8, i32, i32, i1)
declare void @llvm.memset.p0a4i32.i32([4 x i32]*, i8, i32, i1)

define void @f(i8* %p) {
  %buffer = alloca [4 x i32]
  %bytes = bitcast [4 x i32]* %buffer to i8*
  call void @llvm.lifetime.start(i64 16, i8* %bytes)
  call void @llvm.lifetime.start(i64 16, i8* %p)
  call void @llvm.memcpy.p0i8.p0i8.i64(i8* %bytes, i8* nonnull %p, i64 16, i32 4, i1 false)
  call void @llvm.memset.p0i8.i32(i8* %p, i8 0, i32 3, i32 0, i1 true)
  call void @llvm.memset.p0a4i32.i32([4 x i32]* %buffer, i8 1, i32 2, i1 false)
  call void @llvm.lifetime.end.p0i8(i64 16, i8* %bytes)
  ret void
}
