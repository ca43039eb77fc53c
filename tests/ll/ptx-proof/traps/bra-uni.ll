; run: against-ptx
; `.uni` promises that the threads do not part.
; check: it is not proved that the IR does anything here

define ptx_kernel void @f(ptr addrspace(1) %q) {
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %c = icmp eq i32 %t, 3
  br i1 %c, label %a, label %b
  a: store i32 %t, ptr addrspace(1) %q
  br label %b
  b: ret void }
