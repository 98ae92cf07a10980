#include "analysis/input/outline/outline.h"

#include <algorithm>

namespace scevd {
namespace {

/// Replaces a run of elements, moving the tail only if the length changes.
template <class T>
void replaceRun(std::vector<T> &all, std::size_t begin, std::size_t end,
                const std::vector<T> &run) {
  const auto kept = static_cast<std::ptrdiff_t>(std::min(end - begin, run.size()));
  auto at = std::copy_n(run.begin(), kept, all.begin() + static_cast<std::ptrdiff_t>(begin));
  at = all.erase(at, all.begin() + static_cast<std::ptrdiff_t>(end));
  all.insert(at, run.begin() + kept, run.end());
}

} // namespace

Outline::Outline(std::string text) { splice(0, 0, splitSections(std::move(text))); }

Splice Outline::replace(Range range, std::string_view text) {
  const auto [from, to] = std::minmax(range.start, range.end);
  const std::size_t first = sectionAt(from.line);
  const std::size_t last = sectionAt(to.line);
  // The edited lines may join the section before, and a metadata group may join the one after.
  std::size_t begin = first > 0 ? first - 1 : first;
  std::size_t end = std::min(last + 2, parts.size());

  std::string edited(begin < first ? parts[begin]->text() : "");
  edited.append(parts[first]->text().substr(0, offsetIn(first, from)));
  edited.append(text);
  edited.append(parts[last]->text().substr(offsetIn(last, to)));
  edited.append(last + 1 < end ? parts[last + 1]->text() : "");
  Sections added = splitSections(std::move(edited));

  // Neighbours that came out the same stay, with what they have cached.
  if (begin < first && added.front()->text() == parts[begin]->text()) {
    added.erase(added.begin());
    ++begin;
  }
  if (last + 1 < end && !added.empty() && added.back()->text() == parts[end - 1]->text()) {
    added.pop_back();
    --end;
  }
  Sections removed = splice(begin, end, added);
  return {std::move(removed), std::move(added)};
}

std::size_t Outline::sectionAt(std::uint32_t line) const {
  return std::ranges::upper_bound(firstLines, line) - firstLines.begin() - 1;
}

std::string Outline::text() const {
  std::string all;
  for (const auto &section : parts)
    all += section->text();
  return all;
}

std::string_view Outline::line(std::uint32_t number) const {
  const std::size_t section = sectionAt(number);
  const std::uint32_t inSection = number - firstLines[section];
  return inSection <= parts[section]->newlines() ? parts[section]->line(inSection) : "";
}

Range Outline::rangeOf(std::size_t section, std::string_view part) const {
  Range range{parts[section]->positionOf(part.begin()), parts[section]->positionOf(part.end())};
  range.start.line += firstLines[section];
  range.end.line += firstLines[section];
  return range;
}

std::optional<std::size_t> Outline::find(std::string_view symbol) const {
  std::optional<std::size_t> first;
  for (auto [entry, end] = symbols.equal_range(symbol); entry != end; ++entry)
    first = std::min<std::size_t>(first.value_or(parts.size()), indexOfHandle[entry->second]);
  return first;
}

std::vector<std::size_t> Outline::findAll(std::string_view symbol) const {
  std::vector<std::size_t> found;
  for (auto [entry, end] = symbols.equal_range(symbol); entry != end; ++entry)
    found.push_back(indexOfHandle[entry->second]);
  std::ranges::sort(found);
  return found;
}

std::optional<Outline::FoundNode> Outline::findNode(std::uint32_t id) const {
  std::optional<FoundNode> first;
  for (auto [entry, end] = symbols.equal_range(metadataGroup(id)); entry != end; ++entry) {
    const std::size_t section = indexOfHandle[entry->second];
    if (const auto node = parts[section]->findNode(id);
        node && (!first || section < first->section))
      first = {section, *node};
  }
  return first;
}

std::size_t Outline::offsetIn(std::size_t section, Position position) const {
  const Section &part = *parts[section];
  const std::uint32_t inSection = position.line - firstLines[section];
  if (inSection > part.newlines())
    return part.text().size();
  const std::string_view text = part.line(inSection);
  return text.substr(0, position.character).end() - part.text().begin();
}

Sections Outline::splice(std::size_t begin, std::size_t end, const Sections &added) {
  Sections removed;
  std::uint32_t shift = 0; // Modulo 2^32, so it may be negative.
  for (std::size_t i = begin; i < end; ++i) {
    forget(*parts[i], handles[i]);
    shift -= parts[i]->newlines();
    removed.push_back(parts[i]);
  }

  std::vector<Handle> addedHandles;
  std::vector<std::uint32_t> addedLines;
  std::uint32_t line = begin > 0 ? firstLines[begin - 1] + parts[begin - 1]->newlines() : 0;
  for (const auto &section : added) {
    addedHandles.push_back(enter(*section));
    addedLines.push_back(line);
    line += section->newlines();
    shift += section->newlines();
  }
  replaceRun(parts, begin, end, added);
  replaceRun(handles, begin, end, addedHandles);
  replaceRun(firstLines, begin, end, addedLines);

  const std::size_t tail = begin + added.size();
  for (std::size_t i = tail; shift != 0 && i < parts.size(); ++i)
    firstLines[i] += shift;
  for (std::size_t i = begin; i < (tail == end ? tail : parts.size()); ++i)
    indexOfHandle[handles[i]] = static_cast<std::uint32_t>(i);
  return removed;
}

Outline::Handle Outline::enter(const Section &section) {
  if (freeHandles.empty()) {
    freeHandles.push_back(static_cast<Handle>(indexOfHandle.size()));
    indexOfHandle.emplace_back();
  }
  const Handle handle = freeHandles.back();
  freeHandles.pop_back();
  if (!section.symbol().empty())
    symbols.emplace(section.symbol(), handle);
  return handle;
}

void Outline::forget(const Section &section, Handle handle) {
  freeHandles.push_back(handle);
  const auto [first, end] = symbols.equal_range(section.symbol());
  const auto entry = std::find_if(first, end, [&](const auto &e) { return e.second == handle; });
  if (entry != end)
    symbols.erase(entry);
}

} // namespace scevd
