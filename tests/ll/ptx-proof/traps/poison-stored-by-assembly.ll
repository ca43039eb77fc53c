; run: check
; verdict: refuted | unknown
; What assembly stores is only bits.

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr addrspace(1) %a, ptr addrspace(1) %b, i32 %x, i32 %y) {
e:
  call void asm sideeffect "st.global.b32 [$0], $1;", "l,r,~{memory}"(ptr addrspace(1) %a, i32 poison)
  %w = load i32, ptr addrspace(1) %a, align 4
  %m = and i32 %w, 0
  store i32 %m, ptr addrspace(1) %b, align 4
  ret void
}
