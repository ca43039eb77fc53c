; run: check
; verdict: refuted
; No flag sets the precision, and all but LLVM answer 1.

@question = private constant [17 x i8] c"__CUDA_PREC_SQRT\00"

declare i32 @__nvvm_reflect(ptr)

define i32 @f() {
  %answer = call i32 @__nvvm_reflect(ptr @question)
  ret i32 %answer
}
