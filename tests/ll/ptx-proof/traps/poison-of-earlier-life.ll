; run: check
; verdict: refuted | unknown
; The slot held poison in the life of another alloca.

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr addrspace(1) %a, ptr addrspace(1) %b, i32 %x, i32 %y) {
e:
  %A = alloca i32, align 4
  %B = alloca i32, align 4
  call void @llvm.lifetime.start.p0(ptr %A)
  %s = add nsw i32 %x, 1
  store i32 %s, ptr %A, align 4
  call void @llvm.lifetime.end.p0(ptr %A)
  call void @llvm.lifetime.start.p0(ptr %B)
  store i8 7, ptr %B, align 1
  %w = load i32, ptr %B, align 4
  %m = and i32 %w, 255
  store i32 %m, ptr addrspace(1) %b, align 4
  call void @llvm.lifetime.end.p0(ptr %B)
  ret void
}

declare void @llvm.lifetime.start.p0(ptr captures(none)) #0

declare void @llvm.lifetime.end.p0(ptr captures(none)) #0

attributes #0 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
