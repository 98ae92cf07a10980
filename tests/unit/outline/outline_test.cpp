#include "analysis/input/outline/text_checks.h"
#include "analysis/input/outline/unit_text.h"
#include "tests/unit/outline/mirror.h"
#include "tests/unit/outline/sample.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <random>

using namespace scevd;

namespace {

Position positionAt(std::string_view text, std::size_t offset) {
  text = text.substr(0, offset);
  return {static_cast<std::uint32_t>(std::ranges::count(text, '\n')),
          static_cast<std::uint32_t>(offset - (text.rfind('\n') + 1))};
}

} // namespace

TEST_CASE("a repaired outline equals a fresh one, and tells which units may have changed") {
  const std::array<std::string_view, 17> snippets{"",
                                                  "\r",
                                                  "\n",
                                                  "}",
                                                  "{",
                                                  "\"",
                                                  "define ",
                                                  "\ndefine void @g() {\n",
                                                  "\n!5 = !{}\n",
                                                  "\n!200 = !{!5}",
                                                  ";",
                                                  "@table",
                                                  "(",
                                                  "\n@unused = ",
                                                  ", !dbg ",
                                                  "/*",
                                                  "\ndeclare void @f()\n"};
  for (unsigned seed = 0; seed < 150; ++seed) {
    CAPTURE(seed);
    std::mt19937 random(seed);
    Mirror mirror(sampleModule);
    const std::string &text = mirror.text();
    for (int step = 0; step < 30; ++step) {
      const std::size_t begin = random() % (text.size() + 1);
      const std::size_t size =
          std::min<std::size_t>(random() % (step % 5 == 4 ? 200 : 4), text.size() - begin);
      const std::string_view snippet = snippets.at(random() % snippets.size());
      REQUIRE_NOTHROW(
          mirror.replace({positionAt(text, begin), positionAt(text, begin + size)}, snippet));
    }
  }
}

TEST_CASE("an edit leaves a copy and the other sections alone") {
  const Outline original(sampleModule);
  Outline edited = original;
  const Splice splice = edited.replace({{12, 10}, {12, 99}}, "1");
  CHECK(edited.line(12) == "  ret i32 1");
  CHECK(original.line(12) == "  ret i32 %y");
  CHECK(splice.removed.size() == 1);
  CHECK(changedDependencies(splice) == std::vector{dependencyOnBody("@callee")});
}

TEST_CASE("faults that no unit shows are reported on their line") {
  struct Case {
    const char *from;
    const char *to;
    std::uint32_t line;
    const char *words;
  };
  for (const Case &c : {
           Case{"}\n\ndefine void", "} define void @g() {}\n\ndefine void", 13, "start of a line"},
           Case{"i8 0\n", "i8 0 define void @g() {}\n", 8, "start of a line"},
           Case{"i8 0\n", "i8 0\ndefin\n", 9, "top-level entity"},
           Case{"column: 5, scope: !3)", "column: 5", 28, "never closed"},
           Case{"!130 = ", "!2 = !{}\n!130 = ", 31, "already defined"},
           Case{"comdat, !dbg !3", "comdat, !dbg !4", 7, "undefined metadata '!4'"},
       }) {
    CAPTURE(c.to);
    const auto problems = checkTopLevel(Outline(replaced(sampleModule, c.from, c.to)));
    REQUIRE(problems.size() == 1);
    CHECK(problems[0].range->start.line == c.line);
    CHECK(problems[0].text.find(c.words) != std::string::npos);
  }
  CHECK(checkTopLevel(Outline(sampleModule)).empty());
}

TEST_CASE("a function needs a name of its own") {
  const Outline outline(
      "define void @a() {\n}\ndefine void @\"a\"() {\n}\ndefine void\n  call void @a()\n");
  CHECK_FALSE(checkFunctionName(outline, 0).has_value());
  CHECK(checkFunctionName(outline, 1).value().range->start == Position{2, 12});
  CHECK(outline[2].symbol().empty());
  CHECK(checkFunctionName(outline, 2).has_value());
}
