// The index finds each node's first definition, and reading debug info survives any text.

#include "analysis/input/outline/debug_info.h"
#include "analysis/input/outline/syntax/lexer.h"
#include "analysis/input/outline/text_checks.h"
#include "tests/fuzz/require.h"

#include <algorithm>
#include <utility>

using namespace scevd;

namespace {

void checkIndex(const Outline &outline, std::uint32_t lines) {
  std::map<std::uint32_t, std::uint32_t> firstLineOf;
  std::size_t repeats = 0;
  for (std::uint32_t number = 0; number < lines; ++number)
    if (const LineKind start = classifyLine(outline.line(number));
        start.kind == EntityKind::Metadata)
      repeats += firstLineOf.emplace(numberOf(start.name).value(), number).second ? 0 : 1;

  for (const auto &[id, line] : firstLineOf) {
    const auto [section, node] = outline.findNode(id).value();
    require(outline.rangeOf(section, node.text).start == Position{line, 0},
            "a node is found at its first definition");
    require(outline.findNode(id + 1).has_value() == firstLineOf.contains(id + 1),
            "only defined nodes are found");
  }
  const auto reported = std::ranges::count_if(checkTopLevel(outline), [](const Problem &problem) {
    return problem.text.ends_with("is already defined");
  });
  require(std::cmp_equal(reported, repeats), "each repeated definition is reported");
}

void checkLocations(const Outline &outline, std::uint32_t lines) {
  for (std::uint32_t number = 0; number <= lines; ++number) {
    Loop loop;
    loop.head = {{number, 0}, {number, 0}};
    loop.backEdges = {*loop.head};
    const auto source = sourceOf(outline, loop);
    require(!source || source->line > 0, "a source location has a line");
  }
}

void checkNames(const Outline &outline, std::size_t function) {
  const SourceNames names(outline, function);
  const std::string_view text = outline[function].text();
  Lexer lexer(text);
  while (const Token token = lexer.next())
    require(!names.of(token.text) || text.find("dbg") != std::string_view::npos,
            "only debug records name values");
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const char *data, std::size_t size) {
  const std::string_view text(data, size);
  const Outline outline{std::string(text)};
  const auto lines = static_cast<std::uint32_t>(std::ranges::count(text, '\n') + 1);
  checkIndex(outline, lines);
  checkLocations(outline, lines);
  for (std::size_t i = 0; i < outline.sections().size(); ++i)
    if (outline[i].kind() == EntityKind::Function)
      checkNames(outline, i);
  return 0;
}
