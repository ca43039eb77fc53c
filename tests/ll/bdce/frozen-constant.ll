; run: opt --passes=bdce
; %low is 0 or poison, so it may become 0. Whatever bdce proposes here must be proved.

; check: @frozen
define i32 @frozen(i32 %a) {
  %x = shl i32 %a, 8
  %low = and i32 %x, 255
  %frozen = freeze i32 %low
  ret i32 %frozen
}
