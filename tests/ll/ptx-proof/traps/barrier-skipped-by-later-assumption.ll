; run: check
; verdict: refuted | unknown
; The event may never return, so what is assumed after it is no reason to leave it out.

declare void @llvm.assume(i1 noundef) #0

declare void @g()

declare void @llvm.lifetime.start.p0(ptr captures(none)) #1

declare void @llvm.lifetime.end.p0(ptr captures(none)) #1

declare void @llvm.memcpy.p1.p1.i64(ptr addrspace(1) noalias writeonly captures(none), ptr addrspace(1) noalias readonly captures(none), i64, i1 immarg) #2

declare void @llvm.memmove.p1.p1.i64(ptr addrspace(1) writeonly captures(none), ptr addrspace(1) readonly captures(none), i64, i1 immarg) #2

define ptx_kernel void @k(ptr addrspace(1) %a, ptr addrspace(1) %b, i32 %x, i32 %y) {
entry:
  %c = icmp ne i32 %x, 305419896
  %v = select i1 %c, i32 1, i32 9
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  call void @llvm.assume(i1 %c)
  store i32 %x, ptr addrspace(1) %a, align 4
  ret void
}

declare void @llvm.nvvm.barrier.cta.sync.aligned.all(i32) #3

attributes #0 = { nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: write) }
attributes #1 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }
attributes #3 = { convergent nocallback nounwind }
