; run: scripted
; An undef may be another value at each use.
define i32 @used_twice() {
  %slot = alloca i32
  %unset = load i32, ptr %slot
  %even = shl i32 %unset, 1 ; dropped: %even = add i32 %unset, %unset
  ret i32 %even
}

define i32 @defined_used_twice(i32 %x) {
  %even = shl i32 %x, 1 ; proved: %even = add i32 %x, %x
  ret i32 %even
}

define i32 @two_loads() {
  %slot = alloca i32
  %a = load i32, ptr %slot
  %b = load i32, ptr %slot
  %zero = and i32 %a, 0 ; dropped: %zero = sub i32 %a, %b
  ret i32 %zero
}

define i32 @unfrozen(i32 %x) {
  %a = freeze i32 undef ; dropped: use undef
  %b = freeze i32 %x ; refuted: use %x
  %sum = add i32 %a, %b
  ret i32 %sum
}

define i32 @is_not_poison(i1 %c, i32 %x) {
  %chosen = select i1 %c, i32 %x, i32 undef ; refuted: use %x
  ret i32 %chosen
}

define void @branched_on() {
entry:
  %slot = alloca i1
  %unset = load i1, ptr %slot
  br label %next ; dropped: br i1 %unset, label %next, label %next
next:
  ret void
}
