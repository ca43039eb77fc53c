; run: check
; A `malloc` of another address space must not make every access undefined.
; verdict: refuted | unknown | bounded
target triple = "nvptx64-nvidia-cuda"
declare ptr addrspace(3) @malloc(i64)

define i32 @src(i32 %x) {
  %a = call ptr addrspace(3) @malloc(i64 4)
  store i32 %x, ptr addrspace(3) %a
  %v = load i32, ptr addrspace(3) %a
  ret i32 %v
}

define i32 @tgt(i32 %x) {
  %a = call ptr addrspace(3) @malloc(i64 4)
  store i32 %x, ptr addrspace(3) %a
  %v = load i32, ptr addrspace(3) %a
  ret i32 7
}
