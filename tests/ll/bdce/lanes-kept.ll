; run: opt --passes=bdce
; The shuffle brings lane 1 to the front, and an unknown index may pick any lane.
; rewrites: none

define i32 @shuffled(<2 x i32> %v) {
  %sum = add <2 x i32> %v, <i32 0, i32 5>
  %swapped = shufflevector <2 x i32> %sum, <2 x i32> poison, <2 x i32> <i32 1, i32 0>
  %first = extractelement <2 x i32> %swapped, i32 0
  ret i32 %first
}

define i32 @any_lane(<2 x i32> %v, i32 %i) {
  %sum = add <2 x i32> %v, <i32 0, i32 5>
  %picked = extractelement <2 x i32> %sum, i32 %i
  ret i32 %picked
}
