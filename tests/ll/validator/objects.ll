; run: scripted
; Each alloca is an object of its own, which may be written only while it lives.
declare void @keep(ptr, ptr)
declare noundef i32 @defined()

define i1 @addresses() {
  %a = alloca i32
  %b = alloca i32
  %same = icmp eq ptr %a, %b ; dropped: use true
  ret i1 %same
}

define void @contents() {
  %a = alloca i32
  %b = alloca i32
  call void @keep(ptr %a, ptr %b)
  store i32 1, ptr %a ; dropped: erase
  store i32 2, ptr %b
  call void @keep(ptr %a, ptr %b)
  ret void
}

define void @outside_its_life() {
  %slot = alloca i32
  call void @llvm.lifetime.start.p0(ptr %slot) ; dropped: insert store i32 1, ptr %slot
  call void @llvm.lifetime.end.p0(ptr %slot)
  ret void ; dropped: insert store i32 1, ptr %slot
}

; An offset stays in the object that the integer was in.
define i32 @from_an_integer(i64 %x) {
  %sum = add i64 %x, 8
  %there = inttoptr i64 %sum to ptr
  %here = inttoptr i64 %x to ptr
  %moved = getelementptr i8, ptr %here, i64 8
  %v = load i32, ptr %there ; dropped: %v = load i32, ptr %moved
  ret i32 %v
}

define ptr @frozen(ptr noundef %p) {
  %same = freeze ptr %p ; proved: use %p
  ret ptr %same
}

define i32 @promised_by_the_declaration() {
  %x = call i32 @defined()
  %same = freeze i32 %x ; proved: use %x
  ret i32 %same
}
