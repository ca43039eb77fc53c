; run: opt --passes=dse
; Until an object escapes, no call and no other thread can read it.
; rewrites: overwritten overwritten never-read never-read no-op
; check-not: store i32 1
; check-not: store i32 0

define void @alloca_before_a_barrier() {
  %local = alloca i32
  store i32 1, ptr %local
  call void @llvm.nvvm.barrier0()
  store i32 2, ptr %local
  call void @use(ptr %local)
  ret void
}

define ptr @heap_before_a_call(ptr %other) {
  %block = call ptr @malloc(i64 4)
  store i32 1, ptr %block
  call void @use(ptr %other)
  store i32 2, ptr %block
  ret ptr %block
}

define void @leaked() {
  %block = call ptr @malloc(i64 4)
  store i32 1, ptr %block
  ret void
}

define void @freed(ptr %block) {
  %second = getelementptr inbounds i32, ptr %block, i64 1
  store i32 1, ptr %second
  call void @free(ptr %block)
  ret void
}

define ptr @zero_already(ptr %other) {
  %block = call ptr @calloc(i64 1, i64 4)
  call void @use(ptr %other)
  store i32 0, ptr %block
  ret ptr %block
}

declare void @llvm.nvvm.barrier0()
declare void @use(ptr)
declare ptr @malloc(i64)
declare ptr @calloc(i64, i64)
declare void @free(ptr)
