; run: miscompile
; A read is widened, and a pragma names the bytes that count.
; miscompile: not proved: 0xfff => 0xffff
; miscompile: not proved: 0xfff => 0xff

define ptx_kernel void @k(ptr addrspace(1) %a, ptr addrspace(1) %b) {
  %v = load <3 x i32>, ptr addrspace(1) %a, align 16
  %x = extractelement <3 x i32> %v, i32 2
  store i32 %x, ptr addrspace(1) %b
  ret void
}
