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

/// What an audit tells of beside its findings. All but the first two are things that it did not
/// check.
enum class NoticeKind : std::uint8_t {
  MayHang,
  Stale,
  Recursion,
  Assembly,
  Longjmp,
  NoBody,
  IndirectCall,
  DroppedFlag
};

/// In the order of `NoticeKind`.
inline constexpr std::array<std::string_view, 8> noticeNames{
    "may-hang", "stale",   "recursion",     "assembly",
    "longjmp",  "no-body", "indirect-call", "dropped-flag"};

inline std::string nameOf(NoticeKind kind) {
  return std::string(noticeNames.at(static_cast<std::size_t>(kind)));
}

/// What is demanded of a loop, beyond having a bound.
struct Policy {
  std::optional<Count> max;
  bool strict = false;
  /// The codes of the assumptions on which no bound may rest.
  std::vector<std::string> forbid;
  /// The notices that are findings.
  std::vector<NoticeKind> failOn;
};

/// The spellings of the codes that a policy may forbid.
std::vector<std::string_view> assumptionCodes();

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
  /// Whether counts come with their proofs, and files with their text.
  bool evidence = false;
  /// On the wire, the members of these stand beside the others.
  Policy policy;
  CoverageOptions measuring;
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
  Forbidden,
  OverMax,
  Unbounded,
  Hangs,
  Endless,
  RefutedFact,
  RefutedBound,
  Contradicted,
  BadComment,
  Notice
};

struct RuleText {
  /// Baselines hold it, so it never changes.
  const char *id;
  const char *description;
  /// What to do about it.
  const char *help;
};

/// In the order of `Rule`.
inline constexpr std::array ruleTexts{
    RuleText{"not-instantiated", "No code is made for the loop, so nothing is known of it.",
             "Instantiate the template in an audited file, or write '// scevd: accept REASON' "
             "above the loop."},
    RuleText{"conditional", "The loop's bound rests on a condition.",
             "Test the condition before the loop, widen the counter, or state the condition with "
             "'// scevd: assume (TEST)'."},
    RuleText{"forbidden", "The loop's bound rests on an assumption that the audit forbids.",
             "Give the loop a test of its own that ends it, such as a comparison of the index with "
             "the size of the array."},
    RuleText{"over-max", "The loop has no constant bound within the maximum.",
             "Limit the count in the code, or state the limit with '// scevd: assume (TEST)' or "
             "'// scevd: bound N'."},
    RuleText{"unbounded", "The loop has no known bound.",
             "Add a counter that ends the loop, or write '// scevd: bound N REASON' or '// scevd: "
             "accept REASON' above it."},
    RuleText{"hangs", "A call passes values for which the loop never ends.",
             "Widen the loop's counter, or change the call."},
    RuleText{"endless", "The loop never ends.",
             "If that is meant, write '// scevd: forever REASON' above it."},
    RuleText{"refuted-fact", "A declared fact is false.",
             "Correct the code, or else the comment or the entry of scevd.toml."},
    RuleText{"refuted-bound", "The loop runs more often than is declared.",
             "Correct the code, or else the declared bound."},
    RuleText{"contradicted", "Measured runs exceed the loop's proved bound.",
             "Run the program under a sanitizer. If its behaviour is defined and the listed "
             "assumptions hold, the fault is scevd's."},
    RuleText{"bad-comment", "A declared fact is malformed, or stands above no loop.",
             "Write one of accept, assume, bound, forever and stable after 'scevd:', on a line of "
             "its own above what it is about."},
    RuleText{"notice", "The audit is told to fail on this kind of notice.",
             "Remove the cause, or record the finding in a baseline."}};

inline const char *nameOf(Rule rule) { return ruleTexts.at(static_cast<std::size_t>(rule)).id; }

/// What is declared of a loop: a bound, or else that it is accepted. Its `facts` have all of it.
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

/// A loop, with the worst of its answers, a bad comment, or a notice that is a finding.
struct Item {
  std::optional<Range> range;
  std::optional<Loop> loop;
  std::optional<Claim> claim;
  Verdict verdict;
  /// In a header, the URI of the source file that gave this verdict.
  std::optional<std::string> includer;
  /// Set for a finding.
  std::optional<Fingerprint> fingerprint;
  /// The least constant bound, proved or declared.
  std::optional<Count> bound;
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
  /// Both only as evidence. The second is absent for an included file.
  std::optional<std::string> text;
  std::optional<CompileCommand> command;
};

struct Notice {
  NoticeKind kind{};
  std::filesystem::path path;
  std::optional<Range> range;
  /// For people; empty outside a function.
  std::string function;
  /// What it is about, wherever that moves: a callee, a flag, a loop's head.
  std::string subject;
  std::string text;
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
  std::vector<Notice> notices;

  /// As a finding, if the policy fails on its kind.
  void add(Notice notice, const Policy &policy);
  /// For a finding that is no loop. Numbers its fingerprint, and lists the file if it is not yet.
  void add(const std::filesystem::path &path, Item finding);
};

/// The start of a line.
inline Range startOfLine(std::uint32_t line) { return {{line, 0}, {line, 0}}; }

SCEVD_DECLARE_JSON(Count);
SCEVD_DECLARE_JSON(NoticeKind);
SCEVD_DECLARE_JSON(Policy);
SCEVD_DECLARE_JSON(Notice);
SCEVD_DECLARE_JSON(Shard);
SCEVD_DECLARE_JSON(AuditParams);
SCEVD_DECLARE_JSON(Outcome);

} // namespace scevd::auditing
