; run: check
; verdict: refuted | unknown
; A store of a struct makes its padding `undef`.

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr addrspace(1) %a, ptr addrspace(1) %b, i32 %x, i32 %y) {
e:
  store i32 poison, ptr addrspace(1) %a, align 4
  store { i8, i32 } { i8 7, i32 9 }, ptr addrspace(1) %a, align 4
  %w = load i32, ptr addrspace(1) %a, align 4
  %m = and i32 %w, 255
  store i32 %m, ptr addrspace(1) %b, align 4
  ret void
}
