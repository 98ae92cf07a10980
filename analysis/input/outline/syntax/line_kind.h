#pragma once

#include <cstdint>
#include <string_view>

namespace scevd {

enum class EntityKind : std::uint8_t {
  None, ///< The line starts no entity.
  Target,
  SourceFilename,
  ModuleAsm,
  Type,
  Comdat,
  Global, ///< A variable, an alias or an ifunc.
  Declaration,
  Function,
  Attributes,
  NamedMetadata,
  Metadata,
  Ignored, ///< A summary entry or a use-list order. Neither bears on an answer.
};

struct LineKind {
  EntityKind kind = EntityKind::None;
  /// The name being defined, as spelled. A function's may be on a later line, and is not here.
  std::string_view name;
};

/// The top-level entity that a line starts.
///
/// It looks at nothing but the line. That is why an outline repaired around an edit equals a
/// fresh one, and why a missing brace cannot swallow the functions after it.
LineKind classifyLine(std::string_view line);

} // namespace scevd
