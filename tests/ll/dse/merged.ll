; run: opt --passes=dse
; rewrites: merged merged merged merged merged merged merged merged

; check: @constants
; check: store i32 67305985, ptr %p, align 4
; check-not: store
define void @constants(ptr %p) {
  %at1 = getelementptr i8, ptr %p, i64 1
  %at2 = getelementptr i8, ptr %p, i64 2
  store i16 1027, ptr %at2
  store i8 1, ptr %p, align 4
  store i8 2, ptr %at1
  ret void
}

; A load of other memory does not stand in the way.
; check: @four_floats
; check: store <4 x float> %
; check-not: store
define void @four_floats(ptr addrspace(1) align 16 %p, ptr addrspace(3) %tile, i64 %i, float %x, float %y) {
  %first = getelementptr [4 x float], ptr addrspace(1) %p, i64 %i
  %second = getelementptr float, ptr addrspace(1) %first, i64 1
  %third = getelementptr float, ptr addrspace(1) %first, i64 2
  %fourth = getelementptr float, ptr addrspace(1) %first, i64 3
  store float %x, ptr addrspace(1) %fourth
  store float 1.0, ptr addrspace(1) %second
  %z = load float, ptr addrspace(3) %tile
  store float %y, ptr addrspace(1) %first
  store float %z, ptr addrspace(1) %third
  ret void
}

; Lanes keep the poison of one value from the others.
; check: @mixed
; check: store <4 x i16> %
; check-not: store
define void @mixed(ptr %p, float %x, i16 %y) {
  %at4 = getelementptr i8, ptr %p, i64 4
  %at6 = getelementptr i8, ptr %p, i64 6
  store float %x, ptr %p, align 8
  store i16 %y, ptr %at4
  store i16 7, ptr %at6
  ret void
}

; check: @pointers
; check: store <2 x ptr> %
; check-not: store
define void @pointers(ptr %p, ptr %a, ptr %b) {
  %second = getelementptr ptr, ptr %p, i64 1
  store ptr %a, ptr %p, align 16
  store ptr %b, ptr %second
  ret void
}

; check: @private_across_a_barrier
; check: call void @llvm.nvvm.barrier
; check: store <2 x i32> %
define i32 @private_across_a_barrier(i32 %x, i32 %y, i64 %i) {
  %pair = alloca [2 x i32], align 8
  %second = getelementptr i32, ptr %pair, i64 1
  store i32 %x, ptr %pair
  call void @llvm.nvvm.barrier0()
  store i32 %y, ptr %second
  %any = getelementptr i32, ptr %pair, i64 %i
  %z = load i32, ptr %any
  ret i32 %z
}

; check: @in_a_loop
; check: store <2 x i32> %
; check-not: store
define void @in_a_loop(ptr align 8 %p, i32 %x, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %even = getelementptr [2 x i32], ptr %p, i64 %i, i64 0
  %odd = getelementptr [2 x i32], ptr %p, i64 %i, i64 1
  store i32 %x, ptr %even
  store i32 0, ptr %odd
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; Only two of the three make an aligned window.
; check: @three
; check: store i32 %x, ptr %at4
; check: store <2 x i32> %
define void @three(ptr align 16 %p, i32 %x, i32 %y) {
  %at4 = getelementptr i8, ptr %p, i64 4
  %at8 = getelementptr i8, ptr %p, i64 8
  %at12 = getelementptr i8, ptr %p, i64 12
  store i32 %x, ptr %at4
  store i32 %y, ptr %at8
  store i32 %x, ptr %at12
  ret void
}

; check: @two_vectors
; check: store <4 x i32> %
; check-not: store
define void @two_vectors(ptr %p, <2 x i32> %v, <2 x i32> %w) {
  %second = getelementptr i8, ptr %p, i64 8
  store <2 x i32> %v, ptr %p, align 16
  store <2 x i32> %w, ptr %second
  ret void
}

declare void @llvm.nvvm.barrier0()
