#include "tests/unit/outline/mirror.h"

#include "analysis/input/outline/text_checks.h"
#include "analysis/input/outline/unit_text.h"
#include "tests/fuzz/require.h"

#include <algorithm>

namespace scevd {
namespace {

using Units = std::map<std::string, UnitText>;

std::size_t offsetAt(std::string_view text, Position position) {
  std::size_t start = 0;
  for (std::uint32_t line = 0; line < position.line; ++line) {
    start = text.find('\n', start);
    if (start++ == std::string_view::npos)
      return text.size();
  }
  std::string_view line = text.substr(start, text.find('\n', start) - start);
  line.remove_suffix(line.ends_with('\r') ? 1 : 0);
  return start + std::min<std::size_t>(position.character, line.size());
}

Units functionUnits(const Outline &outline) {
  Units units;
  for (std::size_t i = 0; i < outline.sections().size(); ++i)
    if (outline[i].kind() == EntityKind::Function && !checkFunctionName(outline, i))
      units.emplace(outline[i].symbol(), functionUnit(outline, i));
  return units;
}

std::string describe(const std::optional<Problem> &problem) {
  if (!problem)
    return "";
  const Position start = problem->range.value().start;
  return problem->text + std::to_string(start.line) + ":" + std::to_string(start.character);
}

/// All that an outline gives to others.
std::string describe(const Outline &outline, const Units &units) {
  std::string all = restUnit(outline).source.text;
  for (std::size_t i = 0; i < outline.sections().size(); ++i) {
    const Section &section = outline[i];
    all += "<" + std::to_string(outline.firstLine(i)) + " " + section.symbol() + " " +
           std::to_string(outline.find(section.symbol()).value_or(0)) + ">";
    all += section.text();
    if (section.kind() == EntityKind::Function)
      all += describe(checkFunctionName(outline, i)) + describe(checkDebugReferences(outline, i));
  }
  for (const auto &[symbol, unit] : units)
    all += unit.source.text;
  for (const Problem &problem : checkTopLevel(outline))
    all += describe(problem);
  return all;
}

/// Each line of a unit maps into the document, and the function's own keep their bytes' columns.
void checkPositions(const Outline &outline, const UnitText &unit) {
  const Outline lines(unit.source.text);
  const auto count = std::ranges::count(unit.source.text, '\n');
  const auto subject = std::ranges::find(unit.pieces, unit.source.line, &UnitText::Piece::unitLine);
  const bool subjectIsLast = !unit.source.function.empty() && subject + 1 == unit.pieces.end();
  for (std::uint32_t number = 0; number <= count; ++number) {
    const std::string_view line = lines.line(number);
    const Range range{{number, 0}, {number, static_cast<std::uint32_t>(line.size())}};
    const Range mapped = unit.toDocument(outline, range);
    const Range placed = unit.placeProblem(outline, range, "expected");
    require(mapped.start <= mapped.end && placed.start <= placed.end, "ranges run forwards");
    if (!subjectIsLast || number < unit.source.line)
      continue;
    const std::string_view origin = outline.line(mapped.start.line);
    for (std::size_t i = 0; i < line.size(); ++i)
      require(line[i] == ' ' || line[i] == '\r' ||
                  origin.substr(0, i + 1).substr(i) == line.substr(i, 1),
              "a function's bytes keep their places");
  }
}

/// Dependencies ignore order, which matters only among definitions of one symbol.
bool repeatsSymbol(const Outline &outline) {
  return std::ranges::any_of(outline.sections(), [&](const auto &section) {
    return section->kind() != EntityKind::Metadata && outline.findAll(section->symbol()).size() > 1;
  });
}

void checkDependencies(const Units &before, const Units &after, const Splice &splice) {
  const std::vector<Dependency> changed = changedDependencies(splice);
  for (const auto &[symbol, unit] : before)
    if (!after.contains(symbol) || after.at(symbol).source.text != unit.source.text)
      require(std::ranges::find_first_of(changed, unit.dependencies) != changed.end(),
              "a unit that changed depends on something that did");
}

} // namespace

Mirror::Mirror(std::string text) : plain(std::move(text)), outline(plain) { replace({}, ""); }

void Mirror::replace(Range range, std::string_view replacement) {
  const Units before = functionUnits(outline);
  const bool orderMatters = repeatsSymbol(outline);
  const Splice splice = outline.replace(range, replacement);
  const auto [begin, end] = std::minmax({offsetAt(plain, range.start), offsetAt(plain, range.end)});
  plain.replace(begin, end - begin, replacement);

  std::string held;
  for (const auto &section : outline.sections())
    held += section->text();
  require(held == plain, "the sections hold the whole text");

  const Units after = functionUnits(outline);
  const Outline fresh(plain);
  require(describe(outline, after) == describe(fresh, functionUnits(fresh)),
          "a repaired outline equals a fresh one");
  if (!orderMatters)
    checkDependencies(before, after, splice);
  checkPositions(outline, restUnit(outline));
  for (const auto &[symbol, unit] : after)
    checkPositions(outline, unit);
}

} // namespace scevd
