; run: opt --passes=bdce --bdce-narrow=all
; The phi fits in 8 bits, and 16 are demanded. Whatever bdce proposes here must be proved.

; check: @known_to_fit
define i16 @known_to_fit(i8 %a) {
entry:
  %x = zext i8 %a to i32
  br label %loop
loop:
  %i = phi i32 [ %x, %entry ], [ %x, %loop ]
  %again = call i1 @more()
  br i1 %again, label %loop, label %exit
exit:
  %low = trunc i32 %i to i16
  ret i16 %low
}

declare i1 @more()
