; run: check
; verdict: refuted | unknown
; A poison guard is some truth value, and nothing undefined.

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr addrspace(1) %a, ptr addrspace(1) %b, i32 %x, i32 %y) {
e:
  %s = add nsw i32 %x, 1
  %p = icmp sgt i32 %s, 0
  call void asm sideeffect "@$0 st.global.b32 [$1], 0;", "b,l"(i1 %p, ptr addrspace(1) %a)
  %c = icmp eq i32 %x, 2147483647
  %z = zext i1 %c to i32
  store i32 %z, ptr addrspace(1) %b, align 4
  ret void
}
