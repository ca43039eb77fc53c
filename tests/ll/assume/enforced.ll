; run: opt --passes=dse,bdce,simplify --emit=ptx --assume block=32,4 --assume arg-align=16
; The driver refuses another shape of block. The stores merge only because of the alignment.
; rewrites: merged
; check: .reqntid 32, 4, 1
; check-not: .maxntid
; check: st.global.v2

define ptx_kernel void @f(ptr %out, i32 %x, i32 %y) "nvvm.maxntid"="256" {
  %second = getelementptr i32, ptr %out, i64 1
  store i32 %x, ptr %out
  store i32 %y, ptr %second
  ret void
}
