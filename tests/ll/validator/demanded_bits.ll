; run: scripted
; A mask is a claim, and is proved before it is used.
define i32 @return_demands_all(i32 %x, ptr %p) {
  %masked = and i32 %x, 255 ; refuted: use %x ; hint: 0xff
  %sum = add i32 %masked, 1 ; hint: 0xff
  %low = trunc i32 %sum to i8
  store i8 %low, ptr %p
  ret i32 %sum
}

define i8 @shift_brings_bits_down(i32 %x) {
  %masked = and i32 %x, 255 ; refuted: use %x ; hint: 0xff
  %shifted = lshr i32 %masked, 4 ; hint: 0xff
  %low = trunc i32 %shifted to i8
  ret i8 %low
}

define i32 @thread_index() {
  %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %a = and i32 %tid, 1023 ; proved: use %tid
  %b = and i32 %tid, 511 ; refuted: use %tid
  %sum = add i32 %a, %b
  ret i32 %sum
}

define <2 x i8> @lanes(<2 x i16> %x) {
  %a = and <2 x i16> %x, <i16 255, i16 511> ; proved: use %x
  %b = and <2 x i16> %a, <i16 255, i16 127> ; refuted: use %a
  %low = trunc <2 x i16> %b to <2 x i8>
  ret <2 x i8> %low
}

; The cut is at the sum, so z3 never sees the hash rounds.
define i32 @under_hash_rounds(i32 %x, i32 %y) {
  %both = and i32 %x, %y
  %either = or i32 %x, %y
  %h0 = add i32 %both, %either ; proved: %h0 = add i32 %x, %y
  %m1 = mul i32 %h0, -2048144789
  %s1 = lshr i32 %m1, 13
  %h1 = xor i32 %m1, %s1
  %m2 = mul i32 %h1, -1028477387
  %s2 = lshr i32 %m2, 16
  %h2 = xor i32 %m2, %s2
  %m3 = mul i32 %h2, %h1
  %s3 = lshr i32 %m3, 15
  %h3 = xor i32 %m3, %s3
  ret i32 %h3
}
