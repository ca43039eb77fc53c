; run: scripted
; A value may be undef if any of its sources may, so twice it need not be even.

define i32 @one_arm(i1 noundef %c, i32 %x) {
entry:
  %some = and i32 undef, 255
  br i1 %c, label %other, label %join
other:
  br label %join
join:
  %v = phi i32 [ %some, %entry ], [ %x, %other ]
  %twice = mul i32 %v, 2 ; dropped: %twice = add i32 %v, %v
  ret i32 %twice
}

define i32 @both_arms(i1 noundef %c) {
entry:
  %some = and i32 undef, 255
  br i1 %c, label %other, label %join
other:
  %more = or i32 %some, 256
  br label %join
join:
  %v = phi i32 [ %some, %entry ], [ %more, %other ]
  %twice = mul i32 %v, 2 ; dropped: %twice = add i32 %v, %v
  ret i32 %twice
}

define i32 @round_a_loop(i1 noundef %more) {
entry:
  br label %loop
loop:
  %v = phi i32 [ 0, %entry ], [ undef, %loop ]
  br i1 %more, label %loop, label %exit
exit:
  %twice = mul i32 %v, 2 ; dropped: %twice = add i32 %v, %v
  ret i32 %twice
}

define i32 @second_of_two(ptr %p) {
  store i32 undef, ptr %p
  %v = and i32 undef, 255
  %twice = mul i32 %v, 2 ; dropped: %twice = add i32 %v, %v
  ret i32 %twice
}

define i32 @condition(i32 %x, i32 %y) {
  %v = select i1 undef, i32 %x, i32 %y
  %twice = mul i32 %v, 2 ; dropped: %twice = add i32 %v, %v
  ret i32 %twice
}

define i64 @index(ptr %p) {
  %somewhere = getelementptr i8, ptr %p, i8 undef
  %v = ptrtoint ptr %somewhere to i64
  %twice = mul i64 %v, 2 ; dropped: %twice = add i64 %v, %v
  ret i64 %twice
}

define i16 @regrouped() {
  %v = bitcast <2 x i8> <i8 undef, i8 1> to i16
  %twice = mul i16 %v, 2 ; dropped: %twice = add i16 %v, %v
  ret i16 %twice
}

define i32 @any_value_will_do() {
  ret i32 undef ; proved: ret i32 5
}
