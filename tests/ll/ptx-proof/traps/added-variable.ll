; run: against-ptx
; The linker would prefer this to another module's weak one.
; check: only the PTX defines @limit
define ptx_kernel void @k() {
  ret void
}
