#pragma once

#include <string>

/// A module with one of most things, debug info included.
inline const std::string sampleModule = R"(; A comment.
source_filename = "a.c"
target triple = "x86_64-pc-linux-gnu"
%outer = type { %inner }
%inner = type { i32 }
%unused = type { i8 }
$table = comdat any
@table = constant %outer zeroinitializer, comdat, !dbg !3
@unused = global i8 0

define i32 @callee(i32 %x) #0 !dbg !3 {
  %y = load i32, ptr @unused
  ret i32 %y
}

define void @f(i32 %0) !dbg !3 {
define:
    #dbg_value(i32 %0, !130, !DIExpression(), !2)
  br label %loop, !dbg !2
loop:                       ; preds = %define
  %v = call i32 @"c\61llee"(i32 ptrtoint (ptr @table to i32)), !dbg !2
  br label %loop, !dbg !2, !llvm.loop !0
}

attributes #0 = { nounwind }
!llvm.module.flags = !{!131}
!0 = distinct !{!0, !1}
!1 = !DILocation(line: 7, column: 3, scope: !3)
!2 = !DILocation(line: 8, column: 5, scope: !3)
!3 = distinct !DISubprogram(name: "f", file: !129)
!129 = !DIFile(filename: "caf\C3\A9.c", directory: "/src")
!130 = !DILocalVariable(name: "count", arg: 1, scope: !3)
!131 = !{i32 2, !"Debug Info Version", i32 3}
)";

/// The text with its first `from` replaced.
inline std::string replaced(std::string text, std::string_view from, std::string_view to) {
  return text.replace(text.find(from), from.size(), to);
}
