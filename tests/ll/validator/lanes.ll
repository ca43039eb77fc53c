; run: scripted
; Where each bit of a vector goes, and its poison.

define i32 @index_is_poison(<2 x i32> %v) {
  %first = extractelement <2 x i32> %v, i32 0 ; refuted: %first = extractelement <2 x i32> %v, i32 poison
  ret i32 %first
}

define <2 x i32> @index_is_too_large(<2 x i32> %v) {
  %same = add <2 x i32> %v, zeroinitializer ; refuted: %same = insertelement <2 x i32> %v, i32 0, i32 2
  ret <2 x i32> %same
}

define void @regrouped(ptr %p) {
  %halves = bitcast <3 x i16> <i16 513, i16 1027, i16 1541> to <2 x i24> ; proved: use <i24 197121, i24 394500>
  store volatile <2 x i24> %halves, ptr %p
  %bytes = bitcast <2 x i16> <i16 513, i16 1027> to <4 x i8> ; proved: use <i8 1, i8 2, i8 3, i8 4>
  store volatile <4 x i8> %bytes, ptr %p
  ret void
}

define i8 @poison_spreads(i8 %x, i8 %y) {
  %one = insertelement <2 x i8> poison, i8 %x, i32 0
  %both = insertelement <2 x i8> %one, i8 %y, i32 1
  %word = bitcast <2 x i8> %both to i16
  %low = trunc i16 %word to i8
  ret i8 %x ; refuted: ret i8 %low
}

define <2 x i32> @one_condition(i1 %c, <2 x i32> %v) {
  %same = select i1 %c, <2 x i32> %v, <2 x i32> %v ; proved: use %v
  ret <2 x i32> %same
}

define <2 x ptr> @one_base(ptr %p) {
  %both = getelementptr i8, ptr %p, <2 x i64> <i64 0, i64 4> ; dropped: %both = getelementptr i8, ptr %p, <2 x i64> <i64 0, i64 0>
  ret <2 x ptr> %both
}
