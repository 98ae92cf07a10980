#pragma once

#include "analysis/model/declared.h"
#include "analysis/source.h"

namespace scevd {

inline constexpr std::string_view factMarker = "scevd:";

/// A line of a comment that begins with `scevd:`.
struct FactComment {
  std::uint32_t line = 0;
  /// What follows `scevd:`, in UTF-8.
  std::string text;
  /// Absent if it starts with no verb.
  std::optional<DeclaredFact> fact;
  /// Why it says nothing; else empty.
  std::string fault;
  /// Both as in SourceComment.
  std::optional<std::uint32_t> codeLine;
  bool isAboveLoopKeyword = false;
};

/// A comment that is not UTF-8 is taken for Latin-1.
std::vector<FactComment> factComments(const std::vector<SourceComment> &comments,
                                      bool (*isUtf8)(std::string_view));

/// The number without its leading zeros, if the text is decimal digits.
std::optional<std::string> asDigits(std::string_view text);

} // namespace scevd
