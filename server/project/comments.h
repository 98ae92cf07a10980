#pragma once

#include "protocol/audit.h"
#include "protocol/language.h"

namespace scevd::auditing {

/// A line of a comment that begins with `scevd:`.
struct AuditComment {
  std::uint32_t line = 0;
  /// What follows `scevd:`, in UTF-8.
  std::string text;
  Claim claim;
  /// Why it says nothing; else empty.
  std::string fault;
  /// The line of the code that follows, past other comments and `#pragma` lines.
  std::optional<std::uint32_t> codeLine;
  /// Whether that code is written as a loop. It may still not be compiled, as under `#if 0`.
  bool isAboveLoopKeyword = false;
};

/// With every line ending in LF or CRLF.
std::string plainText(std::string text);

/// Takes plain text.
std::vector<AuditComment> auditComments(std::string_view text, Language language);

} // namespace scevd::auditing
