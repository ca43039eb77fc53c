; run: opt --internalize --passes=globaldce
; In a whole program, only what the host can name has to stay.
; check: @visible = addrspace(1) global
; check: @tile = internal addrspace(3) global
; check-not: @unused
; check: define internal void @called
; check: define void @listed
; check: define ptx_kernel void @k
; prints: whole-program

@visible = addrspace(1) global i32 0
@tile = linkonce_odr addrspace(3) global i32 undef
@llvm.used = appending global [1 x ptr] [ptr @listed], section "llvm.metadata"

define void @unused() {
  ret void
}

define hidden void @called() {
  store i32 1, ptr addrspace(3) @tile
  ret void
}

define void @listed() {
  ret void
}

define ptx_kernel void @k() {
  call void @called()
  ret void
}
