// gcov counts lines, not statements. A line's count is that of a statement only if the statement
// begins it, ends on it, and shares it with no loop.
//
// The line of a loop's head counts its tests: one for each entry, and one for each trip that goes
// round. Less the trips, that is the number of entries that the test has ended. It is all of them
// if the loop has no other way out, or if some line that each entry must pass has run no more
// often.

#include "server/coverage/from_lines.h"

#include <algorithm>

namespace scevd {
namespace {

using Number = std::optional<std::uint64_t>;

bool isAny(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, word) > 0;
}

/// A line counts more than its tests if it is entered again from a function that GCC has inlined.
bool countsTests(const FileRuns::Line &line) {
  for (std::size_t test = 0; test < std::min(line.jumps.size(), line.falls.size()); ++test)
    if (line.jumps[test] + line.falls[test] == line.count)
      return true;
  return false;
}

class Reader {
public:
  Reader(const std::vector<Loop> &loops, const CodeText &code, const FileRuns &runs)
      : loops(loops), code(code), runs(runs) {}

  [[nodiscard]] Number tripsOf(const Loop &loop) const {
    const std::optional<std::size_t> body = code.bodyOfLoopAt(startOf(loop));
    if (!body)
      return std::nullopt;
    const FileRuns::Line *first = countsOf(startOf(loop).line);
    const bool hasTest =
        code[*body - 1].text == "do" || (first != nullptr && !first->falls.empty());
    if (const Number trips = runsFrom(*body))
      return hasTest || code[*body].text != "{" ? trips : pastEmptyMacros(*body + 1, *trips);
    // GCC puts the test below the body, and jumps back.
    const FileRuns::Line *head = headOf(loop);
    return head != nullptr && head->jumps.size() == 1 && head->falls.size() == 1 &&
                   !hasOtherTest(loop) && leavesOnlyByHead(loop)
               ? Number(head->jumps[0])
               : std::nullopt;
  }

  [[nodiscard]] Number entriesOf(const Loop &loop, bool asksParent = true) const {
    const FileRuns::Line *head = headOf(loop);
    if (head != nullptr && head->count == 0 && !head->falls.empty()) // Else it may be a step alone.
      return 0;
    if (const Number trips = head != nullptr && countsTests(*head) ? tripsOf(loop) : std::nullopt;
        trips && *trips <= head->count) {
      const std::uint64_t ended = head->count - *trips;
      if ((leavesOnlyByHead(loop) && hasNoCallThatLeaves(loop)) ||
          isPassedOnly(ended, loop, asksParent))
        return ended;
    }
    return runsBefore(code.indexAt(startOf(loop)), loop, asksParent);
  }

private:
  static Position startOf(const Loop &loop) { return loop.range.value().start; }

  [[nodiscard]] std::size_t endOf(const Loop &loop) const {
    return code.indexAt(loop.range.value().end);
  }

  /// The words of a line, as a range of indexes.
  [[nodiscard]] std::pair<std::size_t, std::size_t> wordsOf(std::uint32_t line) const {
    return {code.indexAt({line, 0}), code.indexAt({line + 1, 0})};
  }

  [[nodiscard]] bool hasWord(std::uint32_t line,
                             std::initializer_list<std::string_view> words) const {
    for (auto [next, end] = wordsOf(line); next < end; ++next)
      if (isAny(code[next].text, words))
        return true;
    return false;
  }

  [[nodiscard]] auto loopsOn(std::uint32_t line) const {
    return std::ranges::count_if(
        loops, [&](const Loop &each) { return each.range && startOf(each).line == line; });
  }

  [[nodiscard]] const FileRuns::Line *countsOf(std::uint32_t line) const {
    const auto found = runs.lines.find(line);
    return found != runs.lines.end() ? &found->second : nullptr;
  }

  /// Null unless a `for` or `while` begins the line, has its whole head on it, and is its only
  /// loop.
  [[nodiscard]] const FileRuns::Line *headOf(const Loop &loop) const {
    const std::uint32_t line = startOf(loop).line;
    const std::size_t keyword = code.indexAt(startOf(loop));
    const std::optional<std::size_t> body = code.bodyOfLoopAt(startOf(loop));
    if (!body || code[keyword].text == "do" || wordsOf(line).first != keyword ||
        code[*body - 1].start.line != line || loopsOn(line) != 1 || runs.calls.contains(line) ||
        declaresInTest(keyword, *body))
      return nullptr;
    // A body that starts on the line must end there, and nothing may follow it.
    const std::size_t end = wordsOf(line).second;
    const bool isAlone = end == *body || (end == *body + 1 && code[*body].text == "{");
    return isAlone || (endOf(loop) + (code[end - 1].text == ";" ? 1 : 0) >= end &&
                       loop.range.value().end.line == line)
               ? countsOf(line)
               : nullptr;
  }

  [[nodiscard]] bool hasOtherTest(const Loop &loop) const {
    return hasWord(startOf(loop).line, {"if", "switch", "?"});
  }

  /// The analysis knows the jumps that macros make, and the text those that it has folded away.
  [[nodiscard]] bool leavesOnlyByHead(const Loop &loop) const {
    const std::size_t body = code.bodyOfLoopAt(startOf(loop)).value();
    std::size_t endOfInner = body; // A `break` before that stays in the loop.
    for (std::size_t next = body; next < endOf(loop); ++next) {
      if (code[next].text == "{" && runs.calls.contains(code[next].start.line))
        next = code.after(next) - 1; // A lambda's jumps are its own.
      const std::string_view word = code[next].text;
      if (isAny(word, {"return", "co_return", "goto", "throw"}) ||
          (word == "break" && next >= endOfInner))
        return false;
      const std::size_t inner =
          word == "switch" ? code.after(next + 1) : code.bodyOfLoopAt(code[next].start).value_or(0);
      if (inner > next && code[inner].text == "{")
        endOfInner = std::max(endOfInner, code.after(inner));
    }
    return !loop.exits.empty() && std::ranges::all_of(loop.exits, [&](const ExitCount &exit) {
      return exit.range && exit.range->start < code[body].start;
    });
  }

  /// A call may leave by an exception, `longjmp` or `exit`. An exact count says whether one might.
  static bool hasNoCallThatLeaves(const Loop &loop) {
    return loop.tripCount.exact && std::ranges::count(loop.tripCount.assumptions, Code::CallsReturn,
                                                      &Assumption::code) == 0;
  }

  [[nodiscard]] const Loop *parentOf(const Loop &loop) const {
    const auto parent = std::ranges::find(loops, loop.parent, &Loop::id);
    return parent != loops.end() ? &*parent : nullptr;
  }

  /// Nothing for a null loop, or one that a macro or a jump makes.
  [[nodiscard]] std::optional<std::size_t> bodyOf(const Loop *loop) const {
    return loop != nullptr && loop->range ? code.bodyOfLoopAt(startOf(*loop)) : std::nullopt;
  }

  /// Whether a place that each entry must pass first has been passed just so often. Those are the
  /// statements before the loop in the blocks around it, up to a label or the loop around it.
  [[nodiscard]] bool isPassedOnly(std::uint64_t times, const Loop &loop, bool asksParent) const {
    const std::optional<std::size_t> top = bodyOf(parentOf(loop));
    if (loop.parent && !top)
      return false;
    int depth = 0;
    for (std::size_t at = code.indexAt(startOf(loop)); at-- > 0;) {
      const std::string_view word = code[at].text;
      if (word == "#" || (word == ":" && isLabel(at - 1)))
        return false;
      if (top && at <= *top)
        return asksParent && tripsOf(*parentOf(loop)) == times;
      // A brace that is still open at the loop lies around it.
      if (const Number calls = depth == 0 && word == "{" ? callsOfBody(at) : std::nullopt)
        return calls == times;
      depth = std::max(depth + static_cast<int>(isAny(word, {")", "}"})) -
                           static_cast<int>(isAny(word, {"(", "{"})),
                       0);
      if (depth == 0 && (runsAtMost(at) == times || runsOfBranch(at, loop) == times))
        return true;
    }
    return false;
  }

  /// If the word is an `if` with a single test, whose first branch holds the loop.
  [[nodiscard]] Number runsOfBranch(std::size_t word, const Loop &loop) const {
    if (code[word].text != "if" || code[word + 1].text != "(")
      return std::nullopt;
    const std::uint32_t line = code[word].start.line;
    const std::size_t branch = code.after(word + 1);
    const std::size_t start = code.indexAt(startOf(loop));
    const bool isBlock = code[branch].text == "{";
    const FileRuns::Line *counts = countsOf(line);
    return counts != nullptr && counts->jumps.size() == 1 && counts->falls.size() == 1 &&
                   code[branch - 1].start.line == line && !runs.calls.contains(line) &&
                   wordsOf(line).second <= branch + (isBlock ? 1 : 0) &&
                   (isBlock ? start < code.after(branch) : start == branch)
               ? Number(counts->falls[0])
               : std::nullopt;
  }

  /// If a statement of a block starts at that word, and is the first on its line.
  [[nodiscard]] Number runsAtMost(std::size_t word) const {
    const FileRuns::Line *counts = countsOf(code[word].start.line);
    return counts != nullptr && wordsOf(code[word].start.line).first == word &&
                   !runs.calls.contains(code[word].start.line) &&
                   isAny(code[word - 1].text, {";", "{", "}"}) &&
                   !isAny(code[word].text, {"else", "catch", "while", "static", "{", "do"})
               ? Number(counts->count)
               : std::nullopt;
  }

  [[nodiscard]] bool isLabel(std::size_t word) const {
    return isAny(code[word].text, {"case", "default"}) ||
           (code[word + 1].text == ":" && code[word + 2].text != ":" && code[word].text != ":");
  }

  /// Whether a line that starts with a statement is entered only by that statement's start.
  [[nodiscard]] bool isPlain(std::uint32_t line) const {
    const auto [first, end] = wordsOf(line);
    int depth = 0;
    for (std::size_t next = first; next < end; ++next)
      depth += static_cast<int>(code[next].text == "(") - static_cast<int>(code[next].text == ")");
    return depth == 0 && loopsOn(line) == 0 && !runs.calls.contains(line) && !isLabel(first) &&
           !hasWord(line, {"while", "#", "}", "static", "else"}) &&
           (isAny(code[end - 1].text, {";", "{"}) ||
            (code[first].text == "if" && code[end - 1].text == ")"));
  }

  /// How often the statement that starts at that word runs.
  [[nodiscard]] Number runsFrom(std::size_t start) const {
    const bool isBlock = code[start].text == "{";
    const CodeText::Word &first = code[start + (isBlock ? 1 : 0)];
    if (wordsOf(first.start.line).first != start + (isBlock ? 1 : 0))
      return std::nullopt;
    if (const auto inner = std::ranges::find_if(
            loops, [&](const Loop &each) { return each.range && startOf(each) == first.start; });
        inner != loops.end())
      return entriesOf(*inner, false);
    if (!isPlain(first.start.line))
      return std::nullopt;
    if (const FileRuns::Line *line = countsOf(first.start.line))
      return line->count;
    // A declaration has no code.
    const std::size_t next = wordsOf(first.start.line).second;
    return isBlock && code[next - 1].text == ";" &&
                   !hasWord(first.start.line, {"if", "break", "continue", "goto", "return", "("}) &&
                   code[next].text != "{"
               ? runsFrom(next)
               : std::nullopt;
  }

  /// Where a loop has no test, GCC gives its jump back to the body's first line, even if that has
  /// no code, as an `assert` may not. What looks like a call counts only beside the statements
  /// after it.
  [[nodiscard]] Number pastEmptyMacros(std::size_t start, std::uint64_t count) const {
    const std::size_t end = code.after(start + 1);
    if (code[start + 1].text != "(" || code[end].text != ";" || code[end + 1].text == "}")
      return count;
    const std::uint32_t line = code[end + 1].start.line;
    if (countsOf(line) == nullptr && isPlain(line) && code[end + 2].text == "(")
      return pastEmptyMacros(end + 1, count);
    const Number later = runsFrom(end + 1);
    return later ? pastEmptyMacros(end + 1, std::max(count, *later)) : std::nullopt;
  }

  /// How often the code goes on to that word from what stands before it.
  [[nodiscard]] Number runsBefore(std::size_t start, const Loop &loop, bool asksParent) const {
    const std::uint32_t line = code[start - 1].start.line;
    const std::size_t first = wordsOf(line).first;
    if (line >= code[start].start.line)
      return std::nullopt;
    if (const auto body = bodyOf(parentOf(loop));
        body && *body + (code[*body].text == "{" ? 1 : 0) == start)
      return asksParent ? tripsOf(*parentOf(loop)) : std::nullopt;
    if (code[start - 1].text == "{")
      return isOfDestructor(start - 1) ? std::nullopt : callsOfBody(start - 1);
    // A call or a macro may not come back.
    if (code[start - 1].text != ";" || !isPlain(line) ||
        !isAny(code[first - 1].text, {";", "{", "}"}) ||
        hasWord(line, {"if", "switch", "break", "continue", "goto", "return", "throw", "{", "("}))
      return std::nullopt;
    const FileRuns::Line *counts = countsOf(line);
    if (counts == nullptr)
      return runsBefore(first, loop, asksParent);
    return counts->jumps.empty() ? Number(counts->count) : std::nullopt;
  }

  /// If that brace opens a function's body.
  [[nodiscard]] Number callsOfBody(std::size_t brace) const {
    const auto found = runs.callsByEnd.find(code[code.after(brace) - 1].start);
    return found != runs.callsByEnd.end() ? Number(found->second) : std::nullopt;
  }

  [[nodiscard]] bool isOfDestructor(std::size_t brace) const {
    for (std::size_t at = brace; at > 0 && !isAny(code[at - 1].text, {";", "{", "}"}); --at)
      if (code[at - 1].text == "~")
        return true;
    return false;
  }

  /// gcov counts a line twice if the test on it declares a variable.
  [[nodiscard]] bool declaresInTest(std::size_t keyword, std::size_t body) const {
    int clause = code[keyword].text == "for" ? 0 : 1;
    for (std::size_t next = keyword + 2; next + 1 < body;
         next = code[next].text == "(" ? code.after(next) : next + 1) {
      clause += code[next].text == ";" ? 1 : 0;
      if (clause == 1 && (code[next].text == "{" || isAssignment(next)))
        return true;
    }
    return false;
  }

  [[nodiscard]] bool isAssignment(std::size_t word) const {
    return code[word].text == "=" && code[word + 1].text != "=" &&
           !isAny(code[word - 1].text, {"=", "!", "<", ">"});
  }

  const std::vector<Loop> &loops;
  const CodeText &code;
  const FileRuns &runs;
};

} // namespace

std::optional<Measured> measureByLines(const Loop &loop, const std::vector<Loop> &loops,
                                       const CodeText &code, const FileRuns &runs) {
  const Reader reader(loops, code, runs);
  const Number trips = reader.tripsOf(loop);
  const Number entries = trips ? reader.entriesOf(loop) : std::nullopt;
  return trips && entries
             ? std::optional(Measured{std::to_string(*entries), std::to_string(*trips)})
             : std::nullopt;
}

} // namespace scevd
