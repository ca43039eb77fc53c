; run: against-ptx
; The address of a parameter in its own space is less aligned than the parameter.
; check: unknown

target triple = "nvptx64-nvidia-cuda"
define ptx_kernel void @k(ptr addrspace(1) %out, i64 %i, ptr byval([16 x i32]) align 64 %s) {
  %offset = and i64 %i, 60
  %at = getelementptr inbounds i8, ptr %s, i64 %offset
  %v = load i32, ptr %at, align 4
  store i32 %v, ptr addrspace(1) %out, align 4
  ret void
}
