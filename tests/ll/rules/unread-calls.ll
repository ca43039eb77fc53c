; Calls that only write what nothing reads.

declare void @fill(ptr captures(none)) nounwind willreturn memory(argmem: write)
declare void @spin(ptr captures(none)) nounwind memory(argmem: write)
declare void @count(ptr captures(none)) nounwind willreturn memory(argmem: write, inaccessiblemem: write)
declare void @meet(ptr captures(none)) convergent nounwind willreturn memory(argmem: write)

; case: dead is proved by replace
define i32 @dead(ptr %p) {
  %a = alloca i32
  call void @fill(ptr %a)
  ret i32 0
}
define i32 @dead.tgt(ptr %p) {
  %a = alloca i32
  ret i32 0
}

; case: read is unproved by replace
define i32 @read(ptr %p) {
  %a = alloca i32
  call void @fill(ptr %a)
  %x = load i32, ptr %a
  ret i32 %x
}
define i32 @read.tgt(ptr %p) {
  %a = alloca i32
  %x = load i32, ptr %a
  ret i32 %x
}

; case: visible is unproved by replace
define i32 @visible(ptr %p) {
  %a = alloca i32
  call void @fill(ptr %p)
  ret i32 0
}
define i32 @visible.tgt(ptr %p) {
  %a = alloca i32
  ret i32 0
}

; case: spins is unproved by replace
define i32 @spins(ptr %p) {
  %a = alloca i32
  call void @spin(ptr %a)
  ret i32 0
}
define i32 @spins.tgt(ptr %p) {
  %a = alloca i32
  ret i32 0
}

; case: counts is unproved by replace
define i32 @counts(ptr %p) {
  %a = alloca i32
  call void @count(ptr %a)
  ret i32 0
}
define i32 @counts.tgt(ptr %p) {
  %a = alloca i32
  ret i32 0
}

; case: meets is unproved by replace
define i32 @meets(ptr %p) {
  %a = alloca i32
  call void @meet(ptr %a)
  ret i32 0
}
define i32 @meets.tgt(ptr %p) {
  %a = alloca i32
  ret i32 0
}
