; run: miscompile
; An index that cannot wrap becomes a pointer that moves.
; miscompile: not proved: %rd5, %rd5, 4; => %rd5, %rd5, 8;
; miscompile: not proved: mul.wide.s32 %rd1 => mul.wide.u32 %rd1
; miscompile: not proved: mov.b32 %r5, 0; => mov.b32 %r5, 1;

define ptx_kernel void @column(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %width, i32 %n) {
entry:
  %x = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %row = mul nsw i32 %i, %width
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
