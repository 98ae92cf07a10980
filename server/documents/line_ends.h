#pragma once

// To an editor and to a C compiler, a CR ends a line even without an LF. An outline knows only LF.

#include "server/documents/position_encoding.h"

namespace scevd {

bool hasLoneReturn(std::string_view text);

/// Puts an LF for each.
void replaceLoneReturns(std::string &text);

/// The offset in `text` of a position in `outline`, which is that text after replaceLoneReturns().
std::size_t offsetOf(Position position, std::string_view text, const Outline &outline);

} // namespace scevd
