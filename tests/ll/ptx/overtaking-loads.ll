; run: opt --passes= --emit=ptx
; To join its neighbour, a load passes a store that cannot change it.

; check: .func other_space(
; check: ld.global.v2.b32
; check: st.shared.v2.b32
define void @other_space(ptr addrspace(1) %in, ptr addrspace(3) %out) {
  %a = load i32, ptr addrspace(1) %in, align 8
  store i32 %a, ptr addrspace(3) %out, align 8
  %in.1 = getelementptr i8, ptr addrspace(1) %in, i64 4
  %out.1 = getelementptr i8, ptr addrspace(3) %out, i64 4
  %b = load i32, ptr addrspace(1) %in.1
  store i32 %b, ptr addrspace(3) %out.1
  ret void
}

; check: .func other_bytes(
; check: ld.v2.b32
; check: st.v2.b32
define void @other_bytes(ptr %array, i32 %i) {
  %first = getelementptr i32, ptr %array, i32 %i
  %a = load i32, ptr %first, align 8
  %a.next = add i32 %a, 1
  store i32 %a.next, ptr %first, align 8
  %j = add nsw i32 %i, 1
  %second = getelementptr i32, ptr %array, i32 %j
  %b = load i32, ptr %second
  %b.next = add i32 %b, 2
  store i32 %b.next, ptr %second
  ret void
}

; check: .entry unchanging(
; check: ld.global.nc.v2.b32
; check: st.global.v2.b32
define ptx_kernel void @unchanging(ptr noalias readonly %in, ptr %out) {
  %a = load i32, ptr %in, align 8
  store i32 %a, ptr %out, align 8
  %in.1 = getelementptr i8, ptr %in, i64 4
  %out.1 = getelementptr i8, ptr %out, i64 4
  %b = load i32, ptr %in.1
  store i32 %b, ptr %out.1
  ret void
}

; check: .entry may_alias(
; check-not: .v2
define ptx_kernel void @may_alias(ptr %in, ptr %out) {
  %a = load i32, ptr %in, align 8
  store i32 %a, ptr %out, align 8
  %in.1 = getelementptr i8, ptr %in, i64 4
  %out.1 = getelementptr i8, ptr %out, i64 4
  %b = load i32, ptr %in.1
  store i32 %b, ptr %out.1
  ret void
}
