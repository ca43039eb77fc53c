; run: scripted
; Changing bits that nothing demands must not wake a flag.
define i8 @flag_kept(i32 %x) {
  %masked = and i32 %x, 255 ; refuted: use %x ; hint: 0xff
  %shifted = shl nuw i32 %masked, 4 ; hint: 0xff
  %low = trunc i32 %shifted to i8
  ret i8 %low
}

define i8 @flag_dropped(i32 %x) {
  %masked = and i32 %x, 255 ; proved both: use %x ; hint: 0xff
  %shifted = shl nuw i32 %masked, 4 ; proved both: unflag ; hint: 0xff
  %low = trunc i32 %shifted to i8
  ret i8 %low
}

define i32 @flags_added(i32 %x, i32 %y, i16 %z) {
  %a = add i32 %x, %y ; refuted: %a = add nsw i32 %x, %y
  %b = or i32 %a, %y ; refuted: %b = or disjoint i32 %a, %y
  %c = lshr i32 %b, 1 ; refuted: %c = lshr exact i32 %b, 1
  %d = zext i16 %z to i32 ; refuted: %d = zext nneg i16 %z to i32
  %e = mul i32 %d, 3 ; proved: %e = mul nuw nsw i32 %d, 3
  %f = xor i32 %c, %e
  ret i32 %f
}

define i1 @select_hides_poison(i1 %a, i1 %b) {
  %both = select i1 %a, i1 %b, i1 false ; refuted: %both = and i1 %a, %b
  ret i1 %both
}

define ptr @inbounds_added(ptr %p, i64 %i) {
  %q = getelementptr i32, ptr %p, i64 %i ; refuted: %q = getelementptr inbounds i32, ptr %p, i64 %i
  ret ptr %q
}

define float @fast_math_added(float %x, float %y) {
  %a = fadd float %x, %y ; dropped: %a = fadd nnan float %x, %y
  %b = fmul float %a, %y ; dropped: %b = fmul contract float %a, %y
  %c = fadd ninf float %b, %y ; proved: unflag
  ret float %c
}
