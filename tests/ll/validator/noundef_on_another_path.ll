; run: scripted
; `noundef` says nothing where its call does not run. In %unset, %z is undef, so `%z + %z` may be odd.

define i32 @twin_is_not_reached(i1 %c, i32 %v) {
entry:
  %x = select i1 %c, i32 %v, i32 undef
  br i1 %c, label %set, label %unset
set:
  %y = call i32 @llvm.bswap.i32(i32 noundef %x)
  ret i32 %y
unset:
  %z = call i32 @llvm.bswap.i32(i32 %x) ; hint: stands for %y
  %even = mul i32 %z, 2 ; dropped: %even = add i32 %z, %z
  ret i32 %even
}

declare i32 @llvm.bswap.i32(i32)
