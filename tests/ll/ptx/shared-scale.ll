; run: opt --passes= --emit=ptx
; Two addresses have one product, which ptxas would take out of their `mad`s at a greater price.
; check: mul.wide.s32
; check-not: .wide
; check: st.global.b32
; check: shl.b64
; check-not: mad
define ptx_kernel void @k(ptr %from, ptr %to, i32 %i, i64 %j) {
  %p = getelementptr i32, ptr %from, i32 %i
  %q = getelementptr i32, ptr %to, i32 %i
  %x = load i32, ptr %p
  store i32 %x, ptr %q
  %far = getelementptr i32, ptr %to, i64 %j
  store i32 %x, ptr %far
  ret void
}
