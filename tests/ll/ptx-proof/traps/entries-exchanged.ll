; run: against-ptx
; The cycle is entered at the other block.
; check: it is not proved that the IR does anything here

define ptx_kernel void @k(ptr addrspace(1) %a, i64 %b) {
entry:
  %is = icmp eq i64 %b, 0
  br i1 %is, label %two, label %one
one:
  store volatile i32 1, ptr addrspace(1) %a
  br label %two
two:
  %x = load volatile i32, ptr addrspace(1) %a
  %again = icmp eq i32 %x, 0
  br i1 %again, label %one, label %done
done:
  ret void
}
