; run: opt --passes=dse
; rewrites: none

define void @before_the_store() {
  %local = alloca i32
  call void @use(ptr %local)
  store i32 1, ptr %local
  call void @use(ptr null)
  store i32 2, ptr %local
  call void @use(ptr %local)
  ret void
}

define void @in_an_earlier_iteration(i1 %again) {
entry:
  %local = alloca i32
  br label %loop
loop:
  store i32 1, ptr %local
  call void @use(ptr null)
  store i32 2, ptr %local
  call void @use(ptr %local)
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

define void @lent() {
  %local = alloca i32
  store i32 1, ptr %local
  call void @use(ptr captures(none) %local)
  store i32 2, ptr %local
  call void @use(ptr %local)
  ret void
}

define ptr @returned() {
  %block = call ptr @malloc(i64 4)
  store i32 1, ptr %block
  ret ptr %block
}

define void @another_is_freed(ptr %block, ptr %other) {
  store i32 1, ptr %block
  call void @free(ptr %other)
  ret void
}

define ptr @not_cleared() {
  %block = call ptr @malloc(i64 4)
  store i32 0, ptr %block
  ret ptr %block
}

declare void @use(ptr)
declare ptr @malloc(i64)
declare void @free(ptr)
