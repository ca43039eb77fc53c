; run: check
; verdict: proved | unknown
; A store of three bits may put anything in the other five.

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr addrspace(1) %a, ptr addrspace(1) %b, i32 %x, i64 %y) {
e:
  %v = load <3 x i1>, ptr addrspace(1) %b, align 1
  store <3 x i1> %v, ptr addrspace(1) %a, align 1
  %w = load <3 x i1>, ptr addrspace(1) %a, align 1
  store <3 x i1> %w, ptr addrspace(1) %b, align 1
  ret void
}
