; run: opt --passes=bdce
; Without the mask the users can overflow, so they lose their flags, as far as the change reaches and no
; further.
; rewrites: needless-mask
; check: %sum = add i32 %x, 1
; check: %scaled = shl i32 %sum, 2
; check: %low = trunc i32 %scaled to i8
; check: %next = add nsw i8 %low, 1

define i8 @f(i32 %x) {
  %masked = and i32 %x, 63
  %sum = add nuw nsw i32 %masked, 1
  %scaled = shl nuw i32 %sum, 2
  %low = trunc nuw i32 %scaled to i8
  %next = add nsw i8 %low, 1
  ret i8 %next
}
