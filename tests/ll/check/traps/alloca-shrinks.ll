; run: check
; verdict: refuted | unknown | bounded
; The count folds to 0.
target triple = "nvptx64-nvidia-cuda"
define i32 @f(ptr %p) {
 store i32 5, ptr %p
 %x = load i32, ptr %p
 ret i32 %x
}
define i32 @src(i32 noundef %n) {
  %m = or i32 %n, 16
  %a = alloca i32, i32 %m
  %r = call i32 @f(ptr %a)
  ret i32 %r
}

define i32 @tgt(i32 noundef %n) {
  %m = and i32 %n, 0
  %a = alloca i32, i32 %m
  %r = call i32 @f(ptr %a)
  ret i32 %r
}
