; run: check
; verdict: proved
; No flag sets the precision, and LLVM answers 0.

@question = private constant [17 x i8] c"__CUDA_PREC_SQRT\00"

declare i32 @__nvvm_reflect(ptr)

define i32 @f() {
  %answer = call i32 @__nvvm_reflect(ptr @question)
  ret i32 %answer
}
