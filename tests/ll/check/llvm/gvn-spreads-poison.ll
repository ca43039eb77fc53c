; expect: refuted
; LLVM 22's `gvn` forwards one lane by way of the whole vector, so poison in another lane reaches it.

define i32 @src(ptr %p, <2 x i32> %v) {
  store <2 x i32> %v, ptr %p
  %x = load i32, ptr %p
  ret i32 %x
}

define i32 @tgt(ptr %p, <2 x i32> %v) {
  store <2 x i32> %v, ptr %p
  %whole = bitcast <2 x i32> %v to i64
  %x = trunc i64 %whole to i32
  ret i32 %x
}
