; run: miscompile
; One register carries two lanes round a loop.
; miscompile: not proved: add.rn.f32x2 => sub.rn.f32x2

define ptx_kernel void @k(ptr addrspace(1) %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi <2 x float> [ zeroinitializer, %entry ], [ %more, %loop ]
  %at = getelementptr <2 x float>, ptr addrspace(1) %p, i32 %i
  %x = load <2 x float>, ptr addrspace(1) %at
  %more = fadd contract <2 x float> %sum, %x
  %next = add nuw nsw i32 %i, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  store <2 x float> %more, ptr addrspace(1) %p
  ret void
}
