#pragma once

#include "analysis/input/outline/syntax/line_kind.h"

#include <string>
#include <vector>

namespace scevd {

/// One top-level entity: where it ends, what it refers to, and which of its bytes a unit omits.
struct Entity {
  struct Span {
    std::uint32_t begin = 0;
    std::uint32_t end = 0;
  };

  /// From the start of its first line to its last token.
  std::string_view text;
  /// A function's text before its body; otherwise all of `text`.
  std::string_view header;
  /// The first token after its end, if any. Such text belongs to no entity.
  std::string_view stray;

  /// Debug info, comments and obsolete hints, in order.
  std::vector<Span> blanks;
  /// The symbols used outside `blanks`, each once. Any `%name` that could be a type is here.
  std::vector<std::string> references;
  /// How many of the first references come from the header.
  std::size_t headerReferences = 0;
  /// The functions whose blocks it takes the address of.
  std::vector<std::string> addressedFunctions;
  /// The `!N` tokens inside `blanks`.
  std::vector<Span> debugReferences;
  /// False if every jump leads further down the text, so that there is no loop.
  bool mayJumpBack = false;

  /// Appends a prefix of `text` without its blanks. Every token keeps its line and byte column.
  void appendStripped(std::string_view prefix, std::string &out) const;
};

/// Scans the entity that `text` starts with. Its views point into `text`.
Entity scanEntity(EntityKind kind, std::string_view text);

} // namespace scevd
