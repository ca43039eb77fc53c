; run: scripted
; What a load gets from a memset or a copy.

define void @memset(ptr %p, ptr %out) {
  call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 8, i1 false)
  %right = load i16, ptr %p ; proved: use 257
  %wrong = load i16, ptr %p ; refuted: use 1
  store volatile i16 %right, ptr %out
  store volatile i16 %wrong, ptr %out
  ret void
}

define i16 @copy(ptr noalias %to, ptr %from) {
  store i32 67305985, ptr %from
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 4, i1 false)
  %upper = getelementptr i8, ptr %to, i64 2
  %half = load i16, ptr %upper ; proved: use 1027
  ret i16 %half
}

; A pointer keeps its provenance through memory, and loses it through an integer.
define ptr @pointer(ptr %q) {
  %slot = alloca ptr
  %wide = ptrtoint ptr %q to i64
  store ptr %q, ptr %slot
  %same = load ptr, ptr %slot ; dropped: %same = inttoptr i64 %wide to ptr
  ret ptr %same
}

; What a store puts in the spare bits is not specified.
define i8 @spare_bits(ptr %p) {
  store i4 5, ptr %p
  %byte = load i8, ptr %p
  ret i8 5 ; dropped: ret i8 %byte
}

define i16 @memset_of_undef(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 undef, i64 2, i1 false)
  %word = load i16, ptr %p
  %rest = urem i16 %word, 257
  ret i16 0 ; dropped: ret i16 %rest
}
