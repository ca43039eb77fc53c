; run: opt --passes= --emit=ptx
; Neighbouring fields move through `.param` together, as far as the slot is aligned.

%quad = type { i32, i32, i32, i32 }

; check: .entry fields(
; check: ld.param.v4.b32
; check: st.param.v4.b32
; check: call.uni
; check: ld.param.v4.b32
define ptx_kernel void @fields(ptr byval(%quad) align 16 %in, ptr %out) {
  %given = load %quad, ptr %in, align 16
  %turned = call %quad @turn(%quad %given)
  store %quad %turned, ptr %out, align 16
  ret void
}

; check: turn(
; check: ld.param.v4.b32
; check: st.param.v4.b32
define internal %quad @turn(%quad %given) {
  %first = extractvalue %quad %given, 0
  %next = add i32 %first, 1
  %turned = insertvalue %quad %given, i32 %next, 0
  ret %quad %turned
}
