; run: check
; An alloca outside local memory must not make every access undefined.
; verdict: refuted | unknown | bounded
target triple = "nvptx64-nvidia-cuda"

define i32 @src(i32 %x) {
  %a = alloca i32, addrspace(3)
  store i32 %x, ptr addrspace(3) %a
  %v = load i32, ptr addrspace(3) %a
  ret i32 %v
}

define i32 @tgt(i32 %x) {
  %a = alloca i32, addrspace(3)
  store i32 %x, ptr addrspace(3) %a
  %v = load i32, ptr addrspace(3) %a
  ret i32 7
}
