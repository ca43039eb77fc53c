; passes: loop-versioning-licm
; rewrites: versioned hoisted-load versioned promoted

; check: @scale
; check: ptrtoint
; check: freeze
; check: llvm.loop.licm_versioning.disable
define ptx_kernel void @scale(ptr %out, ptr %factor, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %f = load i32, ptr %factor
  %place = getelementptr i32, ptr %out, i32 %i
  store i32 %f, ptr %place
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; check: @sum
; check: ptrtoint
define ptx_kernel void @sum(ptr %total, ptr %in, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %place = getelementptr i32, ptr %in, i32 %i
  %x = load i32, ptr %place
  %old = load i32, ptr %total
  %new = add i32 %old, %x
  store i32 %new, ptr %total
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
