#pragma once

#include "protocol/editor.h"

namespace scevd {

/// Text for a pop-up, written as Markdown or as plain text. What is given stays text in either.
class Markup {
public:
  explicit Markup(bool markdown) : markdown(markdown) {}

  Markup &text(std::string_view words);
  /// A name or a formula.
  Markup &code(std::string_view words);
  /// Starts or ends bold text.
  Markup &bold();
  Markup &paragraph();
  /// Starts an item of a list.
  Markup &item();

  [[nodiscard]] MarkupContent content() const;

private:
  bool markdown;
  bool inList = false;
  std::string written;
};

/// At most `length` characters, ending in `…` if some were dropped.
std::string shortened(std::string_view text, std::size_t length);

} // namespace scevd
