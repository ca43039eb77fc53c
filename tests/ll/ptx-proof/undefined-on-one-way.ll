; run: opt -O0 --emit=ptx
; One way round the loop is sure to be undefined, and goes on all the same. Its store is still matched.
; check: st.b8

define void @f(ptr %p) {
entry:
  br label %loop
loop:
  %again = load i1, ptr %p
  br i1 %again, label %loop, label %undefined
undefined:
  %quotient = udiv i32 1, 0
  store i8 0, ptr %p
  br label %loop
}
