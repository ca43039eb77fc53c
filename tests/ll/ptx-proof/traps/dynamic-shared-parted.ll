; run: against-ptx
; Both start at one address in the IR, and ptxas parts arrays that are aligned differently.
; check: @a and @b may start at different addresses in the PTX
@a = external addrspace(3) global [0 x i32], align 4
@b = external addrspace(3) global [0 x i32], align 4
define ptx_kernel void @k() {
  ret void
}
