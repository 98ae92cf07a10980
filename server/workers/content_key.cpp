#include "server/workers/content_key.h"

#include <xxhash.h>

namespace scevd {

ContentKey contentKey(std::string_view bytes, std::uint64_t seed) {
  const XXH128_hash_t hash = XXH3_128bits_withSeed(bytes.data(), bytes.size(), seed);
  return {hash.high64, hash.low64};
}

ContentKey contentKey(const IrUnitText &source) {
  // Functions that take each other's block addresses can share a text.
  return contentKey(source.text, contentKey(source.notes, contentKey(source.function).first).first);
}

} // namespace scevd
