#include "server/project/review.h"

#include "protocol/text/tokens.h"
#include "server/project/comments.h"
#include "server/project/verdict.h"

#include <algorithm>
#include <set>

namespace scevd::auditing {
namespace {

/// The same for all the instances of a template: without template arguments and parameters.
std::string baseName(std::string_view name) {
  std::string base;
  int depth = 0;
  for (const char letter : name) {
    if (letter == '<' || letter == '(')
      ++depth;
    else if (letter == '>' || letter == ')')
      depth = std::max(depth - 1, 0);
    else if (depth == 0)
      base += letter;
  }
  return base;
}

/// The same wherever the text is broken into lines, and whatever its comments say.
std::string bareCode(std::string_view text) {
  std::string code;
  for (const std::string_view token : codeTokens(text))
    code.append(code.empty() ? "" : " ").append(token);
  return code;
}

Position startOf(const std::optional<Range> &range) { return range ? range->start : Position{}; }

/// Tells a file's loops apart. A keyword's place is enough, but one use of a macro may hold several
/// loops, and bitcode has no places.
struct Site {
  Position start;
  std::string function;
  std::uint32_t depth = 0;
  std::size_t ordinal = 0;

  auto operator<=>(const Site &) const = default;
};

bool isWorse(const Item &item, const Item &other) {
  const auto rank = [](const Item &ranked) {
    const TripCount &count = ranked.loop->tripCount;
    const std::optional<Count> bound = constantBound(count);
    const std::string digits = bound ? bound->digits : "";
    return std::tuple(ranked.verdict.status, ranked.verdict.rule, !bound, digits.size(), digits,
                      count.assumptions.size());
  };
  return rank(item) > rank(other);
}

class Review {
public:
  Review(Target target, const Policy &policy)
      : policy(policy), sightings(std::move(target.sightings)), file{target.path},
        isIr(target.isIr), text(std::move(target.text)), comments(auditComments(target.comments)) {}

  AuditedFile run() {
    for (const Sighting &sighting : sightings) {
      addProblems(sighting);
      for (const Loop &loop : sighting.loops)
        if (loop.range)
          placeLoop(loop);
    }
    for (AuditComment &comment : comments)
      addComment(comment);
    for (const Sighting &sighting : sightings)
      addLoops(sighting);
    for (auto &[site, item] : loops)
      addItem(std::move(item));

    std::map<Fingerprint, std::uint32_t> seen;
    for (auto &[start, item] : items) {
      if (item.fingerprint)
        item.fingerprint->occurrence = ++seen[*item.fingerprint];
      file.items.push_back(std::move(item));
    }
    return std::move(file);
  }

private:
  void addProblems(const Sighting &sighting) {
    for (const Problem &problem : sighting.problems)
      if (std::ranges::none_of(file.problems, [&](const Problem &known) {
            return std::tie(known.function, known.text, known.range) ==
                   std::tie(problem.function, problem.text, problem.range);
          }))
        file.problems.push_back(problem);
  }

  void placeLoop(const Loop &loop) {
    const Position start = loop.range->start;
    Position &first = firstOnLine.try_emplace(start.line, start).first->second;
    first = std::min(first, start);
    if (!hasReason(loop.tripCount, Code::NotInstantiated))
      instantiated.insert(start);
  }

  /// A file with problems may have loops that are not listed.
  void addComment(AuditComment &comment) {
    if (comment.fault.empty()) {
      const auto loop = comment.codeLine ? firstOnLine.find(*comment.codeLine) : firstOnLine.end();
      if (loop != firstOnLine.end() && !claims.try_emplace(loop->second, comment.claim).second)
        comment.fault = "The loop below already has a 'scevd:' comment.";
      else if (loop == firstOnLine.end() && !comment.isAboveLoopKeyword && file.problems.empty())
        comment.fault = "The 'scevd:' comment stands above no loop.";
      else
        return;
    }
    const Position start{comment.line, 0};
    items.emplace(start,
                  Item{.range = Range{start, start},
                       .verdict = {Status::Failed, Rule::BadComment, comment.fault},
                       .fingerprint = Fingerprint{"", comment.text, nameOf(Rule::BadComment)}});
  }

  void addLoops(const Sighting &sighting) {
    std::map<Site, std::size_t> ordinals;
    for (const Loop &loop : sighting.loops) {
      Site site{startOf(loop.range)};
      if (hasReason(loop.tripCount, Code::NotInstantiated) && instantiated.contains(site.start))
        continue;
      if (!loop.range || loop.label.empty() ||
          !isLoopKeyword(firstToken(loop.label, Language::C).text))
        site = {site.start, isIr ? loop.function : baseName(loop.displayName), loop.depth,
                ordinals[{site.start, loop.function, loop.depth}]++};
      Item item{
          .range = loop.head ? loop.head : loop.range, .loop = loop, .includer = sighting.includer};
      if (const auto claim = claims.find(site.start); loop.range && claim != claims.end())
        item.claim = claim->second;
      item.verdict = judge(loop.tripCount, item.claim, policy);
      if (const auto known = loops.find(site); known == loops.end() || isWorse(item, known->second))
        loops[site] = std::move(item);
    }
  }

  void addItem(Item item) {
    const Loop &loop = *item.loop;
    if (item.verdict.status == Status::Failed && item.verdict.rule)
      item.fingerprint = {isIr ? loop.function : baseName(loop.displayName), textOf(loop),
                          nameOf(*item.verdict.rule)};
    else if (item.verdict.status == Status::Failed && file.problems.empty())
      file.problems.push_back(
          {.code = Code::CompileError, .text = "a function does not compile", .range = item.range});
    const Position start = startOf(item.range);
    items.emplace(start, std::move(item));
  }

  /// Baselines know a `do` loop by its last line, which has its test.
  [[nodiscard]] std::string textOf(const Loop &loop) const {
    if (isIr)
      return loop.label;
    if (!loop.label.starts_with("do …") || !loop.range)
      return bareCode(loop.label);
    std::string_view rest = text;
    for (std::uint32_t line = 0; line < loop.range->end.line; ++line)
      rest.remove_prefix(rest.find('\n') + 1);
    const std::string last = bareCode(rest.substr(0, rest.find('\n')));
    const std::size_t test = last.rfind("while (");
    return test == std::string::npos ? "do"
                                     : "do " + last.substr(test, last.find(" ;", test) - test);
  }

  const Policy &policy;
  std::vector<Sighting> sightings;
  AuditedFile file;
  bool isIr;
  std::string text;
  std::vector<AuditComment> comments;
  std::map<std::uint32_t, Position> firstOnLine;
  std::set<Position> instantiated;
  std::map<Position, Claim> claims;
  std::map<Site, Item> loops;
  std::multimap<Position, Item> items;
};

} // namespace

AuditedFile review(Target target, const Policy &policy) {
  return Review(std::move(target), policy).run();
}

} // namespace scevd::auditing
