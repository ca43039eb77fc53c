; expect: proved
; llc 22's output for PTX 8.3, which puts nothing after a call that does not return
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

@tile = internal addrspace(3) global [32 x i32] undef, align 32
@failed = addrspace(1) global i32 0, align 4
define internal fastcc void @throw_bounds() noinline noreturn {
  store volatile i32 1, ptr addrspace(1) @failed, align 4
  fence seq_cst
  call void asm sideeffect "exit;", ""()
  unreachable
}
define ptx_kernel void @k(ptr addrspace(1) %out, i64 signext %len) {
top:
  %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %i = zext nneg i32 %t to i64
  %ok = icmp ult i64 %i, %len
  br i1 %ok, label %pass, label %fail
fail:
  call fastcc void @throw_bounds()
  unreachable
pass:
  %s = getelementptr inbounds i32, ptr addrspace(3) @tile, i64 %i
  store i32 %t, ptr addrspace(3) %s, align 4
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %j = xor i64 %i, 1
  %u = getelementptr inbounds i32, ptr addrspace(3) @tile, i64 %j
  %r = load i32, ptr addrspace(3) %u, align 4
  %q = getelementptr inbounds i32, ptr addrspace(1) %out, i64 %i
  store i32 %r, ptr addrspace(1) %q, align 4
  ret void
}
