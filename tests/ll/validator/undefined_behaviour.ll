; run: scripted
; The target may have no undefined behaviour that the source lacks, even in a value that nothing uses.
declare void @may_exit()

define void @unused(ptr %p, i32 %x) {
  %a = add i32 1, %x ; refuted: %a = udiv i32 1, %x ; because: undefined behaviour
  %b = udiv i32 %x, 3 ; proved: erase
  ret void
}

define void @excused(i32 %x) {
  %a = add i32 1, %x ; proved: %a = urem i32 7, %x
  %b = udiv i32 1, %x
  ret void
}

; An event may never return, so the division after it excuses nothing before it.
define void @not_excused(i32 %x) {
  %a = add i32 1, %x ; refuted: %a = urem i32 7, %x
  call void @may_exit()
  %b = udiv i32 1, %x
  ret void
}

define void @alignment(ptr %p) {
  store i64 0, ptr %p, align 4 ; refuted: store i64 0, ptr %p, align 8
  ret void
}

define i32 @out_of_bounds() {
  %slot = alloca i32
  store i32 0, ptr %slot ; refuted: store i64 0, ptr %slot, align 4
  %zero = load i32, ptr %slot
  ret i32 %zero
}

define void @path_removed(i1 %c) {
entry:
  br i1 %c, label %left, label %right
left:
  ret void ; refuted: unreachable
right:
  ret void
}
