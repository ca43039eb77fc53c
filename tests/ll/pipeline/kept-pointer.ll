; run: opt --passes=gvn
; A pointer that a struct holds is found past more writes than a load is followed through.
; check: ret ptr %p
define ptr @held(ptr %p) {
entry:
  %holder = alloca { ptr, i32 }
  %count = getelementptr i8, ptr %holder, i64 8
  store ptr %p, ptr %holder
  br label %later
later:
  store i32 0, ptr %count
  store i32 1, ptr %count
  store i32 2, ptr %count
  store i32 3, ptr %count
  store i32 4, ptr %count
  store i32 5, ptr %count
  store i32 6, ptr %count
  store i32 7, ptr %count
  store i32 8, ptr %count
  store i32 9, ptr %count
  store i32 10, ptr %count
  store i32 11, ptr %count
  store i32 12, ptr %count
  store i32 13, ptr %count
  store i32 14, ptr %count
  store i32 15, ptr %count
  store i32 16, ptr %count
  store i32 17, ptr %count
  store i32 18, ptr %count
  store i32 19, ptr %count
  store i32 20, ptr %count
  store i32 21, ptr %count
  store i32 22, ptr %count
  store i32 23, ptr %count
  store i32 24, ptr %count
  store i32 25, ptr %count
  store i32 26, ptr %count
  store i32 27, ptr %count
  store i32 28, ptr %count
  store i32 29, ptr %count
  store i32 30, ptr %count
  store i32 31, ptr %count
  store i32 32, ptr %count
  store i32 33, ptr %count
  store i32 34, ptr %count
  store i32 35, ptr %count
  store i32 36, ptr %count
  store i32 37, ptr %count
  store i32 38, ptr %count
  store i32 39, ptr %count
  store i32 40, ptr %count
  store i32 41, ptr %count
  store i32 42, ptr %count
  store i32 43, ptr %count
  store i32 44, ptr %count
  store i32 45, ptr %count
  store i32 46, ptr %count
  store i32 47, ptr %count
  store i32 48, ptr %count
  store i32 49, ptr %count
  %r = load ptr, ptr %holder
  ret ptr %r
}
