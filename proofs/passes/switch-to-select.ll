; passes: switch-to-select,simplifycfg

; check: @line
; check: mul i32
; check-not: switch i
; check: @scattered
define i32 @line(i8 %x) {
entry:
  switch i8 %x, label %join [ i8 -1, label %a  i8 0, label %b  i8 1, label %c ]
a:
  br label %join
b:
  br label %join
c:
  br label %join
join:
  %r = phi i32 [ 7, %entry ], [ 4, %a ], [ 8, %b ], [ 12, %c ]
  ret i32 %r
}

; check: select
; check-not: switch i
define float @scattered(i32 %x, float %y) {
entry:
  switch i32 %x, label %other [ i32 3, label %a  i32 9, label %a  i32 4, label %join ]
a:
  br label %join
other:
  br label %join
join:
  %r = phi float [ 1.0, %entry ], [ %y, %a ], [ 0.0, %other ]
  ret float %r
}
