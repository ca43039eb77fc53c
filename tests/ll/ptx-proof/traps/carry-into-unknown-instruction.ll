; run: against-ptx
; The carry differs, and is no operand.
; check: carry flag

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr addrspace(1) %o, i64 %a, i32 %x) {
  %v = call i32 asm sideeffect "{.reg .u32 t; add.cc.u32 t,$1,-1; addc.sat.s32 $0,$1,$1;}", "=r,r"(i32 %x)
  store i32 %v, ptr addrspace(1) %o, align 4
  ret void
}
