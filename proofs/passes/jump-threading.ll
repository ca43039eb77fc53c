; passes: jump-threading
; rewrites: threaded
declare void @llvm.nvvm.bar.warp.sync(i32)

; check: @flag
; check-not: phi
; check: @meeting
define void @flag(i1 %c, ptr %p) {
entry:
  br i1 %c, label %set, label %test
set:
  store i32 1, ptr %p
  br label %test
test:
  %flag = phi i1 [ true, %set ], [ false, %entry ]
  br i1 %flag, label %write, label %done
write:
  store volatile i32 2, ptr %p
  br label %done
done:
  ret void
}

; check: phi i1
define void @meeting(i1 %c, ptr %p) {
entry:
  br i1 %c, label %set, label %test
set:
  store i32 1, ptr %p
  br label %test
test:
  %flag = phi i1 [ true, %set ], [ false, %entry ]
  call void @llvm.nvvm.bar.warp.sync(i32 -1)
  br i1 %flag, label %write, label %done
write:
  store i32 2, ptr %p
  br label %done
done:
  ret void
}
