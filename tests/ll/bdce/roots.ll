; run: opt --passes=bdce
; Returns, branches, stores, addresses and calls demand every bit.
; rewrites: none

declare void @sink(i32)

define i32 @f(i32 %x, ptr %p) {
entry:
  %stored = or i32 %x, 256
  %index = or i32 %x, 512
  %passed = or i32 %x, 1024
  %tested = or i32 %x, 2048
  %returned = or i32 %x, 4096
  %q = getelementptr i8, ptr %p, i32 %index
  store i32 %stored, ptr %q
  switch i32 %tested, label %exit [ i32 2048, label %call ]
call:
  call void @sink(i32 %passed)
  br label %exit
exit:
  ret i32 %returned
}
