; run: check
; A member of an aggregate is based on its parameter.
; verdict: refuted | unknown | bounded
target triple = "nvptx64-nvidia-cuda"

define void @src(ptr readnone captures(none) dereferenceable(4) noundef %p) {
  ret void
}

define void @tgt(ptr readnone captures(none) dereferenceable(4) noundef %p) {
  %a = insertvalue {ptr} poison, ptr %p, 0
  %q = extractvalue {ptr} %a, 0
  %v = load i8, ptr %q
  ret void
}
