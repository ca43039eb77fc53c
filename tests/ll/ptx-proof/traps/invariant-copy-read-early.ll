; run: check
; verdict: refuted | unknown
; The copy of the parameter is read before it is made.

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr byval(i32) align 4 %s, ptr addrspace(1) %b) {
e:
  %v = load i32, ptr %s, align 4, !invariant.load !0
  store i32 %v, ptr addrspace(1) %b, align 4
  ret void
}

!0 = !{}
