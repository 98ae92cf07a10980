#pragma once

#include "clients/cli/reports/phrases.h"

namespace scevd::cli {

/// What is said once, under the loops of all files.
class LoopTally {
public:
  void add(const Loop &loop, const Report &report);
  /// Empty if there was no loop.
  [[nodiscard]] Table table() const;

private:
  std::size_t loops = 0;
  std::size_t cycles = 0;
  std::size_t beyondLlvm = 0;
  std::map<std::string_view, std::size_t> grades;
  /// How many loops rest on each usual assumption that their own lines leave out.
  std::map<std::string_view, std::size_t> assumed;
  Advice advice;
};

} // namespace scevd::cli
