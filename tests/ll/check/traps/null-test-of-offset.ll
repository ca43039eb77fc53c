; run: check
; Whether an offset from a pointer is null tells its address.
; verdict: refuted | unknown | bounded
target triple = "nvptx64-nvidia-cuda"

define i1 @g(ptr captures(address_is_null) %p) {
  %r = icmp eq ptr %p, null
  ret i1 %r
}

define i1 @src(ptr %p, i64 %n) {
  %q = getelementptr i8, ptr %p, i64 %n
  %r = call i1 @g(ptr %q)
  ret i1 %r
}

define i1 @tgt(ptr captures(address_is_null) %p, i64 %n) {
  %q = getelementptr i8, ptr %p, i64 %n
  %r = call i1 @g(ptr %q)
  ret i1 %r
}
