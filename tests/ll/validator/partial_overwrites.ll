; run: scripted
; A store is dead only if every byte is overwritten.
define void @by_parts(ptr %p, i64 %x) {
  store i64 %x, ptr %p, align 8 ; proved: erase
  %high = getelementptr i8, ptr %p, i64 4
  store i32 0, ptr %high
  store i32 0, ptr %p
  ret void
}

define void @byte_five_is_left(ptr %p, i64 %x) {
  store i64 %x, ptr %p, align 8 ; refuted: erase
  %four = getelementptr i8, ptr %p, i64 4
  %six = getelementptr i8, ptr %p, i64 6
  store i32 0, ptr %p
  store i8 0, ptr %four
  store i16 0, ptr %six
  ret void
}

define void @past_the_end(ptr %p) {
  %eight = getelementptr i8, ptr %p, i64 8
  store i32 1, ptr %eight ; refuted: erase
  store i64 0, ptr %p
  ret void
}

define void @symbolic_lengths(ptr %p, i32 %n) {
  %short = zext i32 %n to i64
  %long = add i64 %short, 1
  call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 %short, i1 false) ; proved: erase
  call void @llvm.memset.p0.i64(ptr %p, i8 2, i64 %long, i1 false) ; refuted: erase
  call void @llvm.memset.p0.i64(ptr %p, i8 3, i64 %short, i1 false)
  ret void
}

define void @read_by_a_copy(ptr %p, ptr noalias %out) {
  store i32 1, ptr %p ; refuted: erase
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %p, i64 4, i1 false)
  store i32 2, ptr %p
  ret void
}
