; run: check
; A pointer that comes back from an alloca is based on its parameter.
; verdict: refuted | unknown | bounded
target triple = "nvptx64-nvidia-cuda"

define void @src(ptr captures(none) %p) {
  %a = alloca ptr
  store ptr %p, ptr %a
  %q = load ptr, ptr %a
  store i32 1, ptr %q
  ret void
}

define void @tgt(ptr captures(none) %p) memory(readwrite, argmem: none) {
  %a = alloca ptr
  store ptr %p, ptr %a
  %q = load ptr, ptr %a
  store i32 1, ptr %q
  ret void
}
