; run: scripted
; What is computed from undef may differ at each use, so twice it need not be even.
declare i32 @pure(i32) nounwind willreturn nosync memory(none)

define i32 @float(float %x) {
  %sum = fadd float %x, undef
  %bits = bitcast float %sum to i32
  %twice = mul i32 %bits, 2 ; dropped: %twice = add i32 %bits, %bits
  ret i32 %twice
}

define i32 @intrinsic() {
  %sine = call float @llvm.sin.f32(float undef)
  %bits = bitcast float %sine to i32
  %twice = mul i32 %bits, 2 ; dropped: %twice = add i32 %bits, %bits
  ret i32 %twice
}

define i32 @call() {
  %bits = call i32 @pure(i32 undef)
  %twice = mul i32 %bits, 2 ; dropped: %twice = add i32 %bits, %bits
  ret i32 %twice
}

define i32 @loosened(i32 %x) {
  %bits = add i32 %x, undef, !unknown !{}
  %twice = mul i32 %bits, 2 ; dropped: %twice = add i32 %bits, %bits
  ret i32 %twice
}

define i32 @two_literals() {
  %zero = add i32 0, 0 ; dropped: %zero = sub i32 undef, undef
  ret i32 %zero
}

define i32 @two_loads() {
  %slot = alloca i32
  %a = load i32, ptr %slot
  %b = load i32, ptr %slot
  %zero = add i32 0, 0 ; dropped: %zero = sub i32 %a, %b
  ret i32 %zero
}

define void @padding(ptr %p) {
  store i64 0, ptr %p
  store i64 0, ptr %p, align 4 ; dropped: store { i8, i32 } zeroinitializer, ptr %p
  ret void
}
