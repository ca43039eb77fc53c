; run: run
; launch: {"kernel": "k", "grid": 1, "block": 64, "args": [{"name": "out", "buffer": "i32", "len": 1}]}
; A warp's barrier does not order two warps.
; fault: of @tile races with another thread's
; fault: the other is thread
; warning: races
@tile = internal addrspace(3) global [64 x i32] undef
define ptx_kernel void @k(ptr %out) {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %mine = getelementptr i32, ptr addrspace(3) @tile, i32 %tid
  store i32 %tid, ptr addrspace(3) %mine
  call void @llvm.nvvm.bar.warp.sync(i32 -1)
  %other = xor i32 %tid, 32
  %theirs = getelementptr i32, ptr addrspace(3) @tile, i32 %other
  %seen = load i32, ptr addrspace(3) %theirs
  %old = atomicrmw add ptr %out, i32 %seen monotonic
  ret void
}
