; run: scripted
; An indirect operand is memory that the asm reads or writes, though its text has no bracket.
define i32 @read(ptr %p) {
  store i32 1, ptr %p ; refuted: erase
  %seen = call i32 asm "ld.u32 $0, $1;", "=r,*m"(ptr elementtype(i32) %p)
  store i32 2, ptr %p
  ret i32 %seen
}

define i32 @written(ptr %p) {
  store i32 1, ptr %p
  call void asm "st.u32 $0, 2;", "=*m"(ptr elementtype(i32) %p)
  %two = load i32, ptr %p ; refuted: use 1
  ret i32 %two
}
