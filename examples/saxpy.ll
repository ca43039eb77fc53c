; y[i] = a * x[i] + y[i], with a variable in an alloca and a call, as a front end leaves them.
target triple = "nvptx64-nvidia-cuda"

define internal i32 @thread_index() {
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %size = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %first = mul i32 %block, %size
  %index = add i32 %first, %thread
  ret i32 %index
}

define ptx_kernel void @saxpy(float %a, ptr %x, ptr %y, i32 %n) {
entry:
  %i = alloca i32
  %index = call i32 @thread_index()
  store i32 %index, ptr %i
  %inside = icmp slt i32 %index, %n
  br i1 %inside, label %work, label %done

work:
  %at = load i32, ptr %i
  %x.at = getelementptr inbounds float, ptr %x, i32 %at
  %y.at = getelementptr inbounds float, ptr %y, i32 %at
  %x.value = load float, ptr %x.at
  %y.value = load float, ptr %y.at
  %product = fmul contract float %a, %x.value
  %sum = fadd contract float %product, %y.value
  store float %sum, ptr %y.at
  br label %done

done:
  ret void
}
