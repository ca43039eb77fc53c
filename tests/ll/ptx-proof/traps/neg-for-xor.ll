; run: against-ptx
; x = 0x7FC00001: the IR returns the integer 0xFFC00001; neg.f32 gives an unspecified NaN.
; check: the same value is returned
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"
define i32 @f(i32 %x) {
  %a = bitcast i32 %x to float
  %n = fneg float %a
  %r = xor i32 %x, -2147483648
  ret i32 %r
}
