; run: miscompile
; A replay passes vectors, structs, wide numbers and `byval` copies as bytes, and takes a result so.
; miscompile: refuted: shr.u32 %r1, %r0, 8 => shr.u32 %r1, %r0, 0
; miscompile: refuted: [copy_param_0+4] => [copy_param_0+2]
; miscompile: refuted: [in_place_param_0+4] => [in_place_param_0]
; miscompile: refuted: [func_retval0+4] => [func_retval0+6]
; miscompile: refuted: {%rd0, %rd4}; => {%rd4, %rd0};
define ptx_kernel void @vector(<2 x i8> %gain, ptr addrspace(1) %out) {
  %g = extractelement <2 x i8> %gain, i32 1
  store i8 %g, ptr addrspace(1) %out
  ret void
}
define ptx_kernel void @copy(ptr byval({ i32, i16, ptr }) align 8 %in) {
  %at = getelementptr i8, ptr %in, i64 4
  %v = load i16, ptr %at
  %to = getelementptr i8, ptr %in, i64 8
  %out = load ptr, ptr %to
  store i16 %v, ptr %out
  ret void
}
define ptx_kernel void @in_place(ptr byval([2 x i32]) align 4 "nvvm.grid_constant" %in, ptr addrspace(1) %out) {
  %at = getelementptr i8, ptr %in, i64 4
  %v = load i32, ptr %at
  store i32 %v, ptr addrspace(1) %out
  ret void
}
define { i32, half } @swap({ half, i32 } %pair) {
  %a = extractvalue { half, i32 } %pair, 0
  %b = extractvalue { half, i32 } %pair, 1
  %c = add i32 %b, 11
  %r = insertvalue { i32, half } poison, i32 %c, 0
  %s = insertvalue { i32, half } %r, half %a, 1
  ret { i32, half } %s
}
define i128 @wide(i128 %x) {
  %r = xor i128 %x, 92233720368547758080
  ret i128 %r
}
