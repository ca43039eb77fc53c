; run: scripted
; Stores of other sizes, each right one beside a wrong one.

define void @folded(ptr %p) {
  store i32 0, ptr %p ; proved a: store i32 7, ptr %p
  store i8 7, ptr %p ; proved a: erase
  ret void
}

define void @folded_into_the_wrong_byte(ptr %p) {
  store i32 0, ptr %p ; refuted b: store i32 1792, ptr %p
  store i8 7, ptr %p ; refuted b: erase
  ret void
}

define void @folded_past_an_alias(ptr %p, ptr %q) {
  store i32 0, ptr %p ; dropped c: store i32 7, ptr %p
  store i8 1, ptr %q
  store i8 7, ptr %p ; dropped c: erase
  ret void
}

define void @merged(ptr align 8 %p) {
  %second = getelementptr i32, ptr %p, i64 1
  store i32 1, ptr %p ; proved d: erase
  store i32 0, ptr %second ; proved d: store i64 1, ptr %p, align 8
  ret void
}

define void @merged_with_no_alignment(ptr %p) {
  %second = getelementptr i32, ptr %p, i64 1
  store i32 1, ptr %p ; dropped e: erase
  store i32 0, ptr %second ; dropped e: store i64 1, ptr %p, align 8
  ret void
}

; The bytes hold these zeros, but since the fence they may be another thread's.
define void @gap_written_again(ptr align 8 %p) {
  store i64 0, ptr %p
  fence release
  store i32 1, ptr %p ; dropped: store i64 1, ptr %p, align 8
  ret void
}

define void @trimmed(ptr %p, i64 %x) {
  %rest = getelementptr i8, ptr %p, i64 8
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 40, i1 false) ; proved: call void @llvm.memset.p0.i64(ptr %rest, i8 0, i64 32, i1 false)
  store i64 %x, ptr %p
  ret void
}

define void @trimmed_a_byte_too_far(ptr %p, i64 %x) {
  %rest = getelementptr i8, ptr %p, i64 9
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 40, i1 false) ; dropped: call void @llvm.memset.p0.i64(ptr %rest, i8 0, i64 31, i1 false)
  store i64 %x, ptr %p
  ret void
}

define void @source_not_moved(ptr noalias %p, ptr %from, i64 %x) {
  %rest = getelementptr i8, ptr %p, i64 8
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %from, i64 40, i1 false) ; dropped: call void @llvm.memcpy.p0.p0.i64(ptr %rest, ptr %from, i64 32, i1 false)
  store i64 %x, ptr %p
  ret void
}
