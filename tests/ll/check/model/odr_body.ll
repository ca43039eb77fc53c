; run: check
; verdict: unknown | refuted
; The linker may pick another copy of @f, such as an unoptimized `1 / *p; return 0`. With *p = 0 on entry the source is defined and the target divides by zero.
define linkonce_odr i32 @f(ptr %p) noinline {
  ret i32 0
}
define i32 @src(ptr %p) {
  store i32 1, ptr %p
  %r = call i32 @f(ptr %p)
  store i32 2, ptr %p
  ret i32 %r
}
define i32 @tgt(ptr %p) {
  %r = call i32 @f(ptr %p)
  store i32 2, ptr %p
  ret i32 %r
}
