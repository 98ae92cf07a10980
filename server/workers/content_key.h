#pragma once

#include "analysis/engine.h"

namespace scevd {

/// A 128-bit hash, which stands for the content.
using ContentKey = std::pair<std::uint64_t, std::uint64_t>;
ContentKey contentKey(std::string_view bytes, std::uint64_t seed = 0);
ContentKey contentKey(const IrUnitText &source);
/// Stands for what `key` does, followed by the bytes.
ContentKey joined(ContentKey key, std::string_view bytes);
/// Stands for this program, with its Clang and LLVM.
ContentKey identityOfBuild();

} // namespace scevd
