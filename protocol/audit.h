#pragma once

// The params and the result of scev/audit.

#include "protocol/queries.h"

#include <algorithm>
#include <array>
#include <filesystem>

namespace scevd::auditing {

/// A number of trips, of any size.
struct Count {
  /// Without leading zeros.
  std::string digits;

  static std::optional<Count> parse(std::string_view text) {
    if (text.empty() || text.find_first_not_of("0123456789") != std::string_view::npos)
      return std::nullopt;
    return Count{std::string(text.substr(std::min(text.find_first_not_of('0'), text.size() - 1)))};
  }

  [[nodiscard]] bool exceeds(const Count &other) const {
    return digits.size() == other.digits.size() ? digits > other.digits
                                                : digits.size() > other.digits.size();
  }
};

/// What is demanded of a loop, beyond having a bound.
struct Policy {
  std::optional<Count> max;
  bool strict = false;
};

/// Counts from 1.
struct Shard {
  std::uint32_t index = 1;
  std::uint32_t count = 1;
};

struct AuditParams {
  /// URIs. Without any, all the files of `compile.database`.
  std::vector<std::string> files;
  /// Why the client could not send some of them, by URI. That is their problem, unless skipped.
  std::map<std::string, std::string> unreadable;
  /// The URI of the folder that globs and shards see paths from; else the client's root.
  std::optional<std::string> folder;
  std::vector<std::string> exclude;
  Shard shard;
  Scope scope = Scope::File;
  Limits limits;
  std::optional<double> deadline;
  /// Whether the next request brings further files. The last one's result is for them all.
  bool more = false;
  /// On the wire, the members of these two stand beside the others.
  Policy policy;
  CompileOptions compile;
};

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
  /// In a header, the URI of the source file that gave this verdict.
  std::optional<std::string> includer;
  /// Set for a finding.
  std::optional<Fingerprint> fingerprint;
  /// Set by the client, which has the baseline.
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

SCEVD_DECLARE_JSON(Shard);
SCEVD_DECLARE_JSON(AuditParams);
SCEVD_DECLARE_JSON(Outcome);

} // namespace scevd::auditing
