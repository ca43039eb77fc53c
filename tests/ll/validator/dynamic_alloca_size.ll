; run: scripted
; The callee may use all %n elements, and the target gives it %m.
declare void @fill(ptr, i32)

define void @shrunk(i32 noundef %n, i32 noundef %m) {
  %buffer = alloca i32, i32 %n ; dropped: %buffer = alloca i32, i32 %m
  call void @fill(ptr %buffer, i32 %n)
  ret void
}

; The same, where only the size's own instruction changes.
define void @halved(i32 noundef %n) {
  %count = add i32 %n, 0 ; dropped: %count = lshr i32 %n, 1
  %buffer = alloca i32, i32 %count
  call void @fill(ptr %buffer, i32 %n)
  ret void
}
