; Loops on which each transform's decision rests on the budget alone. The stores keep
; them from being deleted, which would have their exit values rewritten at any cost.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i32 @unrotated(ptr %p, i32 %a, i32 %b, i32 %from, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ %from, %entry ], [ %next, %body ]
  %s = phi i32 [ %a, %entry ], [ %s.next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %exit
body:
  store i32 0, ptr %p
  %s.next = add i32 %s, %b
  %next = add nsw i32 %i, 1
  br label %loop
exit:
  ret i32 %s
}

define i32 @two_exits(ptr %p, i32 %a, i32 %b, i32 %m, i32 %n) {
entry:
  %limit = mul i32 %m, %a
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %s = phi i32 [ %a, %entry ], [ %s.next, %latch ]
  store i32 0, ptr %p
  %inside = icmp slt i32 %i, %limit
  br i1 %inside, label %latch, label %early
latch:
  store i32 1, ptr %p
  %s.next = add i32 %s, %b
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
early:
  ret i32 -1
exit:
  ret i32 %s.next
}

; Only one exit has a count, so the loop has none.
define i32 @search(ptr %p, i32 %a, i32 %b, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %s = phi i32 [ %a, %entry ], [ %s.next, %latch ]
  %found = load volatile i1, ptr %p
  br i1 %found, label %early, label %latch
latch:
  %s.next = add i32 %s, %b
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
early:
  ret i32 -1
exit:
  ret i32 %s.next
}

define void @triangle(ptr %p, i32 %n) {
entry:
  br label %outer
outer:
  %j = phi i32 [ 0, %entry ], [ %j.next, %outer.latch ]
  br label %loop
loop:
  %i = phi i32 [ %j, %outer ], [ %next, %loop ]
  store i32 0, ptr %p
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %outer.latch
outer.latch:
  %j.next = add nsw i32 %j, 1
  %again = icmp slt i32 %j.next, %n
  br i1 %again, label %outer, label %exit, !llvm.loop !0
exit:
  ret void
}

; No preheader, a shared exit, and a counter that the pass widens.
define i32 @guarded(ptr %p, i32 %a, i32 %b, i32 %n) {
entry:
  %any = icmp slt i32 %a, %n
  br i1 %any, label %loop, label %exit
loop:
  %i = phi i32 [ %a, %entry ], [ %next, %loop ]
  %s = phi i32 [ 0, %entry ], [ %s.next, %loop ]
  %index = sext i32 %i to i64
  %address = getelementptr inbounds i32, ptr %p, i64 %index
  store i32 0, ptr %address
  %s.next = add i32 %s, %b
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  %result = phi i32 [ 0, %entry ], [ %s.next, %loop ]
  ret i32 %result
}

define ptr @pointers(ptr %p, ptr %begin, ptr %end) mustprogress {
entry:
  br label %loop
loop:
  %at = phi ptr [ %begin, %entry ], [ %next, %loop ]
  store i32 0, ptr %p
  %next = getelementptr inbounds i32, ptr %at, i64 1
  %more = icmp ne ptr %next, %end
  br i1 %more, label %loop, label %exit
exit:
  ret ptr %next
}

define i32 @by_three(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store i32 0, ptr %p
  %next = add nuw i32 %i, 3
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %next
}

; The count divides by a value that may be zero.
define void @by_unknown(ptr %p, i32 %n, i32 %d) {
entry:
  %limit = udiv i32 %n, %d
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store i32 0, ptr %p
  %next = add nuw i32 %i, 1
  %more = icmp ult i32 %next, %limit
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The count's maximum is in the IR already, and the exit test leads ScalarEvolution to it.
define void @existing(ptr %p, i32 %a, i32 %n) {
entry:
  %least = call i32 @llvm.smin.i32(i32 %a, i32 %n)
  %limit = call i32 @llvm.smax.i32(i32 %least, i32 1)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store i32 0, ptr %p
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %limit
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The second loop starts where the first one stopped.
define i32 @in_sequence(ptr %p, i32 %a, i32 %b, i32 %m, i32 %n) {
entry:
  br label %first
first:
  %j = phi i32 [ 0, %entry ], [ %j.next, %first ]
  store i32 0, ptr %p
  %j.next = add nsw i32 %j, 1
  %again = icmp slt i32 %j.next, %m
  br i1 %again, label %first, label %loop, !llvm.loop !1
loop:
  %i = phi i32 [ %j.next, %first ], [ %next, %loop ]
  %s = phi i32 [ %a, %first ], [ %s.next, %loop ]
  store i32 1, ptr %p
  %s.next = add i32 %s, %b
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %s.next
}

; The count is a recurrence of the first loop. It exists, but indvars would build it anew.
define void @replay(ptr %p) {
entry:
  br label %first
first:
  %j = phi i32 [ 0, %entry ], [ %j.next, %first ]
  %j.next = add nuw nsw i32 %j, 1
  %again = load volatile i1, ptr %p
  br i1 %again, label %first, label %loop
loop:
  %i = phi i32 [ 0, %first ], [ %next, %loop ]
  store i32 %i, ptr %p
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %j.next
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; %gap, %scaled and %reused use an induction variable, but do not vary.
define void @invariants(ptr %p, i32 %a, i32 %b, i32 %c, i32 %n) {
entry:
  %product = mul i32 %a, %c
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = phi i32 [ %a, %entry ], [ %x.next, %loop ]
  %y = phi i32 [ %b, %entry ], [ %y.next, %loop ]
  %gap = sub i32 %x, %y
  store i32 %gap, ptr %p
  %left = mul i32 %x, 12
  %right = mul i32 %y, 12
  %scaled = sub i32 %left, %right
  store i32 %scaled, ptr %p
  %ahead = add i32 %i, %product
  %further = add i32 %ahead, %b
  %reused = sub i32 %further, %i
  store i32 %reused, ptr %p
  %x.next = add i32 %x, 1
  %y.next = add i32 %y, 1
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

declare i32 @llvm.smin.i32(i32, i32)
declare i32 @llvm.smax.i32(i32, i32)

; These loops stay rolled, so that any unrolling in their function is the other loop's.
!0 = distinct !{!0, !2}
!1 = distinct !{!1, !2}
!2 = !{!"llvm.loop.unroll.disable"}

; Trying to fold the exit reads the guard on %left, and so finds the exit value that was just made.
define void @seen_while_folding(ptr %p, i32 %n, i32 %size) {
entry:
  br label %outer
outer:
  %left = phi i32 [ %size, %entry ], [ %rest, %done ]
  %more = icmp ugt i32 %left, 0
  br i1 %more, label %loop, label %exit
loop:
  %i = phi i32 [ 0, %outer ], [ %next, %latch ]
  %wide = sext i32 %i to i64
  %at = getelementptr inbounds i32, ptr %p, i64 %wide
  %length = load i32, ptr %at
  %fits = icmp ule i32 %length, %left
  br i1 %fits, label %try, label %latch
try:
  %isEmpty = icmp eq i32 %length, 0
  br i1 %isEmpty, label %latch, label %done
latch:
  %next = add nsw i32 %i, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %done
done:
  %found = phi i32 [ %i, %try ], [ %next, %latch ]
  %missed = icmp sge i32 %found, %n
  %shorter = sub i32 %left, %length
  %rest = select i1 %missed, i32 %left, i32 %shorter
  br i1 %missed, label %exit, label %outer
exit:
  ret void
}
