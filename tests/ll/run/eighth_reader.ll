; run: run
; launch: {"kernel": "k", "grid": 1, "block": 8, "args": [{"name": "x", "buffer": "u32", "len": 1}, {"name": "y", "buffer": "u32", "len": 8}]}
; All readers but the last order themselves before the write.
; fault: this write of offset 0 of `x` races with another thread's read
define ptx_kernel void @k(ptr %x, ptr %y) {
e:
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %v = load i32, ptr %x
  %q = getelementptr i32, ptr %y, i32 %t
  store i32 %v, ptr %q
  %in = icmp ult i32 %t, 7
  br i1 %in, label %s, label %d
s:
  call void @llvm.nvvm.bar.warp.sync(i32 127)
  %z = icmp eq i32 %t, 0
  br i1 %z, label %w, label %d
w:
  store i32 9, ptr %x
  br label %d
d:
  ret void
}
