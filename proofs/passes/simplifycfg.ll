; passes: simplifycfg
declare void @llvm.nvvm.bar.warp.sync(i32)

; check: @diamond
; check: select i1 %c, i32 %a, i32 %x
; check-not: br
define i32 @diamond(i1 %c, i32 %x) {
  br i1 %c, label %then, label %else
then:
  %a = add i32 %x, 1
  br label %join
else:
  br label %join
dead:
  br label %join
join:
  %r = phi i32 [ %a, %then ], [ %x, %else ], [ 0, %dead ]
  %same = phi i32 [ %x, %then ], [ %x, %else ], [ %x, %dead ]
  %sum = add i32 %r, %same
  ret i32 %sum
}

; check: @both
; check: select i1 %c, i1 %d, i1 false
; check: store
define void @both(i1 %c, i32 %x, ptr %p) {
  br i1 %c, label %second, label %done
second:
  %d = icmp eq i32 %x, 7
  br i1 %d, label %write, label %done
write:
  store i32 1, ptr %p
  br label %done
done:
  ret void
}

; check: @settled
; check-not: switch
; check: icmp eq i32 %x, 2
; check-not: store i32 9
define void @settled(i1 %c, i32 %x, ptr %p) {
  br i1 true, label %first, label %never
never:
  store i32 9, ptr %p
  br label %first
first:
  br i1 %c, label %second, label %second
second:
  switch i32 %x, label %empty [ i32 1, label %empty  i32 2, label %write ]
empty:
  br label %done
write:
  store i32 1, ptr %p
  br label %done
done:
  ret void
}

; The two barriers are two meetings, and the division may be undefined.
; check: @kept
; check: br i1 %c
; check: bar.warp.sync
; check: udiv
; check: bar.warp.sync
define i32 @kept(i1 %c, i32 %x) {
  br i1 %c, label %then, label %else
then:
  call void @llvm.nvvm.bar.warp.sync(i32 -1)
  br label %join
else:
  %q = udiv i32 1, %x
  call void @llvm.nvvm.bar.warp.sync(i32 -1)
  br label %join
join:
  %r = phi i32 [ 0, %then ], [ %q, %else ]
  ret i32 %r
}

; check: @same_either_way
; check: ret i32 %x
define i32 @same_either_way(i1 %c, i32 %x, ptr %p) {
entry:
  br i1 %c, label %write, label %done
write:
  store i32 1, ptr %p
  br label %done
done:
  %r = phi i32 [ %x, %entry ], [ %x, %write ]
  ret i32 %r
}
