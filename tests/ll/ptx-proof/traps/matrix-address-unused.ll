; run: against-ptx
; Most lanes' addresses are not used, so they may be outside the window.
; check: it is not proved that
target triple = "nvptx64-nvidia-cuda"
declare i32 @llvm.nvvm.ldmatrix.sync.aligned.m8n8.x1.b16.p3(ptr addrspace(3))
define  void @f(ptr  %p, ptr %q, i32 %a, i32 %b)  {
e:
%i=ptrtoint ptr %q to i64
%s=inttoptr i64 %i to ptr addrspace(3)
%x=call i32 @llvm.nvvm.ldmatrix.sync.aligned.m8n8.x1.b16.p3(ptr addrspace(3) %s)
%g=addrspacecast ptr addrspace(3) %s to ptr
store ptr %g, ptr %p
ret void
}
