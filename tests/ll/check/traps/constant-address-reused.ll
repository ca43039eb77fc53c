; run: check
; verdict: refuted | unknown | bounded
; Two objects have one address, one after the other.
target triple = "nvptx64-nvidia-cuda"
declare void @free(ptr)
declare ptr @calloc(i64,i64)

define i8 @src() {
  %a = call ptr @calloc(i64 2, i64 1)
  %x1 = ptrtoint ptr %a to i64
  %e1 = icmp eq i64 %x1, 4096
  br i1 %e1, label %one, label %no
one:
  %a1 = getelementptr i8, ptr %a, i64 1
  store i8 0, ptr %a1
  store i8 1, ptr getelementptr (i8, ptr inttoptr (i64 4096 to ptr), i64 1)
  %r1 = load i8, ptr %a1
  call void @free(ptr %a)
  %b = call ptr @calloc(i64 2, i64 1)
  %x2 = ptrtoint ptr %b to i64
  %e2 = icmp eq i64 %x2, 4096
  br i1 %e2, label %two, label %no
no:
  ret i8 0
two:
  %b1 = getelementptr i8, ptr %b, i64 1
  store i8 0, ptr %b1
  store i8 1, ptr getelementptr (i8, ptr inttoptr (i64 4096 to ptr), i64 1)
  %r2 = load i8, ptr %b1
  %r = and i8 %r1, %r2
  ret i8 %r
}

define i8 @tgt() {
  %a = call ptr @calloc(i64 2, i64 1)
  %x1 = ptrtoint ptr %a to i64
  %e1 = icmp eq i64 %x1, 4096
  br i1 %e1, label %one, label %no
one:
  %a1 = getelementptr i8, ptr %a, i64 1
  store i8 0, ptr %a1
  store i8 1, ptr getelementptr (i8, ptr inttoptr (i64 4096 to ptr), i64 1)
  %r1 = load i8, ptr %a1
  call void @free(ptr %a)
  %b = call ptr @calloc(i64 2, i64 1)
  %x2 = ptrtoint ptr %b to i64
  %e2 = icmp eq i64 %x2, 4096
  br i1 %e2, label %two, label %no
no:
  ret i8 0
two:
  %b1 = getelementptr i8, ptr %b, i64 1
  store i8 0, ptr %b1
  store i8 1, ptr getelementptr (i8, ptr inttoptr (i64 4096 to ptr), i64 1)
  %r2 = load i8, ptr %b1
  %r = and i8 %r1, %r2
  ret i8 0
}
