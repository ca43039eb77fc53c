; run: opt --passes=simplify --remarks
; twins: .not
; Each rule of comparisons.rules fires in the function of its name, and the twin after it is left alone.

; check: @eq-self(
; check: ret i1 true
define i1 @eq-self(i32 %x) {
  %1 = icmp eq i32 %x, %x
  ret i1 %1
}
define i1 @eq-self.not(i32 %x, i32 %u) {
  %1 = icmp eq i32 %x, %u
  ret i1 %1
}

; check: @ne-self(
; check: ret i1 false
define i1 @ne-self(i32 %x) {
  %1 = icmp ne i32 %x, %x
  ret i1 %1
}
define i1 @ne-self.not(i32 %x, i32 %u) {
  %1 = icmp ne i32 %x, %u
  ret i1 %1
}

; check: @ult-self(
; check: ret i1 false
define i1 @ult-self(i32 %x) {
  %1 = icmp ult i32 %x, %x
  ret i1 %1
}
define i1 @ult-self.not(i32 %x, i32 %u) {
  %1 = icmp ult i32 %x, %u
  ret i1 %1
}

; check: @ule-self(
; check: ret i1 true
define i1 @ule-self(i32 %x) {
  %1 = icmp ule i32 %x, %x
  ret i1 %1
}
define i1 @ule-self.not(i32 %x, i32 %u) {
  %1 = icmp ule i32 %x, %u
  ret i1 %1
}

; check: @slt-self(
; check: ret i1 false
define i1 @slt-self(i32 %x) {
  %1 = icmp slt i32 %x, %x
  ret i1 %1
}
define i1 @slt-self.not(i32 %x, i32 %u) {
  %1 = icmp slt i32 %x, %u
  ret i1 %1
}

; check: @sle-self(
; check: ret i1 true
define i1 @sle-self(i32 %x) {
  %1 = icmp sle i32 %x, %x
  ret i1 %1
}
define i1 @sle-self.not(i32 %x, i32 %u) {
  %1 = icmp sle i32 %x, %u
  ret i1 %1
}

; check: @not-eq(
; check: %1 = icmp ne i32 %x, %y
define i1 @not-eq(i32 %x, i32 %y) {
  %1 = icmp eq i32 %x, %y
  %2 = xor i1 %1, true
  ret i1 %2
}
define i1 @not-eq.not(i32 %x, i32 %y, i1 %u) {
  %1 = icmp eq i32 %x, %y
  %2 = xor i1 %1, %u
  ret i1 %2
}

; check: @not-ne(
; check: %1 = icmp eq i32 %x, %y
define i1 @not-ne(i32 %x, i32 %y) {
  %1 = icmp ne i32 %x, %y
  %2 = xor i1 %1, true
  ret i1 %2
}
define i1 @not-ne.not(i32 %x, i32 %y, i1 %u) {
  %1 = icmp ne i32 %x, %y
  %2 = xor i1 %1, %u
  ret i1 %2
}

; check: @not-ult(
; check: %1 = icmp ule i32 %y, %x
define i1 @not-ult(i32 %x, i32 %y) {
  %1 = icmp ult i32 %x, %y
  %2 = xor i1 %1, true
  ret i1 %2
}
define i1 @not-ult.not(i32 %x, i32 %y, i1 %u) {
  %1 = icmp ult i32 %x, %y
  %2 = xor i1 %1, %u
  ret i1 %2
}

; check: @not-ule(
; check: %1 = icmp ult i32 %y, %x
define i1 @not-ule(i32 %x, i32 %y) {
  %1 = icmp ule i32 %x, %y
  %2 = xor i1 %1, true
  ret i1 %2
}
define i1 @not-ule.not(i32 %x, i32 %y, i1 %u) {
  %1 = icmp ule i32 %x, %y
  %2 = xor i1 %1, %u
  ret i1 %2
}

; check: @not-slt(
; check: %1 = icmp sle i32 %y, %x
define i1 @not-slt(i32 %x, i32 %y) {
  %1 = icmp slt i32 %x, %y
  %2 = xor i1 %1, true
  ret i1 %2
}
define i1 @not-slt.not(i32 %x, i32 %y, i1 %u) {
  %1 = icmp slt i32 %x, %y
  %2 = xor i1 %1, %u
  ret i1 %2
}

; check: @not-sle(
; check: %1 = icmp slt i32 %y, %x
define i1 @not-sle(i32 %x, i32 %y) {
  %1 = icmp sle i32 %x, %y
  %2 = xor i1 %1, true
  ret i1 %2
}
define i1 @not-sle.not(i32 %x, i32 %y, i1 %u) {
  %1 = icmp sle i32 %x, %y
  %2 = xor i1 %1, %u
  ret i1 %2
}

; check: @eq-never(
; check: ret i1 false
define i1 @eq-never(i32 %x) {
  %1 = shl i32 %x, 1
  %2 = icmp eq i32 %1, 7
  ret i1 %2
}
define i1 @eq-never.not(i32 %x) {
  %1 = shl i32 %x, 1
  %2 = icmp eq i32 %1, 6
  ret i1 %2
}

; check: @ne-always(
; check: ret i1 true
define i1 @ne-always(i32 %x) {
  %1 = shl i32 %x, 1
  %2 = icmp ne i32 %1, 7
  ret i1 %2
}
define i1 @ne-always.not(i32 %x) {
  %1 = shl i32 %x, 1
  %2 = icmp ne i32 %1, 6
  ret i1 %2
}

; check: @ult-always(
; check: ret i1 true
define i1 @ult-always(i32 range(i32 0, 16) %x, i32 %y) {
  %1 = xor i32 %x, %y
  %2 = xor i32 %1, %y
  %3 = icmp ult i32 %2, 16
  ret i1 %3
}
define i1 @ult-always.not(i32 range(i32 0, 16) %x, i32 %y, i32 %z) {
  %1 = xor i32 %x, %y
  %2 = xor i32 %1, %z
  %3 = icmp ult i32 %2, 16
  ret i1 %3
}

; check: @ult-never(
; check: ret i1 false
define i1 @ult-never(i32 range(i32 0, 16) %x, i32 %y) {
  %1 = xor i32 %x, %y
  %2 = xor i32 %1, %y
  %3 = icmp ugt i32 %2, 15
  ret i1 %3
}
define i1 @ult-never.not(i32 range(i32 0, 16) %x, i32 %y, i32 %z) {
  %1 = xor i32 %x, %y
  %2 = xor i32 %1, %z
  %3 = icmp ugt i32 %2, 15
  ret i1 %3
}

; check: @ule-always(
; check: ret i1 true
define i1 @ule-always(i32 range(i32 0, 16) %x, i32 %y, i32 range(i32 16, 32) %z) {
  %1 = xor i32 %x, %y
  %2 = xor i32 %1, %y
  %3 = icmp ule i32 %2, %z
  ret i1 %3
}
define i1 @ule-always.not(i32 range(i32 0, 16) %x, i32 %y, i32 %u, i32 range(i32 16, 32) %z) {
  %1 = xor i32 %x, %y
  %2 = xor i32 %1, %u
  %3 = icmp ule i32 %2, %z
  ret i1 %3
}

; check: @ule-never(
; check: ret i1 false
define i1 @ule-never(i32 range(i32 0, 16) %x, i32 %y, i32 range(i32 16, 32) %z) {
  %1 = xor i32 %x, %y
  %2 = xor i32 %1, %y
  %3 = icmp uge i32 %2, %z
  ret i1 %3
}
define i1 @ule-never.not(i32 range(i32 0, 16) %x, i32 %y, i32 %u, i32 range(i32 16, 32) %z) {
  %1 = xor i32 %x, %y
  %2 = xor i32 %1, %u
  %3 = icmp uge i32 %2, %z
  ret i1 %3
}

; check: @slt-always(
; check: ret i1 true
define i1 @slt-always(i32 range(i32 0, 16) %x, i32 %y) {
  %1 = xor i32 %x, %y
  %2 = xor i32 %1, %y
  %3 = icmp slt i32 %2, 16
  ret i1 %3
}
define i1 @slt-always.not(i32 range(i32 0, 16) %x, i32 %y, i32 %z) {
  %1 = xor i32 %x, %y
  %2 = xor i32 %1, %z
  %3 = icmp slt i32 %2, 16
  ret i1 %3
}

; check: @slt-never(
; check: ret i1 false
define i1 @slt-never(i32 range(i32 0, 16) %x, i32 %y) {
  %1 = xor i32 %x, %y
  %2 = xor i32 %1, %y
  %3 = icmp sgt i32 %2, 15
  ret i1 %3
}
define i1 @slt-never.not(i32 range(i32 0, 16) %x, i32 %y, i32 %z) {
  %1 = xor i32 %x, %y
  %2 = xor i32 %1, %z
  %3 = icmp sgt i32 %2, 15
  ret i1 %3
}

; check: @sle-always(
; check: ret i1 true
define i1 @sle-always(i32 range(i32 0, 16) %x, i32 %y, i32 range(i32 16, 32) %z) {
  %1 = xor i32 %x, %y
  %2 = xor i32 %1, %y
  %3 = icmp sle i32 %2, %z
  ret i1 %3
}
define i1 @sle-always.not(i32 range(i32 0, 16) %x, i32 %y, i32 %u, i32 range(i32 16, 32) %z) {
  %1 = xor i32 %x, %y
  %2 = xor i32 %1, %u
  %3 = icmp sle i32 %2, %z
  ret i1 %3
}

; check: @sle-never(
; check: ret i1 false
define i1 @sle-never(i32 range(i32 0, 16) %x, i32 %y, i32 range(i32 16, 32) %z) {
  %1 = xor i32 %x, %y
  %2 = xor i32 %1, %y
  %3 = icmp sge i32 %2, %z
  ret i1 %3
}
define i1 @sle-never.not(i32 range(i32 0, 16) %x, i32 %y, i32 %u, i32 range(i32 16, 32) %z) {
  %1 = xor i32 %x, %y
  %2 = xor i32 %1, %u
  %3 = icmp sge i32 %2, %z
  ret i1 %3
}

; check: @slt-of-positives(
; check: %1 = icmp ult i8 %x, %y
define i1 @slt-of-positives(i8 %x, i8 %y) {
  %1 = zext i8 %x to i32
  %2 = zext i8 %y to i32
  %3 = icmp slt i32 %1, %2
  ret i1 %3
}
define i1 @slt-of-positives.not(i8 %x, i8 %y) {
  %1 = zext i8 %x to i32
  %2 = sext i8 %y to i32
  %3 = icmp slt i32 %1, %2
  ret i1 %3
}

; check: @ule-to-ult(
; check: %1 = icmp ult i32 %x, 10
define i1 @ule-to-ult(i32 %x) {
  %1 = zext i32 %x to i64
  %2 = icmp ule i64 %1, 9
  ret i1 %2
}
define i1 @ule-to-ult.not(i64 %x) {
  %1 = add i64 %x, 1
  %2 = icmp ule i64 %1, 9
  ret i1 %2
}

; check: @uge-to-ugt(
; check: %1 = icmp ugt i32 %x, 8
define i1 @uge-to-ugt(i32 %x) {
  %1 = zext i32 %x to i64
  %2 = icmp uge i64 %1, 9
  ret i1 %2
}
define i1 @uge-to-ugt.not(i64 %x) {
  %1 = add i64 %x, 1
  %2 = icmp uge i64 %1, 9
  ret i1 %2
}

; check: @sle-to-slt(
; check: %1 = icmp slt i32 %x, 10
define i1 @sle-to-slt(i32 %x) {
  %1 = sext i32 %x to i64
  %2 = icmp sle i64 %1, 9
  ret i1 %2
}
define i1 @sle-to-slt.not(i64 %x) {
  %1 = add i64 %x, 1
  %2 = icmp sle i64 %1, 9
  ret i1 %2
}

; check: @sge-to-sgt(
; check: %1 = icmp sgt i32 %x, 8
define i1 @sge-to-sgt(i32 %x) {
  %1 = sext i32 %x to i64
  %2 = icmp sge i64 %1, 9
  ret i1 %2
}
define i1 @sge-to-sgt.not(i64 %x) {
  %1 = add i64 %x, 1
  %2 = icmp sge i64 %1, 9
  ret i1 %2
}

; check: @ugt-zero-to-ne(
; check: %1 = icmp ne i32 %x, %y
define i1 @ugt-zero-to-ne(i32 %x, i32 %y) {
  %1 = sub i32 %x, %y
  %2 = icmp ugt i32 %1, 0
  ret i1 %2
}
define i1 @ugt-zero-to-ne.not(i32 %x, i32 %y) {
  %1 = sub i32 %x, %y
  %2 = icmp ugt i32 %1, 1
  ret i1 %2
}

; check: @eq-true(
; check: ret i1 %b
define i1 @eq-true(i1 %b) {
  %1 = icmp eq i1 %b, true
  ret i1 %1
}
define i1 @eq-true.not(i1 %b) {
  %1 = icmp ult i1 %b, true
  ret i1 %1
}

; check: @eq-false(
; check: %1 = icmp sle i32 %y, %x
define i1 @eq-false(i32 %x, i32 %y) {
  %1 = icmp slt i32 %x, %y
  %2 = icmp eq i1 %1, false
  ret i1 %2
}
define i1 @eq-false.not(i32 %x, i32 %y, i1 %b) {
  %1 = icmp slt i32 %x, %y
  %2 = icmp eq i1 %1, %b
  ret i1 %2
}

; check: @ne-false(
; check: ret i1 %b
define i1 @ne-false(i1 %b) {
  %1 = icmp ne i1 %b, false
  ret i1 %1
}
define i1 @ne-false.not(i1 %b) {
  %1 = icmp slt i1 %b, false
  ret i1 %1
}

; check: @eq-zexts(
; check: %1 = icmp eq i16 %x, %y
define i1 @eq-zexts(i16 %x, i16 %y) {
  %1 = zext i16 %x to i32
  %2 = zext i16 %y to i32
  %3 = icmp eq i32 %1, %2
  ret i1 %3
}
define i1 @eq-zexts.not(i16 %x, i16 %y) {
  %1 = zext i16 %x to i32
  %2 = sext i16 %y to i32
  %3 = icmp eq i32 %1, %2
  ret i1 %3
}

; check: @ne-zexts(
; check: %1 = icmp ne i16 %x, %y
define i1 @ne-zexts(i16 %x, i16 %y) {
  %1 = zext i16 %x to i32
  %2 = zext i16 %y to i32
  %3 = icmp ne i32 %1, %2
  ret i1 %3
}
define i1 @ne-zexts.not(i16 %x, i16 %y) {
  %1 = zext i16 %x to i32
  %2 = sext i16 %y to i32
  %3 = icmp ne i32 %1, %2
  ret i1 %3
}

; check: @ult-zexts(
; check: %1 = icmp ult i16 %x, %y
define i1 @ult-zexts(i16 %x, i16 %y) {
  %1 = zext i16 %x to i32
  %2 = zext i16 %y to i32
  %3 = icmp ult i32 %1, %2
  ret i1 %3
}
define i1 @ult-zexts.not(i16 %x, i16 %y) {
  %1 = zext i16 %x to i32
  %2 = sext i16 %y to i32
  %3 = icmp ult i32 %1, %2
  ret i1 %3
}

; check: @eq-sexts(
; check: %1 = icmp eq i16 %x, %y
define i1 @eq-sexts(i16 %x, i16 %y) {
  %1 = sext i16 %x to i32
  %2 = sext i16 %y to i32
  %3 = icmp eq i32 %1, %2
  ret i1 %3
}
define i1 @eq-sexts.not(i16 %x, i16 %y) {
  %1 = sext i16 %x to i32
  %2 = zext i16 %y to i32
  %3 = icmp eq i32 %1, %2
  ret i1 %3
}

; check: @slt-sexts(
; check: %1 = icmp slt i16 %x, %y
define i1 @slt-sexts(i16 %x, i16 %y) {
  %1 = sext i16 %x to i32
  %2 = sext i16 %y to i32
  %3 = icmp slt i32 %1, %2
  ret i1 %3
}
define i1 @slt-sexts.not(i16 %x, i16 %y) {
  %1 = sext i16 %x to i32
  %2 = zext i16 %y to i32
  %3 = icmp slt i32 %1, %2
  ret i1 %3
}

; check: @eq-zext-constant(
; check: %1 = icmp eq i16 %x, 12
define i1 @eq-zext-constant(i16 %x) {
  %1 = zext i16 %x to i32
  %2 = icmp eq i32 %1, 12
  ret i1 %2
}
define i1 @eq-zext-constant.not(i16 %x, i32 %u) {
  %1 = zext i16 %x to i32
  %2 = icmp eq i32 %1, %u
  ret i1 %2
}

; check: @ne-zext-constant(
; check: %1 = icmp ne i16 %x, 12
define i1 @ne-zext-constant(i16 %x) {
  %1 = zext i16 %x to i32
  %2 = icmp ne i32 %1, 12
  ret i1 %2
}
define i1 @ne-zext-constant.not(i16 %x, i32 %u) {
  %1 = zext i16 %x to i32
  %2 = icmp ne i32 %1, %u
  ret i1 %2
}

; check: @ult-zext-constant(
; check: %1 = icmp ult i16 %x, 12
define i1 @ult-zext-constant(i16 %x) {
  %1 = zext i16 %x to i32
  %2 = icmp ult i32 %1, 12
  ret i1 %2
}
define i1 @ult-zext-constant.not(i16 %x, i32 %u) {
  %1 = zext i16 %x to i32
  %2 = icmp ult i32 %1, %u
  ret i1 %2
}

; check: @ugt-zext-constant(
; check: %1 = icmp ugt i16 %x, 12
define i1 @ugt-zext-constant(i16 %x) {
  %1 = zext i16 %x to i32
  %2 = icmp ugt i32 %1, 12
  ret i1 %2
}
define i1 @ugt-zext-constant.not(i16 %x) {
  %1 = sext i16 %x to i32
  %2 = icmp ugt i32 %1, 12
  ret i1 %2
}

; check: @eq-sext-constant(
; check: %1 = icmp eq i16 %x, 12
define i1 @eq-sext-constant(i16 %x) {
  %1 = sext i16 %x to i32
  %2 = icmp eq i32 %1, 12
  ret i1 %2
}
define i1 @eq-sext-constant.not(i16 %x, i32 %u) {
  %1 = sext i16 %x to i32
  %2 = icmp eq i32 %1, %u
  ret i1 %2
}

; check: @ne-sext-constant(
; check: %1 = icmp ne i16 %x, 12
define i1 @ne-sext-constant(i16 %x) {
  %1 = sext i16 %x to i32
  %2 = icmp ne i32 %1, 12
  ret i1 %2
}
define i1 @ne-sext-constant.not(i16 %x) {
  %1 = sext i16 %x to i32
  %2 = icmp ugt i32 %1, 12
  ret i1 %2
}

; check: @ult-sext-constant(
; check: %1 = icmp ult i16 %x, 12
define i1 @ult-sext-constant(i16 %x) {
  %1 = sext i16 %x to i32
  %2 = icmp ult i32 %1, 12
  ret i1 %2
}
define i1 @ult-sext-constant.not(i16 %x) {
  %1 = sext i16 %x to i32
  %2 = icmp ult i32 %1, -2147483636
  ret i1 %2
}

; check: @slt-sext-constant(
; check: %1 = icmp slt i16 %x, 12
define i1 @slt-sext-constant(i16 %x) {
  %1 = sext i16 %x to i32
  %2 = icmp slt i32 %1, 12
  ret i1 %2
}
define i1 @slt-sext-constant.not(i16 %x, i32 %u) {
  %1 = sext i16 %x to i32
  %2 = icmp slt i32 %1, %u
  ret i1 %2
}

; check: @sgt-sext-constant(
; check: %1 = icmp sgt i16 %x, 12
define i1 @sgt-sext-constant(i16 %x) {
  %1 = sext i16 %x to i32
  %2 = icmp sgt i32 %1, 12
  ret i1 %2
}
define i1 @sgt-sext-constant.not(i16 %x) {
  %1 = sext i16 %x to i32
  %2 = icmp ugt i32 %1, 12
  ret i1 %2
}

; check: @eq-add-constant(
; check: %1 = icmp eq i32 %x, -2
define i1 @eq-add-constant(i32 %x) {
  %1 = add i32 %x, 12
  %2 = icmp eq i32 %1, 10
  ret i1 %2
}
define i1 @eq-add-constant.not(i32 %x) {
  %1 = add i32 %x, 12
  %2 = icmp ult i32 %1, 10
  ret i1 %2
}

; check: @ne-add-constant(
; check: %1 = icmp ne i32 %x, -2
define i1 @ne-add-constant(i32 %x) {
  %1 = add i32 %x, 12
  %2 = icmp ne i32 %1, 10
  ret i1 %2
}
define i1 @ne-add-constant.not(i32 %x) {
  %1 = xor i32 %x, 12
  %2 = icmp ne i32 %1, 10
  ret i1 %2
}

; check: @eq-xor-constant(
; check: %1 = icmp eq i32 %x, 6
define i1 @eq-xor-constant(i32 %x) {
  %1 = xor i32 %x, 12
  %2 = icmp eq i32 %1, 10
  ret i1 %2
}
define i1 @eq-xor-constant.not(i32 %x) {
  %1 = xor i32 %x, 12
  %2 = icmp ult i32 %1, 10
  ret i1 %2
}

; check: @eq-difference-zero(
; check: %1 = icmp eq i32 %x, %y
define i1 @eq-difference-zero(i32 %x, i32 %y) {
  %1 = sub i32 %x, %y
  %2 = icmp eq i32 %1, 0
  ret i1 %2
}
define i1 @eq-difference-zero.not(i32 %x, i32 %y) {
  %1 = sub i32 %x, %y
  %2 = icmp eq i32 %1, 1
  ret i1 %2
}

; check: @ne-difference-zero(
; check: %1 = icmp ne i32 %x, %y
define i1 @ne-difference-zero(i32 %x, i32 %y) {
  %1 = sub i32 %x, %y
  %2 = icmp ne i32 %1, 0
  ret i1 %2
}
define i1 @ne-difference-zero.not(i32 %x, i32 %y) {
  %1 = sub i32 %x, %y
  %2 = icmp ne i32 %1, 1
  ret i1 %2
}

; check: @eq-xor-zero(
; check: %1 = icmp eq i32 %x, %y
define i1 @eq-xor-zero(i32 %x, i32 %y) {
  %1 = xor i32 %x, %y
  %2 = icmp eq i32 %1, 0
  ret i1 %2
}
define i1 @eq-xor-zero.not(i32 %x, i32 %y) {
  %1 = xor i32 %x, %y
  %2 = icmp eq i32 %1, 1
  ret i1 %2
}

; check: @ne-xor-zero(
; check: %1 = icmp ne i32 %x, %y
define i1 @ne-xor-zero(i32 %x, i32 %y) {
  %1 = xor i32 %x, %y
  %2 = icmp ne i32 %1, 0
  ret i1 %2
}
define i1 @ne-xor-zero.not(i32 %x, i32 %y) {
  %1 = xor i32 %x, %y
  %2 = icmp ne i32 %1, 1
  ret i1 %2
}

; check: @eq-common-term(
; check: %1 = icmp eq i32 %y, %z
define i1 @eq-common-term(i32 %x, i32 %y, i32 %z) {
  %1 = add i32 %x, %y
  %2 = add i32 %x, %z
  %3 = icmp eq i32 %1, %2
  ret i1 %3
}
define i1 @eq-common-term.not(i32 %x, i32 %y, i32 %u, i32 %z) {
  %1 = add i32 %x, %y
  %2 = add i32 %u, %z
  %3 = icmp eq i32 %1, %2
  ret i1 %3
}

; check: @high-bits-clear(
; check: %1 = icmp ult i32 %x, 8
define i1 @high-bits-clear(i32 %x) {
  %1 = lshr i32 %x, 3
  %2 = icmp eq i32 %1, 0
  ret i1 %2
}
define i1 @high-bits-clear.not(i32 %x) {
  %1 = lshr i32 %x, 3
  %2 = icmp eq i32 %1, 1
  ret i1 %2
}

; check: @high-bits-set(
; check: %1 = icmp ugt i32 %x, 7
define i1 @high-bits-set(i32 %x) {
  %1 = lshr i32 %x, 3
  %2 = icmp ne i32 %1, 0
  ret i1 %2
}
define i1 @high-bits-set.not(i32 %x) {
  %1 = lshr i32 %x, 3
  %2 = icmp ne i32 %1, 1
  ret i1 %2
}

; check: @sign-bit-set(
; check: %1 = icmp slt i32 %x, 0
define i1 @sign-bit-set(i32 %x) {
  %1 = and i32 %x, -2147483648
  %2 = icmp ne i32 %1, 0
  ret i1 %2
}
define i1 @sign-bit-set.not(i32 %x) {
  %1 = and i32 %x, -2147483648
  %2 = icmp ne i32 %1, -2147483648
  ret i1 %2
}

; check: @sign-bit-clear(
; check: %1 = icmp sgt i32 %x, -1
define i1 @sign-bit-clear(i32 %x) {
  %1 = and i32 %x, -2147483648
  %2 = icmp eq i32 %1, 0
  ret i1 %2
}
define i1 @sign-bit-clear.not(i32 %x) {
  %1 = and i32 %x, -2147483648
  %2 = icmp eq i32 %1, -2147483648
  ret i1 %2
}

; check: @sign-as-number(
; check: %1 = lshr i32 %x, 31
define i32 @sign-as-number(i32 %x) {
  %1 = icmp slt i32 %x, 0
  %2 = zext i1 %1 to i32
  ret i32 %2
}
define i32 @sign-as-number.not(i32 %x) {
  %1 = icmp slt i32 %x, 1
  %2 = zext i1 %1 to i32
  ret i32 %2
}

; check: @bit-as-number(
; check: ret i8 %x
define i8 @bit-as-number(i8 range(i8 0, 2) %x) {
  %1 = icmp ne i8 %x, 0
  %2 = zext i1 %1 to i8
  ret i8 %2
}
define i8 @bit-as-number.not(i8 range(i8 0, 4) %x) {
  %1 = icmp ne i8 %x, 0
  %2 = zext i1 %1 to i8
  ret i8 %2
}

; check: @within-bounds(
; check: %1 = icmp ult i32 %x, %y
define i1 @within-bounds(i32 %x, i32 range(i32 0, 16) %y) {
  %1 = icmp sgt i32 %x, -1
  %2 = icmp slt i32 %x, %y
  %3 = and i1 %1, %2
  ret i1 %3
}
define i1 @within-bounds.not(i32 %x, i32 %y) {
  %1 = icmp sgt i32 %x, -1
  %2 = icmp slt i32 %x, %y
  %3 = and i1 %1, %2
  ret i1 %3
}

; check: @out-of-bounds(
; check: %1 = icmp ule i32 %y, %x
define i1 @out-of-bounds(i32 %x, i32 range(i32 0, 256) %y) {
  %1 = icmp slt i32 %x, 0
  %2 = icmp sge i32 %x, %y
  %3 = or i1 %1, %2
  ret i1 %3
}
define i1 @out-of-bounds.not(i32 %x, i32 %y) {
  %1 = icmp slt i32 %x, 0
  %2 = icmp sge i32 %x, %y
  %3 = or i1 %1, %2
  ret i1 %3
}

; check: @both-zero(
; check: %1 = or i32 %x, %y
; check: %2 = icmp eq i32 %1, 0
define i1 @both-zero(i32 %x, i32 %y) {
  %1 = icmp eq i32 %x, 0
  %2 = icmp eq i32 %y, 0
  %3 = and i1 %1, %2
  ret i1 %3
}
define i1 @both-zero.not(i32 %x, i32 %y) {
  %1 = icmp eq i32 %x, 0
  %2 = icmp eq i32 %y, 1
  %3 = and i1 %1, %2
  ret i1 %3
}

; check: @either-not-zero(
; check: %1 = or i32 %x, %y
; check: %2 = icmp ne i32 %1, 0
define i1 @either-not-zero(i32 %x, i32 %y) {
  %1 = icmp ne i32 %x, 0
  %2 = icmp ne i32 %y, 0
  %3 = or i1 %1, %2
  ret i1 %3
}
define i1 @either-not-zero.not(i32 %x, i32 %y) {
  %1 = icmp ne i32 %x, 0
  %2 = icmp ne i32 %y, 1
  %3 = or i1 %1, %2
  ret i1 %3
}

; check: @below-or-equal(
; check: %1 = icmp ule i32 %x, %y
define i1 @below-or-equal(i32 %x, i32 %y) {
  %1 = icmp ult i32 %x, %y
  %2 = icmp eq i32 %x, %y
  %3 = or i1 %1, %2
  ret i1 %3
}
define i1 @below-or-equal.not(i32 %x, i32 %y, i32 %u) {
  %1 = icmp ult i32 %x, %y
  %2 = icmp eq i32 %x, %u
  %3 = or i1 %1, %2
  ret i1 %3
}

; check: @less-or-equal(
; check: %1 = icmp sle i32 %x, %y
define i1 @less-or-equal(i32 %x, i32 %y) {
  %1 = icmp slt i32 %x, %y
  %2 = icmp eq i32 %x, %y
  %3 = or i1 %1, %2
  ret i1 %3
}
define i1 @less-or-equal.not(i32 %x, i32 %y, i32 %u) {
  %1 = icmp slt i32 %x, %y
  %2 = icmp eq i32 %x, %u
  %3 = or i1 %1, %2
  ret i1 %3
}

; check: @less-than-both(
; check: %1 = icmp slt i32 %x, 10
define i1 @less-than-both(i32 %x) {
  %1 = icmp slt i32 %x, 12
  %2 = icmp slt i32 %x, 10
  %3 = and i1 %1, %2
  ret i1 %3
}
define i1 @less-than-both.not(i32 %x, i32 %u) {
  %1 = icmp slt i32 %x, 12
  %2 = icmp slt i32 %u, 10
  %3 = and i1 %1, %2
  ret i1 %3
}
