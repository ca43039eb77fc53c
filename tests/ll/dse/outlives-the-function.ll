; run: opt --passes=dse
; The caller, the host and other threads read what this function does not.
; rewrites: none

@result = internal addrspace(1) global i32 0
@visible = addrspace(3) global i32 undef

define ptx_kernel void @f(ptr noalias %out) {
  store i32 1, ptr %out
  store i32 2, ptr addrspace(1) @result
  store i32 3, ptr addrspace(3) @visible
  ret void
}
