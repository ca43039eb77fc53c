; run: against-ptx
; With no `nsw` the index may wrap, and the pointer does not.
; check: refuted

define ptx_kernel void @column(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %width, i32 %n) {
entry:
  %x = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %row = mul i32 %i, %width
  %at = add nsw i32 %row, %x
  %from = getelementptr inbounds i32, ptr addrspace(1) %in, i32 %at
  %v = load i32, ptr addrspace(1) %from
  %to = getelementptr inbounds i32, ptr addrspace(1) %out, i32 %i
  store i32 %v, ptr addrspace(1) %to
  %next = add nuw nsw i32 %i, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret void
}
