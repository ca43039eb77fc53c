; run: against-ptx
; The host finds a `static __device__` variable by its name.
; check: @t is not a variable of the PTX
@t = internal addrspace(1) externally_initialized global i32 1
define ptx_kernel void @k() {
  ret void
}
