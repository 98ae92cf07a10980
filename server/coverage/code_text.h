#pragma once

#include "analysis/model/range.h"

#include <optional>
#include <string_view>
#include <vector>

namespace scevd {

/// The tokens of C or C++ with their places, for finding a loop's parts among counts.
class CodeText {
public:
  struct Word {
    std::string_view text;
    Position start;
  };

  /// The text must outlive it.
  explicit CodeText(std::string_view text);

  /// Beyond either end there are empty words.
  const Word &operator[](std::size_t index) const {
    return index < words.size() ? words[index] : none;
  }
  /// Of the first word that starts there or later.
  [[nodiscard]] std::size_t indexAt(Position place) const;
  /// Of the word after the bracket that closes the one at `opening`.
  [[nodiscard]] std::size_t after(std::size_t opening) const;
  /// The first word of the body, if a loop's keyword stands at that place.
  [[nodiscard]] std::optional<std::size_t> bodyOfLoopAt(Position place) const;

private:
  std::vector<Word> words;
  Word none{"", {UINT32_MAX, 0}};
};

} // namespace scevd
