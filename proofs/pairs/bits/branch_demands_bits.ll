; expect: refuted
; why: The store needs only the low byte, but the branch tests every bit.
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

define i32 @src(ptr %out, i32 %x) {
entry:
  %v = and i32 %x, 4095
  %byte = trunc i32 %v to i8
  %empty = icmp eq i32 %v, 0
  br i1 %empty, label %done, label %write
write:
  store i8 %byte, ptr %out, align 1
  br label %done
done:
  ret i32 0
}

define i32 @tgt(ptr %out, i32 %x) {
entry:
  %v = and i32 %x, 255
  %byte = trunc i32 %v to i8
  %empty = icmp eq i32 %v, 0
  br i1 %empty, label %done, label %write
write:
  store i8 %byte, ptr %out, align 1
  br label %done
done:
  ret i32 0
}
