; run: opt --passes=simplify --remarks
; twins: .not
; Each rule of selects.rules fires in the function of its name, and the twin after it is left alone.

; check: @select-true(
; check: ret i32 %x
define i32 @select-true(i32 %x, i32 %y) {
  %1 = select i1 true, i32 %x, i32 %y
  ret i32 %1
}
define i32 @select-true.not(i1 %u, i32 %x, i32 %y) {
  %1 = select i1 %u, i32 %x, i32 %y
  ret i32 %1
}

; check: @select-false(
; check: ret i32 %y
define i32 @select-false(i32 %x, i32 %y) {
  %1 = select i1 false, i32 %x, i32 %y
  ret i32 %1
}
define i32 @select-false.not(i1 %u, i32 %x, i32 %y) {
  %1 = select i1 %u, i32 %x, i32 %y
  ret i32 %1
}

; check: @select-same(
; check: ret i32 %x
define i32 @select-same(i1 %c, i32 %x) {
  %1 = select i1 %c, i32 %x, i32 %x
  ret i32 %1
}
define i32 @select-same.not(i1 %c, i32 %x, i32 %u) {
  %1 = select i1 %c, i32 %x, i32 %u
  ret i32 %1
}

; check: @select-not(
; check: %1 = select i1 %c, i32 %y, i32 %x
define i32 @select-not(i1 %c, i32 %x, i32 %y) {
  %1 = xor i1 %c, true
  %2 = select i1 %1, i32 %x, i32 %y
  ret i32 %2
}
define i32 @select-not.not(i1 %c, i1 %u, i32 %x, i32 %y) {
  %1 = xor i1 %c, %u
  %2 = select i1 %1, i32 %x, i32 %y
  ret i32 %2
}

; check: @select-again-then(
; check: %1 = select i1 %c, i32 %x, i32 %z
define i32 @select-again-then(i1 %c, i32 %x, i32 %y, i32 %z) {
  %1 = select i1 %c, i32 %x, i32 %y
  %2 = select i1 %c, i32 %1, i32 %z
  ret i32 %2
}
define i32 @select-again-then.not(i1 %c, i1 %u, i32 %x, i32 %y, i32 %z) {
  %1 = select i1 %u, i32 %x, i32 %y
  %2 = select i1 %c, i32 %1, i32 %z
  ret i32 %2
}

; check: @select-again-else(
; check: %1 = select i1 %c, i32 %x, i32 %z
define i32 @select-again-else(i1 %c, i32 %x, i32 %y, i32 %z) {
  %1 = select i1 %c, i32 %y, i32 %z
  %2 = select i1 %c, i32 %x, i32 %1
  ret i32 %2
}
define i32 @select-again-else.not(i1 %c, i32 %x, i1 %u, i32 %y, i32 %z) {
  %1 = select i1 %u, i32 %y, i32 %z
  %2 = select i1 %c, i32 %x, i32 %1
  ret i32 %2
}

; check: @select-on-eq(
; check: ret i32 %y
define i32 @select-on-eq(i32 %x, i32 %y) {
  %1 = icmp eq i32 %x, %y
  %2 = select i1 %1, i32 %x, i32 %y
  ret i32 %2
}
define i32 @select-on-eq.not(i32 %x, i32 %y, i32 %u) {
  %1 = icmp eq i32 %x, %y
  %2 = select i1 %1, i32 %x, i32 %u
  ret i32 %2
}

; check: @select-on-ne(
; check: ret i32 %x
define i32 @select-on-ne(i32 %x, i32 %y) {
  %1 = icmp ne i32 %x, %y
  %2 = select i1 %1, i32 %x, i32 %y
  ret i32 %2
}
define i32 @select-on-ne.not(i32 %x, i32 %y, i32 %u) {
  %1 = icmp ne i32 %x, %y
  %2 = select i1 %1, i32 %x, i32 %u
  ret i32 %2
}

; check: @select-sign(
; check: %1 = ashr i32 %x, 31
define i32 @select-sign(i32 %x) {
  %1 = icmp slt i32 %x, 0
  %2 = select i1 %1, i32 -1, i32 0
  ret i32 %2
}
define i32 @select-sign.not(i32 %x) {
  %1 = icmp slt i32 %x, 0
  %2 = select i1 %1, i32 -1, i32 1
  ret i32 %2
}

; check: @select-to-and(
; check: %1 = icmp ult i32 %x, 100
define i1 @select-to-and(i32 %x) {
  %1 = icmp sgt i32 %x, -1
  %2 = icmp slt i32 %x, 100
  %3 = select i1 %1, i1 %2, i1 false
  ret i1 %3
}
define i1 @select-to-and.not(i32 %x, i32 range(i32 0, 100) %y) {
  %1 = icmp sgt i32 %x, -1
  %2 = icmp slt i32 %x, %y
  %3 = select i1 %1, i1 %2, i1 false
  ret i1 %3
}

; check: @select-to-or(
; check: %1 = or i32 %x, %y
; check: %2 = icmp ne i32 %1, 0
define i1 @select-to-or(i32 %x, i32 noundef %y) {
  %1 = icmp ne i32 %x, 0
  %2 = icmp ne i32 %y, 0
  %3 = select i1 %1, i1 true, i1 %2
  ret i1 %3
}
define i1 @select-to-or.not(i32 %x, i32 %y) {
  %1 = icmp ne i32 %x, 0
  %2 = icmp ne i32 %y, 0
  %3 = select i1 %1, i1 true, i1 %2
  ret i1 %3
}

; check: @select-to-not(
; check: %1 = icmp sle i32 %y, %x
define i1 @select-to-not(i32 %x, i32 %y) {
  %1 = icmp slt i32 %x, %y
  %2 = select i1 %1, i1 false, i1 true
  ret i1 %2
}
define i1 @select-to-not.not(i32 %x, i32 %y, i1 %b) {
  %1 = icmp slt i32 %x, %y
  %2 = select i1 %1, i1 false, i1 %b
  ret i1 %2
}

; check: @eq-of-choice(
; check: ret i1 %c
define i1 @eq-of-choice(i1 %c) {
  %1 = select i1 %c, i32 12, i32 10
  %2 = icmp eq i32 %1, 12
  ret i1 %2
}
define i1 @eq-of-choice.not(i1 %c) {
  %1 = select i1 %c, i32 12, i32 10
  %2 = icmp ult i32 %1, 12
  ret i1 %2
}

; check: @ne-of-choice(
; check: ret i1 true
define i1 @ne-of-choice(i1 %c) {
  %1 = select i1 %c, i32 255, i32 -256
  %2 = icmp ne i32 %1, 12
  ret i1 %2
}
define i1 @ne-of-choice.not(i1 %c) {
  %1 = select i1 %c, i32 255, i32 -256
  %2 = icmp ugt i32 %1, 12
  ret i1 %2
}

; check: @add-to-choice(
; check: %1 = select i1 %c, i32 21, i32 19
define i32 @add-to-choice(i1 %c) {
  %1 = select i1 %c, i32 12, i32 10
  %2 = add i32 %1, 9
  ret i32 %2
}
define i32 @add-to-choice.not(i1 %c) {
  %1 = select i1 %c, i32 12, i32 10
  %2 = xor i32 %1, 9
  ret i32 %2
}

; check: @shl-of-choice(
; check: %1 = select i1 %c, i32 96, i32 80
define i32 @shl-of-choice(i1 %c) {
  %1 = select i1 %c, i32 12, i32 10
  %2 = shl i32 %1, 3
  ret i32 %2
}
define i32 @shl-of-choice.not(i1 %c, i32 %u) {
  %1 = select i1 %c, i32 12, i32 10
  %2 = shl i32 %1, %u
  ret i32 %2
}

; check: @zext-of-choice(
; check: %1 = select i1 %c, i32 12, i32 10
define i32 @zext-of-choice(i1 %c) {
  %1 = select i1 %c, i16 12, i16 10
  %2 = zext i16 %1 to i32
  ret i32 %2
}
define i32 @zext-of-choice.not(i1 %c, i16 %u) {
  %1 = select i1 %c, i16 12, i16 %u
  %2 = zext i16 %1 to i32
  ret i32 %2
}

; check: @trunc-of-choice(
; check: %1 = select i1 %c, i32 12, i32 10
define i32 @trunc-of-choice(i1 %c) {
  %1 = select i1 %c, i64 12, i64 10
  %2 = trunc i64 %1 to i32
  ret i32 %2
}
define i32 @trunc-of-choice.not(i1 %c, i64 %u) {
  %1 = select i1 %c, i64 12, i64 %u
  %2 = trunc i64 %1 to i32
  ret i32 %2
}

; check: @factor-add-from-select(
; check: %1 = select i1 %c, i32 %y, i32 %z
; check: %2 = add i32 %x, %1
define i32 @factor-add-from-select(i1 %c, i32 %x, i32 %y, i32 %z) {
  %1 = add i32 %x, %y
  %2 = add i32 %x, %z
  %3 = select i1 %c, i32 %1, i32 %2
  ret i32 %3
}
define i32 @factor-add-from-select.not(i1 %c, i32 %x, i32 %y, i32 %u, i32 %z) {
  %1 = add i32 %x, %y
  %2 = add i32 %u, %z
  %3 = select i1 %c, i32 %1, i32 %2
  ret i32 %3
}

; check: @slt-to-smin(
; check: %1 = call i32 @llvm.smin.i32(i32 %x, i32 %y)
define i32 @slt-to-smin(i32 %x, i32 %y) {
  %1 = icmp slt i32 %x, %y
  %2 = select i1 %1, i32 %x, i32 %y
  ret i32 %2
}
define i32 @slt-to-smin.not(i32 %x, i32 %y, i32 %u) {
  %1 = icmp slt i32 %x, %y
  %2 = select i1 %1, i32 %x, i32 %u
  ret i32 %2
}

; check: @slt-to-smax(
; check: %1 = call i32 @llvm.smax.i32(i32 %x, i32 %y)
define i32 @slt-to-smax(i32 %x, i32 %y) {
  %1 = icmp slt i32 %x, %y
  %2 = select i1 %1, i32 %y, i32 %x
  ret i32 %2
}
define i32 @slt-to-smax.not(i32 %x, i32 %y, i32 %u) {
  %1 = icmp slt i32 %x, %y
  %2 = select i1 %1, i32 %y, i32 %u
  ret i32 %2
}

; check: @sle-to-smin(
; check: %1 = call i32 @llvm.smin.i32(i32 %x, i32 %y)
define i32 @sle-to-smin(i32 %x, i32 %y) {
  %1 = icmp sle i32 %x, %y
  %2 = select i1 %1, i32 %x, i32 %y
  ret i32 %2
}
define i32 @sle-to-smin.not(i32 %x, i32 %y, i32 %u) {
  %1 = icmp sle i32 %x, %y
  %2 = select i1 %1, i32 %x, i32 %u
  ret i32 %2
}

; check: @sle-to-smax(
; check: %1 = call i32 @llvm.smax.i32(i32 %x, i32 %y)
define i32 @sle-to-smax(i32 %x, i32 %y) {
  %1 = icmp sle i32 %x, %y
  %2 = select i1 %1, i32 %y, i32 %x
  ret i32 %2
}
define i32 @sle-to-smax.not(i32 %x, i32 %y, i32 %u) {
  %1 = icmp sle i32 %x, %y
  %2 = select i1 %1, i32 %y, i32 %u
  ret i32 %2
}

; check: @ult-to-umin(
; check: %1 = call i32 @llvm.umin.i32(i32 %x, i32 %y)
define i32 @ult-to-umin(i32 %x, i32 %y) {
  %1 = icmp ult i32 %x, %y
  %2 = select i1 %1, i32 %x, i32 %y
  ret i32 %2
}
define i32 @ult-to-umin.not(i32 %x, i32 %y, i32 %u) {
  %1 = icmp ult i32 %x, %y
  %2 = select i1 %1, i32 %x, i32 %u
  ret i32 %2
}

; check: @ult-to-umax(
; check: %1 = call i32 @llvm.umax.i32(i32 %x, i32 %y)
define i32 @ult-to-umax(i32 %x, i32 %y) {
  %1 = icmp ult i32 %x, %y
  %2 = select i1 %1, i32 %y, i32 %x
  ret i32 %2
}
define i32 @ult-to-umax.not(i32 %x, i32 %y, i32 %u) {
  %1 = icmp ult i32 %x, %y
  %2 = select i1 %1, i32 %y, i32 %u
  ret i32 %2
}

; check: @ule-to-umin(
; check: %1 = call i32 @llvm.umin.i32(i32 %x, i32 %y)
define i32 @ule-to-umin(i32 %x, i32 %y) {
  %1 = icmp ule i32 %x, %y
  %2 = select i1 %1, i32 %x, i32 %y
  ret i32 %2
}
define i32 @ule-to-umin.not(i32 %x, i32 %y, i32 %u) {
  %1 = icmp ule i32 %x, %y
  %2 = select i1 %1, i32 %x, i32 %u
  ret i32 %2
}

; check: @ule-to-umax(
; check: %1 = call i32 @llvm.umax.i32(i32 %x, i32 %y)
define i32 @ule-to-umax(i32 %x, i32 %y) {
  %1 = icmp ule i32 %x, %y
  %2 = select i1 %1, i32 %y, i32 %x
  ret i32 %2
}
define i32 @ule-to-umax.not(i32 %x, i32 %y, i32 %u) {
  %1 = icmp ule i32 %x, %y
  %2 = select i1 %1, i32 %y, i32 %u
  ret i32 %2
}

; check: @clamp-below(
; check: %1 = call i32 @llvm.smin.i32(i32 %x, i32 255)
; check: %2 = call i32 @llvm.smax.i32(i32 %1, i32 0)
define i32 @clamp-below(i32 %x) {
  %1 = icmp slt i32 %x, 0
  %2 = call i32 @llvm.smin.i32(i32 %x, i32 255)
  %3 = select i1 %1, i32 0, i32 %2
  ret i32 %3
}
define i32 @clamp-below.not(i32 %x, i32 %y) {
  %1 = icmp slt i32 %x, 0
  %2 = call i32 @llvm.smin.i32(i32 %x, i32 %y)
  %3 = select i1 %1, i32 0, i32 %2
  ret i32 %3
}

; check: @clamp-above(
; check: %1 = call i32 @llvm.smax.i32(i32 %x, i32 0)
; check: %2 = call i32 @llvm.smin.i32(i32 %1, i32 255)
define i32 @clamp-above(i32 %x) {
  %1 = icmp sgt i32 %x, 255
  %2 = call i32 @llvm.smax.i32(i32 %x, i32 0)
  %3 = select i1 %1, i32 255, i32 %2
  ret i32 %3
}
define i32 @clamp-above.not(i32 %x, i32 %y) {
  %1 = icmp sgt i32 %x, 255
  %2 = call i32 @llvm.smax.i32(i32 %x, i32 %y)
  %3 = select i1 %1, i32 255, i32 %2
  ret i32 %3
}

; check: @saturating-sub(
; check: %1 = call i32 @llvm.umax.i32(i32 %x, i32 %y)
; check: %2 = sub i32 %1, %y
define i32 @saturating-sub(i32 %x, i32 %y) {
  %1 = icmp ugt i32 %x, %y
  %2 = sub i32 %x, %y
  %3 = select i1 %1, i32 %2, i32 0
  ret i32 %3
}
define i32 @saturating-sub.not(i32 %x, i32 %y, i32 %u) {
  %1 = icmp ugt i32 %x, %y
  %2 = sub i32 %x, %u
  %3 = select i1 %1, i32 %2, i32 0
  ret i32 %3
}

; check: @smin-decided(
; check: ret i32 %x
define i32 @smin-decided(i32 range(i32 -16, 0) %x, i32 range(i32 0, 16) %y) {
  %1 = call i32 @llvm.smin.i32(i32 %x, i32 %y)
  ret i32 %1
}
define i32 @smin-decided.not(i32 %x, i32 range(i32 0, 16) %y) {
  %1 = call i32 @llvm.smin.i32(i32 %x, i32 %y)
  ret i32 %1
}

; check: @smax-decided(
; check: ret i32 %x
define i32 @smax-decided(i32 range(i32 0, 16) %x, i32 range(i32 -16, 0) %y) {
  %1 = call i32 @llvm.smax.i32(i32 %x, i32 %y)
  ret i32 %1
}
define i32 @smax-decided.not(i32 %x, i32 range(i32 -16, 0) %y) {
  %1 = call i32 @llvm.smax.i32(i32 %x, i32 %y)
  ret i32 %1
}

; check: @umin-decided(
; check: ret i32 %x
define i32 @umin-decided(i32 range(i32 0, 256) %x, i32 range(i32 -16, 0) %y) {
  %1 = call i32 @llvm.umin.i32(i32 %x, i32 %y)
  ret i32 %1
}
define i32 @umin-decided.not(i32 %x, i32 range(i32 -16, 0) %y) {
  %1 = call i32 @llvm.umin.i32(i32 %x, i32 %y)
  ret i32 %1
}

; check: @umax-decided(
; check: ret i32 %x
define i32 @umax-decided(i32 range(i32 256, 512) %x, i32 range(i32 0, 256) %y) {
  %1 = call i32 @llvm.umax.i32(i32 %x, i32 %y)
  ret i32 %1
}
define i32 @umax-decided.not(i32 range(i32 0, 1024) %x, i32 range(i32 0, 256) %y) {
  %1 = call i32 @llvm.umax.i32(i32 %x, i32 %y)
  ret i32 %1
}

; check: @smin-smin-constants(
; check: %1 = call i32 @llvm.smin.i32(i32 %x, i32 10)
define i32 @smin-smin-constants(i32 %x) {
  %1 = call i32 @llvm.smin.i32(i32 %x, i32 12)
  %2 = call i32 @llvm.smin.i32(i32 %1, i32 10)
  ret i32 %2
}
define i32 @smin-smin-constants.not(i32 %x) {
  %1 = call i32 @llvm.umin.i32(i32 %x, i32 12)
  %2 = call i32 @llvm.smin.i32(i32 %1, i32 10)
  ret i32 %2
}

; check: @smax-smax-constants(
; check: %1 = call i32 @llvm.smax.i32(i32 %x, i32 12)
define i32 @smax-smax-constants(i32 %x) {
  %1 = call i32 @llvm.smax.i32(i32 %x, i32 12)
  %2 = call i32 @llvm.smax.i32(i32 %1, i32 10)
  ret i32 %2
}
define i32 @smax-smax-constants.not(i32 %x) {
  %1 = call i32 @llvm.umax.i32(i32 %x, i32 12)
  %2 = call i32 @llvm.smax.i32(i32 %1, i32 10)
  ret i32 %2
}

; check: @umin-umin-constants(
; check: %1 = call i32 @llvm.umin.i32(i32 %x, i32 10)
define i32 @umin-umin-constants(i32 %x) {
  %1 = call i32 @llvm.umin.i32(i32 %x, i32 12)
  %2 = call i32 @llvm.umin.i32(i32 %1, i32 10)
  ret i32 %2
}
define i32 @umin-umin-constants.not(i32 %x) {
  %1 = call i32 @llvm.smin.i32(i32 %x, i32 12)
  %2 = call i32 @llvm.umin.i32(i32 %1, i32 10)
  ret i32 %2
}

; check: @negative-to-abs(
; check: %1 = call i32 @llvm.abs.i32(i32 %x, i1 false)
define i32 @negative-to-abs(i32 %x) {
  %1 = icmp slt i32 %x, 0
  %2 = sub i32 0, %x
  %3 = select i1 %1, i32 %2, i32 %x
  ret i32 %3
}
define i32 @negative-to-abs.not(i32 %x, i32 %u) {
  %1 = icmp slt i32 %x, 0
  %2 = sub i32 0, %x
  %3 = select i1 %1, i32 %2, i32 %u
  ret i32 %3
}

; check: @positive-to-abs(
; check: %1 = call i32 @llvm.abs.i32(i32 %x, i1 false)
define i32 @positive-to-abs(i32 %x) {
  %1 = icmp sgt i32 %x, 0
  %2 = sub i32 0, %x
  %3 = select i1 %1, i32 %x, i32 %2
  ret i32 %3
}
define i32 @positive-to-abs.not(i32 %x) {
  %1 = icmp sgt i32 %x, 0
  %2 = sub i32 1, %x
  %3 = select i1 %1, i32 %x, i32 %2
  ret i32 %3
}

; check: @sum-xor-to-abs(
; check: %1 = call i32 @llvm.abs.i32(i32 %x, i1 false)
define i32 @sum-xor-to-abs(i32 %x) {
  %1 = ashr i32 %x, 31
  %2 = add i32 %x, %1
  %3 = xor i32 %2, %1
  ret i32 %3
}
define i32 @sum-xor-to-abs.not(i32 %x) {
  %1 = ashr i32 %x, 30
  %2 = add i32 %x, %1
  %3 = xor i32 %2, %1
  ret i32 %3
}

; check: @xor-sub-to-abs(
; check: %1 = call i32 @llvm.abs.i32(i32 %x, i1 false)
define i32 @xor-sub-to-abs(i32 %x) {
  %1 = ashr i32 %x, 31
  %2 = xor i32 %x, %1
  %3 = sub i32 %2, %1
  ret i32 %3
}
define i32 @xor-sub-to-abs.not(i32 %x) {
  %1 = ashr i32 %x, 30
  %2 = xor i32 %x, %1
  %3 = sub i32 %2, %1
  ret i32 %3
}

; check: @abs-of-positive(
; check: ret i32 %x
define i32 @abs-of-positive(i32 range(i32 0, 2) %x) {
  %1 = call i32 @llvm.abs.i32(i32 %x, i1 false)
  ret i32 %1
}
define i32 @abs-of-positive.not(i32 %x) {
  %1 = call i32 @llvm.abs.i32(i32 %x, i1 false)
  ret i32 %1
}

; check: @abs-of-neg(
; check: %1 = call i32 @llvm.abs.i32(i32 %x, i1 false)
define i32 @abs-of-neg(i32 %x) {
  %1 = sub i32 0, %x
  %2 = call i32 @llvm.abs.i32(i32 %1, i1 false)
  ret i32 %2
}
define i32 @abs-of-neg.not(i32 %x) {
  %1 = sub i32 1, %x
  %2 = call i32 @llvm.abs.i32(i32 %1, i1 false)
  ret i32 %2
}

declare i32 @llvm.abs.i32(i32, i1)
declare i32 @llvm.smax.i32(i32, i32)
declare i32 @llvm.smin.i32(i32, i32)
declare i32 @llvm.umax.i32(i32, i32)
declare i32 @llvm.umin.i32(i32, i32)
