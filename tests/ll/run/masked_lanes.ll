; run: run
; A lane that is off touches no memory, though it lies past the end of the buffer.
; launch: {"kernel": "k", "grid": [1, 1, 1], "block": [1, 1, 1], "args": [
; launch:  {"name": "in", "buffer": "i32", "data": [10, 20, 30]}, {"name": "out", "buffer": "i32", "len": 10},
; launch:  {"name": "mask", "scalar": "i32", "value": 5}], "expect": {"out": [10, 2, 30, 4, 10, 20, 30, 0, 10, 2]}}
define ptx_kernel void @k(ptr %in, ptr %out, i32 %mask) {
  %bits = trunc i32 %mask to i4
  %on = bitcast i4 %bits to <4 x i1>
  %loaded = call <4 x i32> @llvm.masked.load.v4i32.p0(ptr %in, i32 4, <4 x i1> %on, <4 x i32> <i32 1, i32 2, i32 3, i32 4>)
  store <4 x i32> %loaded, ptr %out
  %spread = call <4 x i32> @llvm.masked.expandload.v4i32(ptr align 4 %in, <4 x i1> %on, <4 x i32> poison)
  %packed = getelementptr i32, ptr %out, i64 4
  call void @llvm.masked.compressstore.v4i32(<4 x i32> %spread, ptr align 4 %packed, <4 x i1> %on)
  %sources = getelementptr i32, ptr %in, <4 x i64> <i64 2, i64 9, i64 0, i64 9>
  %gathered = call <4 x i32> @llvm.masked.gather.v4i32.v4p0(<4 x ptr> align 4 %sources, <4 x i1> %on, <4 x i32> poison)
  %targets = getelementptr i32, ptr %out, <4 x i64> <i64 6, i64 7, i64 8, i64 99>
  call void @llvm.masked.scatter.v4i32.v4p0(<4 x i32> %gathered, <4 x ptr> align 4 %targets, <4 x i1> %on)
  %last = getelementptr i32, ptr %out, i64 8
  call void @llvm.masked.store.v4i32.p0(<4 x i32> %loaded, ptr align 4 %last, <4 x i1> <i1 false, i1 true, i1 false, i1 false>)
  ret void
}
