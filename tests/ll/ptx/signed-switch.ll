; run: opt --passes= --emit=ptx
; The load has extended the sign already, so the cases are extended likewise.
; check: ld.s16
; check-not: and.b32
; check: , -1;
define i32 @f(ptr %p) {
entry:
  %tag = load i16, ptr %p
  switch i16 %tag, label %other [ i16 -1, label %leaf
                                  i16 3, label %leaf ]
leaf:
  ret i32 0
other:
  %wide = sext i16 %tag to i32
  ret i32 %wide
}
