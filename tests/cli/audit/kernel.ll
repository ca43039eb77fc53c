target triple = "nvptx64-nvidia-cuda"

$twice = comdat any

define linkonce_odr i32 @twice(i32 %x) comdat {
  %r = mul i32 %x, 2
  ret i32 %r
}

define ptx_kernel void @k(ptr addrspace(1) %out, i32 %x, i32 %y) {
entry:
  %slot = alloca i32
  store i32 %x, ptr %slot
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i32, ptr addrspace(1) %out, i32 %i
  store i32 %y, ptr addrspace(1) %at
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 3
  br i1 %more, label %loop, label %done

done:
  %v = load i32, ptr %slot
  %w = call i32 @twice(i32 %v)
  %q = udiv i32 %w, 8
  %last = getelementptr i32, ptr addrspace(1) %out, i64 9
  store i32 %q, ptr addrspace(1) %last
  ret void
}
