#pragma once

#include "analysis/source.h"

#include <clang/Basic/SourceManager.h>

namespace clang {
class LangOptions;
} // namespace clang

namespace scevd {

/// Those of a file that have `scevd:` in them, also where `#if` leaves them out.
std::vector<SourceComment> commentsOf(clang::FileID file, const clang::SourceManager &sources,
                                      const clang::LangOptions &language);

} // namespace scevd
