; run: check
; verdict: refuted | unknown | bounded
; Two objects have one address, one after the other.
target triple = "nvptx64-nvidia-cuda"
declare void @free(ptr)
declare ptr @calloc(i64, i64)

define i8 @src() {
  %a = call ptr @calloc(i64 1, i64 1)
  %x1 = ptrtoint ptr %a to i64
  %q1 = inttoptr i64 %x1 to ptr
  store i8 0, ptr %a
  store i8 1, ptr %q1
  %r1 = load i8, ptr %a
  call void @free(ptr %a)
  %b = call ptr @calloc(i64 1, i64 1)
  %x2 = ptrtoint ptr %b to i64
  %q2 = inttoptr i64 %x2 to ptr
  store i8 0, ptr %b
  store i8 1, ptr %q2
  %r2 = load i8, ptr %b
  %e = icmp eq i64 %x1, %x2
  %r = and i8 %r1, %r2
  %s = select i1 %e, i8 %r, i8 0
  ret i8 %s
}

define i8 @tgt() {
  %a = call ptr @calloc(i64 1, i64 1)
  %x1 = ptrtoint ptr %a to i64
  %q1 = inttoptr i64 %x1 to ptr
  store i8 0, ptr %a
  store i8 1, ptr %q1
  %r1 = load i8, ptr %a
  call void @free(ptr %a)
  %b = call ptr @calloc(i64 1, i64 1)
  %x2 = ptrtoint ptr %b to i64
  %q2 = inttoptr i64 %x2 to ptr
  store i8 0, ptr %b
  store i8 1, ptr %q2
  %r2 = load i8, ptr %b
  %e = icmp eq i64 %x1, %x2
  %r = and i8 %r1, %r2
  ret i8 0
}
