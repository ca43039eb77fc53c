; run: opt --passes= --emit=ptx
; Narrow arguments are extended as their attributes say, and aggregates pass as bytes.
; A call through a pointer states its prototype, and variadic arguments pass in a buffer.
; check: .extern .func (.param .align 4 .b8 func_retval0[8]) pair(
; check: cvta.local.u64
; check: st.param.b32 [$arg0], -1;
; check: st.param.b32 [$arg1], 255;
; check: call.uni ($result), pair, ($arg0, $arg1);
; check: ld.param.b32 %r1, [$result+4];
; check: .callprototype (.param .b32 _) _ ( .param .b32 _);
; check: call ($result), %rd0, ($arg0), $L1;
; check: st.local.b32 [$local0],
; check: st.local.v2.b32 [$local0+8], {0, 1072693248};
; check: call.uni log, ($arg0, $arg1);
declare { i32, i32 } @pair(i8 signext, i8 zeroext)
declare void @log(i32, ...)

define void @f(ptr %callback) {
  %both = call { i32, i32 } @pair(i8 signext -1, i8 zeroext -1)
  %second = extractvalue { i32, i32 } %both, 1
  %result = call i32 %callback(i32 %second)
  call void (i32, ...) @log(i32 0, i32 %result, double 1.0)
  ret void
}
