#include "server/coverage/measuring.h"

#include "protocol/coverage_file.h"
#include "server/compiling/compiler.h"
#include "server/coverage/from_lines.h"

#include <cctype>
#include <span>

namespace scevd {
namespace {

/// Clang counts each body, and the code that a loop stands in.
std::optional<Measured> measureByRegions(Position start, const CodeText &code,
                                         const FileRuns &runs) {
  const std::optional<std::size_t> first = code.bodyOfLoopAt(start);
  const auto body = first ? runs.segments.find(code[*first].start) : runs.segments.end();
  const auto next = runs.segments.upper_bound(start);
  if (body == runs.segments.end() || !body->second.startsRegion || next == runs.segments.begin())
    return std::nullopt;
  const std::optional<std::uint64_t> entries = std::prev(next)->second.count;
  const std::optional<std::uint64_t> trips = body->second.count;
  return entries && trips
             ? std::optional(Measured{std::to_string(*entries), std::to_string(*trips)})
             : std::nullopt;
}

/// A function that a macro or the compiler writes may end with any token, but hardly within one.
std::optional<Position> misfitIn(const FileRuns &runs, const CodeText &code) {
  std::size_t braces = 0;
  std::optional<Position> misfit;
  for (const Position end : runs.functionEnds) {
    const CodeText::Word &word = code[code.indexAt({end.line, end.character + 1}) - 1];
    if (end.line == 0) // Its columns may count a byte order mark that the text has lost.
      continue;
    if (word.start == end && word.text == "}")
      ++braces;
    else if (word.start.line != end.line ||
             word.start.character + word.text.size() <= end.character)
      return end;
    else
      misfit = end;
  }
  return braces == 0 ? misfit : std::nullopt;
}

/// A region of Clang's starts at a token, or just after a macro, or within `default`.
std::optional<Position> strayRegionIn(const FileRuns &runs, const CodeText &code) {
  for (const auto &[start, segment] : runs.segments) {
    const CodeText::Word &word = code[code.indexAt({start.line, start.character + 1}) - 1];
    const bool followsMacro =
        !word.text.empty() && word.start.character + word.text.size() == start.character &&
        (word.text == ")" || std::isalpha(static_cast<unsigned char>(word.text[0])) != 0 ||
         word.text[0] == '_');
    if (segment.startsRegion && segment.count && start.line > 0 && word.start != start &&
        !(word.start.line == start.line && (word.text == "default" || followsMacro)))
      return start;
  }
  return std::nullopt;
}

/// No counter sees a `setjmp` return again, and enter the loops after it once more.
bool callsSetjmp(const AskedFunction &function, const CodeText &code) {
  const std::size_t end = code.indexAt(function.range.end);
  for (std::size_t at = code.indexAt(function.range.start); at < end; ++at)
    if (code[at].text.ends_with("setjmp"))
      return true;
  return false;
}

} // namespace

Task<std::shared_ptr<const CoverageData>> loadCoverage(Session &session, CoverageOptions options) {
  if (!options.coverage && !options.coverageText)
    co_return nullptr;
  Session::KeptCoverage wanted;
  if (options.coverageText) {
    wanted.content = contentKey(*options.coverageText);
  } else {
    wanted.path = session.root.value_or("/") / options.coverage.value();
    if (session.isRemote())
      session.confinement->require(wanted.path);
    wanted.stamp = FileStamp::of(wanted.path);
  }
  const Session::KeptCoverage &kept = session.coverage;
  if (kept.data && std::tie(kept.path, kept.stamp, kept.content) ==
                       std::tie(wanted.path, wanted.stamp, wanted.content))
    co_return kept.data;
  const bool isSettled = !wanted.stamp || wanted.stamp->isSettled();
  const std::function<void()> read = [&] {
    wanted.data = std::make_shared<CoverageData>(
        options.coverageText ? *options.coverageText : readCoverageFile(wanted.path),
        options.coverage.value_or("the coverage data"));
  };
  co_await offload(read);
  if (isSettled)
    session.coverage = wanted;
  co_return wanted.data;
}

void measure(const FileRuns *runs, const Outline &text, Findings &findings) {
  Answer &answer = findings.answer;
  if (runs == nullptr || runs->isOptimised || answer.loops.empty())
    return;
  const std::string whole = std::string(hiddenBytes(text), ' ') + textOf(text);
  const CodeText code(whole);
  // gcov counts the lines that a directive gives.
  for (std::size_t at = 0; !runs->lines.empty() && !code[at].text.empty(); ++at)
    if (code[at].text == "#" && code[at + 1].text == "line")
      return;
  std::optional<Position> misfit = misfitIn(*runs, code);
  if (!misfit)
    misfit = strayRegionIn(*runs, code);
  if (misfit) {
    answer.problems.push_back(
        {.code = Code::StaleCoverage,
         .text = "the coverage data is for another text of this file, as line " +
                 std::to_string(misfit->line + 1) + " shows",
         .range = Range()});
    return;
  }
  std::map<std::string, std::vector<Loop>> byFunction;
  std::map<Position, std::size_t> sharers;
  for (const Loop &loop : answer.loops)
    if (loop.range) {
      ++sharers[loop.range->start];
      if (runs->segments.empty())
        byFunction[loop.function].push_back(loop);
    }
  // The data sums a template's instances, and a jump into a loop passes by its start.
  for (Loop &loop : answer.loops)
    if (loop.range && sharers[loop.range->start] == 1 &&
        std::ranges::count(loop.tripCount.reasons, Code::Irreducible, &Reason::code) == 0)
      loop.measured = runs->segments.empty()
                          ? measureByLines(loop, byFunction[loop.function], code, *runs)
                          : measureByRegions(loop.range->start, code, *runs);
  for (const AskedFunction &function : findings.functions)
    if (function.loops > 0 && callsSetjmp(function, code))
      for (Loop &loop : std::span(answer.loops).subspan(function.firstLoop, function.loops))
        loop.measured.reset();
}

} // namespace scevd
