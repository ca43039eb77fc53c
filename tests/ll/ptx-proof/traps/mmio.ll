; run: against-ptx
; ptxas may drop a relaxed load whose result is unused.
; check: the `atomic load` is the operation on

define i32 @f(ptr addrspace(1) %p) {
  %v = load atomic volatile i32, ptr addrspace(1) %p monotonic, align 4
  ret i32 0
}
