#pragma once

#include "analysis/engine.h"

namespace scevd {

/// A 128-bit hash, which stands for the content.
using ContentKey = std::pair<std::uint64_t, std::uint64_t>;
ContentKey contentKey(std::string_view bytes, std::uint64_t seed = 0);
ContentKey contentKey(const IrUnitText &source);

} // namespace scevd
