; run: check
; Not even the function itself is proved to refine it.
; verdict: unknown
; check: there is no model of a call that returns twice

define void @src(ptr %p) {
  %x = call i32 @setjmp(ptr %p)
  ret void
}

define void @tgt(ptr %p) {
  %x = call i32 @setjmp(ptr %p)
  ret void
}

declare i32 @setjmp(ptr) returns_twice
