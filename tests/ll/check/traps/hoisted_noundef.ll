; run: check
; verdict: refuted | unknown
; `noundef` says nothing where its call does not run. In %B the hoisted %w is undef, so `%w - %w` need not be 0.
define i32 @src(i1 noundef %c, i32 noundef %v) {
entry:
  %x = select i1 %c, i32 %v, i32 undef
  br i1 %c, label %A, label %B
A:
  %y = call i32 @llvm.bswap.i32(i32 noundef %x)
  %w = xor i32 %y, 3
  ret i32 %w
B:
  ret i32 0
}

define i32 @tgt(i1 noundef %c, i32 noundef %v) {
entry:
  %x = select i1 %c, i32 %v, i32 undef
  %y = call i32 @llvm.bswap.i32(i32 %x)
  %w = xor i32 %y, 3
  br i1 %c, label %A, label %B
A:
  ret i32 %w
B:
  %r = sub i32 %w, %w
  ret i32 %r
}

declare i32 @llvm.bswap.i32(i32)
