; run: against-ptx
; The first value is not what an iteration before would have computed.
; check: refuted

define ptx_kernel void @k(ptr addrspace(1) %a, i64 %b) {
entry:
  %x = trunc i64 %b to i32
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %late = phi i32 [ 5, %entry ], [ %mixed, %loop ]
  store volatile i32 %late, ptr addrspace(1) %a
  %next = add i32 %i, 32
  %mixed = xor i32 %next, %x
  %again = icmp ne i32 %next, 1024
  br i1 %again, label %loop, label %done
done:
  ret void
}
