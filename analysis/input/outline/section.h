#pragma once

#include "analysis/input/outline/syntax/entity.h"
#include "analysis/model/range.h"

#include <map>
#include <memory>
#include <optional>

namespace scevd {

/// A numbered metadata node, with any text up to the next one.
struct MetadataNode {
  std::uint32_t id = 0;
  std::string_view text;
};

/// Whole lines of IR text, from one that starts an entity up to the next such line. A run of
/// numbered metadata nodes of one group is a single section.
///
/// Its text never changes, so outlines share it. What is derived from the text is computed on
/// first use, by one thread at a time.
class Section {
public:
  /// `text` lies in `buffer`, and holds `newlines` line ends.
  Section(std::shared_ptr<const std::string> buffer, std::string_view text, std::uint32_t newlines);

  [[nodiscard]] std::string_view text() const { return content; }
  [[nodiscard]] std::uint32_t newlines() const { return newlineCount; }
  [[nodiscard]] EntityKind kind() const { return entityKind; }
  /// What it defines, as symbolOf() or metadataGroup() spells it. Empty if it has no name, as a
  /// function has none until `@name(` is typed.
  [[nodiscard]] const std::string &symbol() const { return definedSymbol; }

  /// Not for numbered metadata, whose nodes are scanned one by one.
  [[nodiscard]] const Entity &entity() const;
  [[nodiscard]] const Entity &entityOf(const MetadataNode &node) const;

  [[nodiscard]] std::size_t nodeCount() const { return nodeIndex().size(); }
  [[nodiscard]] MetadataNode node(std::size_t index) const;
  [[nodiscard]] std::optional<MetadataNode> findNode(std::uint32_t id) const;

  /// A line, counted from the section's first, without its line end.
  [[nodiscard]] std::string_view line(std::uint32_t number) const;
  /// The position of a byte of text(), counted from the section's start.
  [[nodiscard]] Position positionOf(const char *byte) const;

private:
  struct NodeStart {
    std::uint32_t id;
    std::uint32_t offset;
  };

  const std::vector<std::uint32_t> &lineStarts() const;
  const std::vector<NodeStart> &nodeIndex() const;

  std::shared_ptr<const std::string> buffer;
  std::string_view content;
  std::uint32_t newlineCount;
  EntityKind entityKind;
  std::string definedSymbol;

  mutable std::unique_ptr<const Entity> scanned;
  mutable std::vector<std::uint32_t> lines;
  mutable std::vector<NodeStart> nodes;
  mutable bool isAscending = false;
  mutable std::map<const char *, Entity> scannedNodes;
};

using Sections = std::vector<std::shared_ptr<const Section>>;

/// Cuts a text into one section or more. Only the first can be of kind None.
Sections splitSections(std::string text);

/// The symbol of the sections that can hold a node. Grouping keeps the symbol table small: most
/// lines of a module with debug info are metadata.
std::string metadataGroup(std::uint32_t id);

} // namespace scevd
