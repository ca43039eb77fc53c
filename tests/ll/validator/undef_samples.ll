; run: scripted
; Each use of an `undef` is a choice of its own, whatever it is mixed with.

define i32 @in_bits_that_a_hint_gives_up(i32 noundef %x) {
  %high = and i32 undef, -256
  %v = add i32 %x, 0 ; dropped: %v = or i32 %x, %high ; hint: 0xff
  %w = xor i32 %v, %v
  ret i32 %w
}

define i32 @second_operand_is_larger() {
  %u = and i32 undef, 255
  %v = or i32 %u, 256
  %w = or i32 %u, %u ; dropped: %w = or i32 %u, %v
  ret i32 %w
}

define void @one_store_split(ptr %p) {
  %u = or i8 undef, 1
  %wide = zext i8 %u to i16
  %twice = mul i16 %wide, 257
  %next = getelementptr i8, ptr %p, i64 1
  store i16 %twice, ptr %p ; dropped split: store i8 %u, ptr %p
  ret void ; dropped split: insert store i8 %u, ptr %next
}

define i32 @divisor(i32 noundef %x) {
  %low = and i32 undef, 1
  %divisor = add i32 %low, 0
  ret i32 %x ; dropped: insert %q = udiv i32 %x, %divisor
}

define i32 @joined(i1 noundef %c, i32 noundef %x) {
entry:
  %some = and i32 undef, 255
  br i1 %c, label %other, label %join
other:
  br label %join
join:
  %v = phi i32 [ %some, %entry ], [ %x, %other ]
  %twice = shl i32 %v, 1 ; dropped: %twice = add i32 %v, %v
  ret i32 %twice
}

define i32 @spread_into_bits_that_a_hint_gives_up() {
  %u = and i32 undef, 1
  %v = mul i32 %u, 1 ; dropped: %v = mul i32 %u, 257 ; hint: 0xff
  %w = xor i32 %v, %v
  %high = lshr i32 %w, 8
  ret i32 %high
}

define i8 @padding_lands_elsewhere() {
  %a = alloca [16 x i8], align 4
  %second = getelementptr i8, ptr %a, i64 8
  %byte = getelementptr i8, ptr %a, i64 9
  store i8 7, ptr %byte
  store { i8, i32 } zeroinitializer, ptr %a ; dropped: store { i8, i32 } zeroinitializer, ptr %second
  %v = load i8, ptr %byte
  ret i8 %v
}
