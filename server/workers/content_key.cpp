#include "server/workers/content_key.h"

#include <link.h>
#include <xxhash.h>

#include <span>

namespace scevd {

ContentKey contentKey(std::string_view bytes, std::uint64_t seed) {
  const XXH128_hash_t hash = XXH3_128bits_withSeed(bytes.data(), bytes.size(), seed);
  return {hash.high64, hash.low64};
}

ContentKey contentKey(const IrUnitText &source) {
  // Functions that take each other's block addresses can share a text.
  return contentKey(source.text, contentKey(source.notes, contentKey(source.function).first).first);
}

ContentKey joined(ContentKey key, std::string_view bytes) {
  const ContentKey added = contentKey(bytes, key.first);
  return {added.first, added.second ^ key.second};
}

// The linker's notes in the program and its libraries, which hold a hash of each one's code.
ContentKey identityOfBuild() {
  ContentKey key;
  dl_iterate_phdr(
      [](dl_phdr_info *part, std::size_t, void *sum) {
        if (const std::string_view name = part->dlpi_name;
            !name.empty() && name.find("LLVM") == name.npos && name.find("clang") == name.npos)
          return 0;
        for (const auto &segment : std::span(part->dlpi_phdr, part->dlpi_phnum))
          if (segment.p_type == PT_NOTE)
            *static_cast<ContentKey *>(sum) = joined(
                *static_cast<ContentKey *>(sum),
                // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as numbers
                {reinterpret_cast<const char *>(part->dlpi_addr + segment.p_vaddr),
                 segment.p_memsz});
        return 0;
      },
      &key);
  return key;
}

} // namespace scevd
