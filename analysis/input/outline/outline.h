#pragma once

#include "analysis/input/outline/section.h"

#include <unordered_map>

namespace scevd {

/// The sections that an edit took out and put in.
struct Splice {
  Sections removed;
  Sections added;
};

/// IR text, held as its sections, with where each symbol is defined.
///
/// An edit costs time in proportion to the sections around it, plus one pass over an array of
/// integers. A copy shares the sections. Characters count bytes.
class Outline {
public:
  struct FoundNode {
    std::size_t section = 0;
    MetadataNode node;
  };

  explicit Outline(std::string text = {});

  /// Positions past the end of a line or of the text mean that end.
  Splice replace(Range range, std::string_view text);

  [[nodiscard]] const Sections &sections() const { return parts; }
  [[nodiscard]] const Section &operator[](std::size_t section) const { return *parts[section]; }
  [[nodiscard]] std::uint32_t firstLine(std::size_t section) const { return firstLines[section]; }
  [[nodiscard]] std::size_t sectionAt(std::uint32_t line) const;

  /// A copy of all of it.
  [[nodiscard]] std::string text() const;
  /// Without its line end. Empty past the end of the text.
  [[nodiscard]] std::string_view line(std::uint32_t number) const;
  /// Where a part of a section's text lies.
  [[nodiscard]] Range rangeOf(std::size_t section, std::string_view part) const;

  /// The first section that defines a symbol.
  [[nodiscard]] std::optional<std::size_t> find(std::string_view symbol) const;
  /// All of them, in order.
  [[nodiscard]] std::vector<std::size_t> findAll(std::string_view symbol) const;
  /// The first definition of `!id`.
  [[nodiscard]] std::optional<FoundNode> findNode(std::uint32_t id) const;

private:
  /// Stands for a section while its index changes.
  using Handle = std::uint32_t;

  [[nodiscard]] std::size_t offsetIn(std::size_t section, Position position) const;
  Sections splice(std::size_t begin, std::size_t end, const Sections &added);
  Handle enter(const Section &section);
  void forget(const Section &section, Handle handle);

  Sections parts;
  std::vector<std::uint32_t> firstLines;
  std::vector<Handle> handles;
  std::vector<std::uint32_t> indexOfHandle;
  std::vector<Handle> freeHandles;
  std::unordered_multimap<std::string_view, Handle> symbols;
};

} // namespace scevd
