; run: run
; launch: {"kernel": "k", "grid": 1, "block": 2, "args": [{"name": "out", "buffer": "i32", "len": 4}]}
; fault: a write of 4 bytes at offset 404 is outside `out`, which has 16 bytes
; `inbounds` makes the address poison, but the message still names the buffer.
define ptx_kernel void @k(ptr %out) {
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %at = getelementptr inbounds [100 x i32], ptr %out, i32 %thread, i32 1
  store i32 1, ptr %at
  ret void
}
