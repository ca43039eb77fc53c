; run: opt --passes=bdce
; Either mask makes the other needless, and only one may go.
; rewrites: needless-mask
; check: and i32 %x, 255
; check-not: = and

define i32 @f(i32 %x) {
  %once = and i32 %x, 255
  %twice = and i32 %once, 255
  ret i32 %twice
}
