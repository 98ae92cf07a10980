#include "server/project/review.h"

#include "analysis/input/comments/fact_comments.h"
#include "protocol/text/characters.h"
#include "protocol/text/labels.h"
#include "protocol/text/tokens.h"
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
    const std::optional<Count> &bound = ranked.bound;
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
        isIr(target.isIr), text(std::move(target.text)),
        comments(factComments(target.comments, isUtf8)) {}

  void run(Outcome &outcome) {
    for (const Sighting &sighting : sightings) {
      addProblems(sighting);
      for (const Loop &loop : sighting.loops)
        if (loop.range)
          placeLoop(loop);
    }
    for (FactComment &comment : comments)
      addComment(comment);
    for (Sighting &sighting : sightings)
      addLoops(sighting);
    std::vector<Notice> notices = noticesOfLoops();
    for (auto &[site, item] : loops)
      addItem(std::move(item));

    std::map<Fingerprint, std::uint32_t> seen;
    for (auto &[start, item] : items) {
      if (item.fingerprint)
        item.fingerprint->occurrence = ++seen[*item.fingerprint];
      file.items.push_back(std::move(item));
    }
    outcome.files.push_back(std::move(file));
    for (Notice &notice : notices)
      outcome.add(std::move(notice), policy);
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
  void addComment(FactComment &comment) {
    const FactKind kind = comment.fact ? comment.fact->kind : FactKind::Accept;
    if (comment.fault.empty() && isIr && takesExpression(kind) && !comment.fact.value().constant)
      comment.fault = "In IR, a comment can only accept a loop or give it a number as its bound.";
    if (comment.fault.empty()) {
      const auto loop = comment.codeLine ? firstOnLine.find(*comment.codeLine) : firstOnLine.end();
      if (kind == FactKind::Assume)
        return;
      if (loop != firstOnLine.end() && kind != FactKind::Stable &&
          !claims.try_emplace(loop->second, &comment).second)
        comment.fault = "The loop below already has a 'scevd:' comment.";
      else if (loop == firstOnLine.end() && !comment.isAboveLoopKeyword && file.problems.empty())
        comment.fault = "The 'scevd:' comment stands above no loop.";
      else
        return;
    }
    items.emplace(Position{comment.line, 0},
                  Item{.range = startOfLine(comment.line),
                       .verdict = {Status::Failed, Rule::BadComment, comment.fault},
                       .fingerprint = Fingerprint{"", comment.text, nameOf(Rule::BadComment)}});
  }

  [[nodiscard]] std::vector<Notice> noticesOfLoops() const {
    std::vector<Notice> notices;
    std::set<Position> failing;
    for (const auto &[site, item] : loops) {
      const auto hang = hangs.find(site);
      if (item.verdict.status >= Status::Accepted || hang != hangs.end())
        failing.insert(site.start);
      if (const Loop &loop = item.loop.value(); item.verdict.status < Status::Accepted &&
                                                hang != hangs.end() &&
                                                acceptanceOf(loop) == nullptr)
        notices.push_back({NoticeKind::MayHang, file.path, item.range, baseName(loop.displayName),
                           textOf(loop), hang->second});
    }
    for (const auto &[start, comment] : claims)
      if (!takesExpression(comment->fact.value().kind) && !failing.contains(start))
        notices.push_back({NoticeKind::Stale, file.path, startOfLine(comment->line), "",
                           comment->text, "The loop below passes without this comment."});
    return notices;
  }

  void addLoops(Sighting &sighting) {
    std::map<Site, std::size_t> ordinals;
    for (Loop &loop : sighting.loops) {
      Site site{startOf(loop.range)};
      if (hasReason(loop.tripCount, Code::NotInstantiated) && instantiated.contains(site.start))
        continue;
      if (!loop.range || loop.label.empty() ||
          !isLoopKeyword(firstToken(loop.label, Language::C).text))
        site = {site.start, isIr ? loop.function : baseName(loop.displayName), loop.depth,
                ordinals[{site.start, loop.function, loop.depth}]++};
      // Source's facts were attached as it was compiled.
      if (const auto claim = claims.find(site.start); isIr && loop.range && claim != claims.end())
        loop.facts.push_back(claim->second->fact.value());
      Item item{.range = loop.head ? loop.head : loop.range,
                .claim = claimOf(loop),
                .verdict = judge(loop, policy, !sighting.includer),
                .includer = sighting.includer,
                .bound = constantBound(loop)};
      if (mayHangInPractice(loop.tripCount))
        hangs.try_emplace(site, hangText(loop.tripCount));
      item.loop = std::move(loop);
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
  std::vector<FactComment> comments;
  std::map<std::uint32_t, Position> firstOnLine;
  std::set<Position> instantiated;
  std::map<Position, const FactComment *> claims;
  std::map<Site, Item> loops;
  /// In any instance, which need not be the worst.
  std::map<Site, std::string> hangs;
  std::multimap<Position, Item> items;
};

} // namespace

void review(Target target, const Policy &policy, Outcome &outcome) {
  Review(std::move(target), policy).run(outcome);
}

} // namespace scevd::auditing
