; run: against-ptx
; The PTX has the assembly only in a comment.
; check: the PTX does not have the `module asm`
module asm ".visible .global .u32 magic = 1;"
define ptx_kernel void @k() {
  ret void
}
