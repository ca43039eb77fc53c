; run: scripted
; The source uses the undef once, so its two bytes are equal. The target uses it once for each, and they may differ.
define void @store_split(ptr %p) {
  %slot = alloca i1
  %unset = load i1, ptr %slot
  %byte = sext i1 %unset to i8
  %both = sext i1 %unset to i16
  %high = getelementptr i8, ptr %p, i64 1
  store i16 %both, ptr %p, align 1 ; dropped a: insert store i8 %byte, ptr %high ; dropped a: store i8 %byte, ptr %p
  ret void
}

define <2 x i8> @lanes_split() {
  %slot = alloca i1
  %unset = load i1, ptr %slot
  %byte = sext i1 %unset to i8
  %both = sext i1 %unset to i16
  %first = insertelement <2 x i8> poison, i8 %byte, i32 0
  %lanes = bitcast i16 %both to <2 x i8> ; dropped: %lanes = insertelement <2 x i8> %first, i8 %byte, i32 1
  ret <2 x i8> %lanes
}
