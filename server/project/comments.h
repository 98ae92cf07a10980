#pragma once

#include "protocol/audit.h"

namespace scevd::auditing {

/// A line of a comment that begins with `scevd:`.
struct AuditComment {
  std::uint32_t line = 0;
  /// What follows `scevd:`, in UTF-8.
  std::string text;
  Claim claim;
  /// Why it says nothing; else empty.
  std::string fault;
  /// Both as in SourceComment.
  std::optional<std::uint32_t> codeLine;
  bool isAboveLoopKeyword = false;
};

std::vector<SourceComment> commentsOfIr(std::string_view text);

std::vector<AuditComment> auditComments(const std::vector<SourceComment> &comments);

} // namespace scevd::auditing
