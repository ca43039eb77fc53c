; run: opt --passes= --emit=ptx
; Two conversions that are packed as they are become one in ptxas, though they pass through integers here.
; check-not: prmt
; check: {%rs0, %rs1};
define i32 @pair(float %a, float %b) {
  %x = fptrunc float %a to half
  %y = fptrunc float %b to half
  %low = bitcast half %x to i16
  %high = bitcast half %y to i16
  %first = insertelement <2 x i16> poison, i16 %low, i32 0
  %both = insertelement <2 x i16> %first, i16 %high, i32 1
  %r = bitcast <2 x i16> %both to i32
  ret i32 %r
}
