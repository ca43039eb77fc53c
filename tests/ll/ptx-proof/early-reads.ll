; run: miscompile
; A read may come before a write only if that cannot change it, and never before an event.
; miscompile: proved: st.shared.b32 [%rd1], 1; ld.global.b32 %r0, [%rd0]; => ld.global.b32 %r0, [%rd0]; st.shared.b32 [%rd1], 1;
; miscompile: proved: st.b32 [%rd0+4], 2; ld.b32 %r0, [%rd0]; => ld.b32 %r0, [%rd0]; st.b32 [%rd0+4], 2;
; miscompile: refuted: st.b8 [%rd0+3], 3; ld.b32 %r0, [%rd0]; => ld.b32 %r0, [%rd0]; st.b8 [%rd0+3], 3;
; miscompile: refuted: st.b32 [%rd0], 4; ld.u8 %r0, [%rd0+3]; => ld.u8 %r0, [%rd0+3]; st.b32 [%rd0], 4;
; miscompile: refuted: st.b32 [%rd1], 5; ld.global.b32 %r0, [%rd0]; => ld.global.b32 %r0, [%rd0]; st.b32 [%rd1], 5;
; miscompile: refuted: st.global.b32 [%rd1], 6; ld.global.b32 %r0, [%rd0]; => ld.global.b32 %r0, [%rd0]; st.global.b32 [%rd1], 6;
; miscompile: unknown: st.volatile.shared.b32 [%rd1], 7; ld.global.b32 %r0, [%rd0]; => ld.global.b32 %r0, [%rd0]; st.volatile.shared.b32 [%rd1], 7;
; miscompile: refuted: bar.sync 0; ld.global.b32 %r0, [%rd0]; => ld.global.b32 %r0, [%rd0]; bar.sync 0;

define i32 @other_space(ptr addrspace(1) %p, ptr addrspace(3) %q) {
  store i32 1, ptr addrspace(3) %q
  %x = load i32, ptr addrspace(1) %p
  ret i32 %x
}

define i32 @other_bytes(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 4
  store i32 2, ptr %q
  %x = load i32, ptr %p
  ret i32 %x
}

define i32 @last_byte_written(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 3
  store i8 3, ptr %q
  %x = load i32, ptr %p
  ret i32 %x
}

define i8 @last_byte_read(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 3
  store i32 4, ptr %p
  %x = load i8, ptr %q
  ret i8 %x
}

define i32 @generic(ptr addrspace(1) %p, ptr %q) {
  store i32 5, ptr %q
  %x = load i32, ptr addrspace(1) %p
  ret i32 %x
}

define i32 @same_space(ptr addrspace(1) %p, ptr addrspace(1) %q) {
  store i32 6, ptr addrspace(1) %q
  %x = load i32, ptr addrspace(1) %p
  ret i32 %x
}

define i32 @watched(ptr addrspace(1) %p, ptr addrspace(3) %q) {
  store volatile i32 7, ptr addrspace(3) %q
  %x = load i32, ptr addrspace(1) %p
  ret i32 %x
}

define i32 @barrier(ptr addrspace(1) %p) {
  call void @llvm.nvvm.barrier0()
  %x = load i32, ptr addrspace(1) %p
  ret i32 %x
}
