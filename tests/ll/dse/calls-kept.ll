; run: opt --passes=dse
; A call may read all that has escaped, and whatever it is passed.
; rewrites: none

declare void @unknown()
declare void @keep(ptr)
declare void @look(ptr captures(none))
declare void @copy(ptr byval(i32)) memory(none) nosync nounwind

define void @unknown_callee(ptr %p) {
  store i32 1, ptr %p
  call void @unknown()
  store i32 2, ptr %p
  ret void
}

define void @escaped() {
  %slot = alloca i32
  call void @keep(ptr %slot)
  store i32 1, ptr %slot
  call void @unknown()
  ret void
}

define void @passed() {
  %slot = alloca [2 x i32]
  store i32 1, ptr %slot
  %second = getelementptr i32, ptr %slot, i64 1
  call void @look(ptr %second)
  ret void
}

define void @passed_by_value() {
  %slot = alloca i32
  store i32 1, ptr %slot
  call void @copy(ptr byval(i32) %slot)
  ret void
}
