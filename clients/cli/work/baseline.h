#pragma once

#include "clients/cli/gates/baseline_file.h"
#include "clients/cli/work/survey.h"

namespace scevd::cli {

/// The work that functions had once. Nothing in it depends on a line's number.
class WorkBaseline {
public:
  /// Throws if the file cannot be used, or was written with other bindings. With `mayBeNew`, a
  /// missing one holds nothing.
  WorkBaseline(const std::filesystem::path &path, Bindings given, bool mayBeNew);

  /// Replaces what the survey covers, and drops the files that are gone.
  void update(const WorkSurvey &survey);

  /// A function that it does not hold passes.
  [[nodiscard]] std::optional<WorkFinding> check(const FunctionWork &function,
                                                 std::uint32_t growthPercent) const;

private:
  struct Entry {
    std::string name;
    /// For people.
    std::string work;
    /// Absent for unknown work.
    std::optional<std::string> order;
    /// Of exponential work, which has no degree. Else 1.
    std::uint64_t base = 1;
    double degree = 0;
    std::uint32_t logs = 0;
    /// The most that it can be. Empty for exponential work.
    std::string number;
    /// Each loop and call, as its label and its work.
    std::set<std::string> parts;

    [[nodiscard]] auto growth() const { return std::tuple(base, degree, logs); }
  };
  using Entries = std::map<std::string, Entry>;

  static Entry entryOf(const FunctionWork &function);
  void read();
  [[nodiscard]] std::string keyOf(const std::string &uri) const;
  [[nodiscard]] const Entry *find(const FunctionWork &function) const;

  BaselineFile file;
  Bindings bindings;
  /// By file, and then by linkage name.
  std::map<std::string, Entries> files;
};

} // namespace scevd::cli
