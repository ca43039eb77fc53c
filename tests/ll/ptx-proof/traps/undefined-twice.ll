; run: against-ptx
; One frozen `undef` cannot be two registers that were never set.
; check: set on some paths only

define ptx_kernel void @k(ptr addrspace(1) %a, i64 %b) {
entry:
  %is = icmp ne i64 %b, 0
  br i1 %is, label %read, label %done
read:
  %x = load i32, ptr addrspace(1) %a
  br label %done
done:
  %any = phi i32 [ %x, %read ], [ undef, %entry ]
  %some = freeze i32 %any
  %triple = mul i32 %some, 3
  store volatile i32 %some, ptr addrspace(1) %a
  store volatile i32 %triple, ptr addrspace(1) %a
  ret void
}
