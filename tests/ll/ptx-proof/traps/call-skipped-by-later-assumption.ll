; run: check
; verdict: refuted | unknown
; The event may never return, so what is assumed after it is no reason to leave it out.

declare void @llvm.assume(i1 noundef) #0

declare void @llvm.nvvm.exit() #1

define void @g(i32 %x) {
  %c = icmp eq i32 %x, 305419896
  br i1 %c, label %e, label %r

e:                                                ; preds = %0
  call void @llvm.nvvm.exit()
  unreachable

r:                                                ; preds = %0
  ret void
}

define ptx_kernel void @k(ptr addrspace(1) %a, ptr addrspace(1) %b, i32 %x, i32 %y) {
entry:
  %c = icmp ne i32 %x, 305419896
  %v = select i1 %c, i32 1, i32 9
  call void @g(i32 %x)
  call void @llvm.assume(i1 %c)
  store i32 %x, ptr addrspace(1) %a, align 4
  ret void
}

attributes #0 = { nocallback nofree nosync nounwind willreturn memory(inaccessiblemem: write) }
attributes #1 = { convergent noreturn nounwind memory(inaccessiblemem: readwrite) }
