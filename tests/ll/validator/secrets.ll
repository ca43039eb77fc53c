; run: scripted
; An event cannot see an object that has not escaped yet. It leaves the bytes as they were, so a difference lasts.

define void @overwritten_in_time() {
  %local = alloca i32
  store i32 1, ptr %local ; proved: erase
  call void @use(ptr null)
  store i32 2, ptr %local
  call void @use(ptr %local)
  ret void
}

define void @seen_later() {
  %local = alloca i32
  store i32 1, ptr %local ; dropped: erase
  call void @use(ptr null)
  call void @use(ptr %local)
  ret void
}

define i32 @loaded_later() {
  %local = alloca i32
  store i32 1, ptr %local ; dropped: store i32 2, ptr %local
  fence seq_cst
  %x = load i32, ptr %local
  store i32 0, ptr %local
  call void @use(ptr %local)
  ret i32 %x
}

define void @escapes_on_one_path(ptr %slot, i1 %c) {
entry:
  %block = call ptr @malloc(i64 4)
  br i1 %c, label %then, label %join
then:
  store ptr %block, ptr %slot
  br label %join
join:
  store i32 1, ptr %block ; dropped: erase
  ret void
}

define void @lent() {
  %block = call ptr @malloc(i64 4)
  store i32 1, ptr %block ; dropped: erase
  call void @use(ptr captures(none) %block)
  ret void
}

declare void @use(ptr)
declare ptr @malloc(i64)
