; run: opt --passes=bdce
; Nothing demands the extended bits. Whatever bdce proposes here must be proved.

; check: @extended_before_the_loop
define i32 @extended_before_the_loop(ptr %p) {
entry:
  %block = call ptr @malloc(i64 4)
  %x = load i32, ptr %p
  %wide = sext i32 %x to i64
  br label %loop
loop:
  %low = trunc i64 %wide to i32
  %again = call i1 @more()
  br i1 %again, label %loop, label %exit
exit:
  ret i32 %low
}

declare i1 @more()
declare ptr @malloc(i64)
