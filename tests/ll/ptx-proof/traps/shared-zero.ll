; run: against-ptx
; Shared memory does not start as zeros.
; check: @s has an initializer, which PTX does not have in its state space

@s = internal addrspace(3) global i32 0

define i32 @f() {
  %v = load i32, ptr addrspace(3) @s
  ret i32 %v
}
