; run: opt --passes= --emit=ptx
; The name asks for two coordinates.
; error: no PTX is known for the intrinsic `llvm.nvvm.suld.2d.i32.trap`
define i32 @f(i64 %surface) {
  %value = call i32 @llvm.nvvm.suld.2d.i32.trap(i64 %surface, i32 0)
  ret i32 %value
}
