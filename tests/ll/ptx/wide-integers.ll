; run: opt --passes= --emit=ptx
; An `i128` is worked on in halves, and its registers need PTX 8.3.
; check: .version 8.3
; check: mul.hi.u64
; check: add.cc.s64
; check: addc.s64
; check: st.param.v2.b64
define i128 @f(i128 %a, i128 %b) {
  %product = mul i128 %a, %b
  %sum = add i128 %product, %a
  %quotient = sdiv i128 %sum, %b
  ret i128 %quotient
}
