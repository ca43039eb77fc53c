; run: opt --passes= --emit=ptx --arch=sm_75
; A feature that the target lacks is named, with both architectures.
; error: `llvm.nvvm.cp.async.wait.all` needs sm_80 or newer, and the target is sm_75
define void @f() {
  call void @llvm.nvvm.cp.async.wait.all()
  ret void
}
