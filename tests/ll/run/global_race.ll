; run: run
; launch: {"kernel": "k", "grid": 2, "block": 1, "args": [{"name": "out", "buffer": "i32", "len": 1}]}
; Nothing orders two blocks, even if one happens to end before the other starts.
; fault: this write of offset 0 of `out` races with another thread's write
define ptx_kernel void @k(ptr %out) {
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %value = add i32 %block, 1
  store i32 %value, ptr %out
  ret void
}
