; passes: bypass-slow-division,bypass-slow-division
; rewrites: short short short

; check: freeze i64 %x
; check: icmp ult i64
; check: udiv i32
; check: sdiv i64
define i64 @quotient(i64 %x, i64 %y) {
  %r = sdiv i64 %x, %y
  ret i64 %r
}

; check: urem i32
; check: urem i64
define i64 @remainder(i64 noundef %x, i64 %y) {
  %r = urem i64 %x, %y
  ret i64 %r
}

define i64 @by_a_constant(i64 %x) {
  %r = udiv i64 %x, 7
  ret i64 %r
}

define i64 @for_size(i64 %x, i64 %y) optsize {
  %r = udiv i64 %x, %y
  ret i64 %r
}

; The accesses after it cost the proof nothing.
define void @in_a_loop(ptr %p, ptr %q, ptr %r, i64 %x, i64 %y) {
entry:
  br label %loop
loop:
  %n = phi i64 [ %x, %entry ], [ %next, %loop ]
  %next = udiv i64 %n, %y
  store i64 %next, ptr %p
  %v = load i32, ptr %q
  store i32 %v, ptr %r
  %more = icmp ne i64 %next, 0
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
