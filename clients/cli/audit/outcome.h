#pragma once

#include "clients/cli/audit/settings.h"
#include "protocol/queries.h"

#include <array>
#include <filesystem>

namespace scevd::cli {

/// From the best to the worst.
enum class Status : std::uint8_t { Proved, Declared, Accepted, Failed };

inline const char *nameOf(Status status) {
  return std::array{"proved", "declared", "accepted", "failed"}.at(
      static_cast<std::size_t>(status));
}

/// A kind of finding. Of a loop's, a later one is worse.
enum class Rule : std::uint8_t {
  NotInstantiated,
  Conditional,
  OverMax,
  Unbounded,
  Endless,
  RefutedBound,
  BadComment
};

struct RuleText {
  /// Baselines hold it, so it never changes.
  const char *id;
  const char *description;
};

/// In the order of `Rule`.
inline constexpr std::array ruleTexts{
    RuleText{"not-instantiated", "No code is made for the loop, so nothing is known of it."},
    RuleText{"conditional", "The loop's bound rests on a condition."},
    RuleText{"over-max", "The loop has no constant bound within the maximum."},
    RuleText{"unbounded", "The loop has no known bound."},
    RuleText{"endless", "The loop never ends."},
    RuleText{"refuted-bound", "The loop runs more often than its comment declares."},
    RuleText{"bad-comment", "An audit comment is malformed, or stands above no loop."}};

inline const char *nameOf(Rule rule) { return ruleTexts.at(static_cast<std::size_t>(rule)).id; }

/// What a comment says of its loop: a bound, or else that the loop is accepted.
struct Claim {
  std::optional<Count> bound;
  std::string reason;
};

struct Verdict {
  Status status = Status::Proved;
  /// What the loop breaks, also if that is accepted. One that does not compile fails without any.
  std::optional<Rule> rule;
  std::string message;
};

/// Names a finding within its file, wherever its lines move.
struct Fingerprint {
  std::string function;
  std::string text;
  std::string rule;
  /// Among the findings that agree in all the rest, from 1.
  std::uint32_t occurrence = 1;

  auto operator<=>(const Fingerprint &) const = default;
};

/// A loop, with the worst of its answers, or a bad comment.
struct Item {
  std::optional<Range> range;
  std::optional<Loop> loop;
  std::optional<Claim> claim;
  Verdict verdict;
  /// In a header, the source file that gave this verdict.
  std::optional<std::string> includer;
  /// Set for a finding.
  std::optional<Fingerprint> fingerprint;
  bool isInBaseline = false;

  [[nodiscard]] bool isNewFinding() const { return fingerprint && !isInBaseline; }
};

struct AuditedFile {
  /// Absolute, and without symbolic links.
  std::filesystem::path path;
  /// In the order of the text.
  std::vector<Item> items;
  std::vector<Problem> problems;
};

struct SkippedFile {
  std::filesystem::path path;
  /// `excluded`, `assembly` or `not-included`.
  std::string reason;
  /// What excluded it.
  std::optional<std::string> glob;
};

struct Outcome {
  std::vector<AuditedFile> files;
  std::vector<SkippedFile> skipped;
};

/// From the working folder if the file lies under it, and else absolute.
inline std::string shownPath(const std::filesystem::path &path) {
  const std::filesystem::path nearby = path.lexically_proximate(std::filesystem::current_path());
  return *nearby.begin() == ".." ? path : nearby;
}

} // namespace scevd::cli
