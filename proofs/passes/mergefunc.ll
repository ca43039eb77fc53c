; passes: mergefunc,globaldce
; rewrites: twin unused

declare i32 @llvm.nvvm.activemask()

define internal i32 @first(i32 %x) noinline {
  %r = mul i32 %x, 3
  ret i32 %r
}

; check-not: define internal i32 @second
define internal i32 @second(i32 %y) noinline {
  %s = mul i32 %y, 3
  ret i32 %s
}

define internal i32 @other_factor(i32 %x) noinline {
  %r = mul i32 %x, 5
  ret i32 %r
}

define weak i32 @replaceable(i32 %x) noinline {
  %r = mul i32 %x, 3
  ret i32 %r
}

define internal i32 @__nvvm_reflect(i32 %x) noinline {
  %r = mul i32 %x, 3
  ret i32 %r
}

define internal i32 @lanes() noinline {
  %r = call i32 @llvm.nvvm.activemask()
  ret i32 %r
}

define internal i32 @lanes_again() noinline {
  %r = call i32 @llvm.nvvm.activemask()
  ret i32 %r
}

; check: %b = call i32 @first
; check: %c = call i32 @other_factor
; check: %d = call i32 @replaceable
; check: %f = call i32 @lanes_again
; check: %g = call i32 @__nvvm_reflect
define i32 @caller(i32 %x) {
  %a = call i32 @first(i32 %x)
  %b = call i32 @second(i32 %a)
  %c = call i32 @other_factor(i32 %b)
  %d = call i32 @replaceable(i32 %c)
  %e = call i32 @lanes()
  %f = call i32 @lanes_again()
  %g = call i32 @__nvvm_reflect(i32 %d)
  ret i32 %g
}
