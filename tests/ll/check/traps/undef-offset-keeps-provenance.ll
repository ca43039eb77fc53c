; run: check
; An `undef` offset gives any address, but not any object.
; verdict: refuted | unknown | bounded
target triple = "nvptx64-nvidia-cuda"

define i8 @src(ptr noundef %p, ptr noundef %q) {
  %i = ptrtoint ptr %p to i64
  %o = sub i64 undef, %i
  %r = getelementptr i8, ptr %p, i64 %o
  %z = freeze ptr %r
  %c = icmp eq ptr %z, %p
  br i1 %c, label %a, label %b
a:
  %v = load i8, ptr %z
  ret i8 %v
b:
  ret i8 0
}

define i8 @tgt(ptr noundef %p, ptr noundef %q) {
  %i = ptrtoint ptr %p to i64
  %o = sub i64 undef, %i
  %r = getelementptr i8, ptr %q, i64 0
  %z = freeze ptr %r
  %c = icmp eq ptr %z, %p
  br i1 %c, label %a, label %b
a:
  %v = load i8, ptr %z
  ret i8 %v
b:
  ret i8 0
}
