; run: check
; verdict: refuted | unknown
; LLVM reads a launch bound with a leading zero as octal, and writes `.reqntid 32` for these kernels.
define ptx_kernel void @src(ptr %p) "nvvm.reqntid"="040" {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  store i32 %t, ptr %p
  ret void
}

define ptx_kernel void @tgt(ptr %p) "nvvm.reqntid"="040" {
  store i32 40, ptr %p
  ret void
}

declare i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
