; run: opt --passes=
; Typed pointers become opaque. That cuts the cycles in named types, and makes casts of constants needless.
; check: %node = type { i32, ptr, ptr addrspace(1), ptr, %leaf }
; check: @first = global ptr @second
; check: define i32 @walk(ptr byval(%node) %n)
; check: %next = getelementptr %node, ptr %n, i64 0, i32 1
; check: %r = call i32 @sink(ptr %next)
%node = type { i32, %node*, { %node, i8 } addrspace(1)*, void (%node)*, %leaf }
%leaf = type { [2 x %node]** }

@first = global i8* bitcast (%leaf* @second to i8*)
@second = external global %leaf

declare void @sink(i8*)

define i32 @walk(%node* byval %n) {
  %next = getelementptr %node, %node* %n, i64 0, i32 1
  %r = call i32 bitcast (void (i8*)* @sink to i32 (%node**)*)(%node** %next)
  ret i32 %r
}
