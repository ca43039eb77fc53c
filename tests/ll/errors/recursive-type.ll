; run: opt --passes=
; Only a pointer may lead a type back to itself.
; error: recursive-type.ll:6:21
; error: type `%outer` contains itself
%outer = type { %outer*, %inner }
%inner = type { i8, %outer }
