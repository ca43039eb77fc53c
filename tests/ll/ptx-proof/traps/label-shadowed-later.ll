; run: against-ptx
; From a nested scope, ptxas takes the outer label, which it has seen already.
; check: names two things in outer scopes

define ptx_kernel void @k(ptr addrspace(1) %o, i32 %a, i32 %b, i64 %c) {
  store i32 %a, ptr addrspace(1) %o
  ret void
}
