; run: opt --passes=simplify
; What was put into an aggregate or a vector need not be taken out again, unless an unknown lane may have replaced it.
; rewrites: inserted-member inserted-member unused unused
; check: @nested(
; check-not: =
; check: ret i32 %a
; check: @lane(
; check-not: =
; check: ret float %a
; check: @unknown_lane(
; check: extractelement
; check: @partly_replaced(
; check: extractvalue

define i32 @nested(i32 %a, i32 %b) {
  %one = insertvalue { [2 x i32] } poison, i32 %a, 0, 0
  %two = insertvalue { [2 x i32] } %one, i32 %b, 0, 1
  %array = extractvalue { [2 x i32] } %two, 0
  %r = extractvalue [2 x i32] %array, 0
  ret i32 %r
}

define float @lane(float %a, float %b) {
  %one = insertelement <2 x float> poison, float %a, i32 0
  %two = insertelement <2 x float> %one, float %b, i32 1
  %r = extractelement <2 x float> %two, i64 0
  ret float %r
}

define float @unknown_lane(float %a, float %b, i32 %i) {
  %one = insertelement <2 x float> poison, float %a, i32 0
  %two = insertelement <2 x float> %one, float %b, i32 %i
  %r = extractelement <2 x float> %two, i32 0
  ret float %r
}

define [2 x i32] @partly_replaced([2 x i32] %a, i32 %b) {
  %one = insertvalue { [2 x i32] } poison, [2 x i32] %a, 0
  %two = insertvalue { [2 x i32] } %one, i32 %b, 0, 1
  %r = extractvalue { [2 x i32] } %two, 0
  ret [2 x i32] %r
}
