; run: opt --passes= --emit=ptx
; Host code is the usual mistake, so the message says how to get the device's.
; error: this is for `x86_64-pc-linux-gnu`
; error: --cuda-device-only
target triple = "x86_64-pc-linux-gnu"
