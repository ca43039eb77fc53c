; run: opt --passes= --emit=ptx --arch=sm_120a
; A newer GPU need not have what an older family has.
; error: `llvm.nvvm.tcgen05.wait.ld` needs sm_100f or sm_101f
define void @f() {
  call void @llvm.nvvm.tcgen05.wait.ld()
  ret void
}
