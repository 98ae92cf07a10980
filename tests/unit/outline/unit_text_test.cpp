#include "analysis/input/outline/debug_info.h"
#include "analysis/input/outline/unit_text.h"
#include "tests/unit/outline/sample.h"

#include <doctest/doctest.h>

using namespace scevd;

namespace {

std::string textOfF(const std::string &module) {
  const Outline outline(module);
  return functionUnit(outline, outline.find("@f").value()).source.text;
}

} // namespace

TEST_CASE("a unit holds what its function refers to, and no debug info") {
  CHECK(textOfF(sampleModule) == R"(target triple = "x86_64-pc-linux-gnu"
%inner = type { i32 }
%outer = type { %inner }
attributes #0 = { nounwind }
define i32 @callee(i32 %x) #0 { unreachable }
$table = comdat any
@table = constant %outer zeroinitializer, comdat
!1 = !{}
!0 = distinct !{!0, !1}
define void @f(i32 %0)         {
define:

  br label %loop
loop:
  %v = call i32 @"c\61llee"(i32 ptrtoint (ptr @table to i32))
  br label %loop         , !llvm.loop !0
}
)");
}

TEST_CASE("what a function does not see leaves its unit as it was") {
  for (const auto &[from, to] : {std::pair{"ret i32 %y", "ret i32 (("},
                                 {"ret i32 %y\n}", "ret i32 %y"},
                                 {"line: 7", "line: 70"},
                                 {"; preds", "; other"},
                                 {"%unused = type", "\n\n%other = type"},
                                 {"!llvm.loop !0\n}", "!llvm.loop !0\n}\n  stray {"},
                                 {"{ nounwind }", "{ nounwind }\ndefin"}})
    CHECK(textOfF(replaced(sampleModule, from, to)) == textOfF(sampleModule));
}

TEST_CASE("debug calls are blanked like debug records") {
  const std::string old = replaced(sampleModule, "#dbg_value(i32 %0, !130, !DIExpression(), !2)",
                                   "tail call void @llvm.dbg.value(metadata i32 %0, metadata !130, "
                                   "metadata !DIExpression()) #0, !dbg !2");
  CHECK(textOfF(old) == textOfF(sampleModule));
  for (const Outline &outline : {Outline(old), Outline(sampleModule)})
    CHECK(SourceNames(outline, outline.find("@f").value()).of("%0") == "count");
}

TEST_CASE("numbered globals ascend, and a block's address brings its function's body") {
  CHECK(textOfF("@0 = global ptr blockaddress(@g, %b)\n@1 = global ptr @0\n"
                "define void @g() {\nb: ret void\n}\ndefine ptr @f() { ret ptr @1 }\n") ==
        "@0 = global ptr blockaddress(@g, %b)\n@1 = global ptr @0\n"
        "define void @g() {\nb: ret void\n}\ndefine ptr @f() { ret ptr @1 }\n");
}

TEST_CASE("the old form of inrange is left out") {
  CHECK(textOfF("define ptr @f() { ret ptr getelementptr (i8, ptr null, inrange i32 0) }") ==
        "define ptr @f() { ret ptr getelementptr (i8, ptr null,         i32 0) }\n");
}

TEST_CASE("places in a unit lead back to the document") {
  const Outline outline(sampleModule);
  const UnitText unit = functionUnit(outline, outline.find("@f").value());
  CHECK(unit.source.line == 9);
  CHECK(unit.toDocument(outline, {{13, 0}, {15, 4}}) == Range{{19, 0}, {21, 4}});
  CHECK(unit.toDocument(outline, {{1, 9}, {1, 13}}) == Range{{4, 9}, {4, 13}});
  CHECK(unit.toDocument(outline, {{17, 0}, {17, 0}}).start == Position{22, 1});
  CHECK(unit.placeProblem(outline, {{2, 0}, {2, 6}}, "expected type").start == Position{4, 21});
}

TEST_CASE("a loop's source is its !llvm.loop's start, else its header's first location") {
  const Outline outline(sampleModule);
  Loop loop{.head = Range{{19, 0}, {19, 5}}};
  CHECK(sourceOf(outline, loop).value().line == 8);
  loop.backEdges = {{{21, 2}, {21, 16}}};
  const SourceLocation source = sourceOf(outline, loop).value();
  CHECK(source.file == "café.c");
  CHECK(source.line == 7);
  CHECK(source.column == 3);
}

TEST_CASE("code after a lone CR stays in the unit, in its column") {
  CHECK(textOfF("define void @f() {\n  fence seq_cst, !dbg !1\rret void\n}") ==
        "define void @f() {\n  fence seq_cst         \rret void\n}\n");
  CHECK(textOfF("define void @f() { ; note\rret void\n}") ==
        "define void @f() {       \rret void\n}\n");
}

TEST_CASE("a callee that lacks its opening brace keeps its body out of its callers' units") {
  CHECK(textOfF(replaced(sampleModule, "#0 !dbg !3 {", "#0 !dbg !3")) == textOfF(sampleModule));
}
