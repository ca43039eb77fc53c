; run: opt --passes=bdce
; Masks have any width. The constant is 2 to the 150th.
; rewrites: needless-operation
; check: lshr i200 %x, 70

define i64 @f(i200 %x) {
  %marked = or i200 %x, 1427247692705959881058285969449495136382746624
  %middle = lshr i200 %marked, 70
  %field = trunc i200 %middle to i64
  ret i64 %field
}
