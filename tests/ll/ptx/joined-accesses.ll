; run: opt --passes= --emit=ptx
; Neighbours become one access where the first is aligned for them all.

; check: .func aligned(
; check: ld.v4.b32
; check-not: ld.b32
; check: st.v2.b32
; check-not: st.
define void @aligned(ptr %in, ptr %out) {
  %in.1 = getelementptr i8, ptr %in, i64 4
  %in.2 = getelementptr i8, ptr %in, i64 8
  %in.3 = getelementptr i8, ptr %in, i64 12
  %d = load i32, ptr %in.3
  %a = load i32, ptr %in, align 16
  %c = load i32, ptr %in.2
  %b = load i32, ptr %in.1
  %first = sub i32 %a, %b
  store i32 %first, ptr %out, align 8
  %second = sub i32 %c, %d
  %out.1 = getelementptr i8, ptr %out, i64 4
  store i32 %second, ptr %out.1
  ret void
}

; check: .func unaligned(
; check-not: .v2
define void @unaligned(ptr %out, i32 %x) {
  store i32 %x, ptr %out, align 4
  %next = getelementptr i8, ptr %out, i64 4
  store i32 %x, ptr %next, align 8
  ret void
}

; Constants of any widths make words.
; check: .func constants(
; check: st.b32 [%rd0], 67305985;
; check-not: st.
define void @constants(ptr %out) {
  store i8 1, ptr %out, align 4
  %second = getelementptr i8, ptr %out, i64 1
  store i8 2, ptr %second
  %rest = getelementptr i8, ptr %out, i64 2
  store i16 1027, ptr %rest
  ret void
}

; check: .func bytes(
; check: ld.v2.s8
; check: st.v2.b16
define void @bytes(ptr %in, ptr %out) {
  %in.1 = getelementptr i8, ptr %in, i64 1
  %a = load i8, ptr %in, align 2
  %b = load i8, ptr %in.1
  %a.wide = sext i8 %a to i16
  %b.wide = sext i8 %b to i16
  %out.1 = getelementptr i8, ptr %out, i64 2
  store i16 %a.wide, ptr %out, align 4
  store i16 %b.wide, ptr %out.1
  ret void
}

; check: .func watched(
; check-not: .v2
define void @watched(ptr %out, i32 %x) {
  store volatile i32 %x, ptr %out, align 8
  %next = getelementptr i8, ptr %out, i64 4
  store volatile i32 %x, ptr %next
  ret void
}

; The proof could not tell which read of the second word was meant.
; check: twice(
; check-not: .v2
define i32 @twice(ptr %in) {
  %next = getelementptr i8, ptr %in, i64 4
  %b = load i32, ptr %next
  %dead = load i32, ptr %next
  %a = load i32, ptr %in, align 8
  %difference = sub i32 %a, %b
  ret i32 %difference
}
