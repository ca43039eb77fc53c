; run: check
; Not even the function itself is proved to refine it.
; verdict: unknown
; check: there is no model of an alloca in a loop

define void @src(i1 %again) {
entry:
  br label %loop
loop:
  %slot = alloca i32
  br i1 %again, label %loop, label %exit
exit:
  ret void
}

define void @tgt(i1 %again) {
entry:
  br label %loop
loop:
  %slot = alloca i32
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
