; run: miscompile
; ptxas moves a scalar to the offset that its `.align` asks for, and the host does not.
; miscompile: unknown: .u32 put_param_1 => .align 16 .u32 put_param_1
; miscompile: proved: .u32 put_param_1 => .align 4 .u32 put_param_1

define ptx_kernel void @put(ptr addrspace(1) %out, i32 %x) {
  store i32 %x, ptr addrspace(1) %out
  ret void
}
