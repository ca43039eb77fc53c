; run: run
; `run` answers `__nvvm_reflect` as `opt` does.
; launch: {"kernel": "k", "grid": [1, 1, 1], "block": [1, 1, 1], "args": [{"name": "out", "buffer": "i32", "len": 1}], "expect": {"out": [860]}}
@question = private constant [12 x i8] c"__CUDA_ARCH\00"
declare i32 @__nvvm_reflect(ptr)

define ptx_kernel void @k(ptr %out) "target-cpu"="sm_86" {
  %arch = call i32 @__nvvm_reflect(ptr @question)
  store i32 %arch, ptr %out
  ret void
}
