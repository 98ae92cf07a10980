#include "analysis/library/table.h"

#include "analysis/ir/word_list.h"

#include <llvm/ADT/StringExtras.h>

namespace scevd {
namespace {

constexpr unsigned all = 0xff;
constexpr unsigned keyed = UniqueKeys | MultipleKeys;
constexpr unsigned sequences = all & ~keyed;
/// The size of a `forward_list` also stands for its version, so it must never be set back.
constexpr unsigned resizable = sequences & ~ForwardList;
constexpr unsigned versioned = all & ~ForwardList;

struct Row {
  llvm::StringLiteral names;
  unsigned families;
  /// The shapes of its parameters. `-` has none, and `*` any.
  llvm::StringLiteral shapes;
  Contract contract;
};

/// The first row that fits counts.
constexpr Row rows[] = {
    {"size length", all, "-", {.result = Result::Size}},
    {"empty", all, "-", {.result = Result::IsEmpty}},
    {"data c_str", contiguous, "-", {.result = Result::Data}},
    {"begin cbegin rend crend", all, "-", {.result = Result::Begin}},
    {"end cend rbegin crbegin", all, "-", {.result = Result::End}},
    {"operator[]", indexed, "n", {.result = Result::Subscript}},
    {"at", indexed, "n", {.result = Result::CheckedSubscript}},
    {"front", indexed, "-", {.result = Result::First}},
    {"back", indexed, "-", {.result = Result::Last}},
    {"operator[]", UniqueKeys, "*", {Change::AtMostOneMore}},
    {"find find_first_of find_first_not_of", String, "on cn onn", {.result = Result::IndexFrom}},
    {"rfind find_last_of find_last_not_of", String, "on cn onn", {.result = Result::IndexUpTo}},
    {"find lower_bound upper_bound", keyed, "o", {.result = Result::Found}},
    {"operator[] at front back begin end before_begin find lower_bound upper_bound equal_range",
     all,
     "*",
     {}},
    {"destructor", all, "*", {}},

    {"constructor", all, "-", {Change::ToZero}},
    {"constructor", keyed, "n no noo", {Change::ToZero}},
    {"constructor", sequences, "n no l", {Change::ToArgument}},
    {"constructor", String, "on", {Change::ToArgument}},
    {"constructor", all, "c m", {Change::ToPeer}},
    {"constructor", all, "*", {Change::Unknown}},
    {"operator= assign", versioned, "c m", {.change = Change::ToPeer, .overwrites = true}},
    {"operator= assign", resizable, "no l", {.change = Change::ToArgument, .overwrites = true}},
    // An element that is destroyed may come back with another value, at the same address.
    {"resize", indexed, "n no", {.change = Change::ToArgument, .overwrites = true}},
    {"clear", indexed, "-", {.change = Change::ToZero, .overwrites = true}},
    {"pop_back pop_front", indexed, "-", {.change = Change::OneLess, .overwrites = true}},
    {"resize", resizable, "n no", {Change::ToArgument}},
    {"clear", versioned, "-", {Change::ToZero}},
    {"swap", versioned, "m", {Change::Swap}},
    {"reserve shrink_to_fit rehash", versioned, "*", {Change::Relocation}},
    {"sort reverse", List, "*", {Change::Relocation}},

    {"push_back emplace_back push_front emplace_front", sequences, "*", {Change::OneMore}},
    {"append operator+=", String, "*", {Change::Unknown}},
    {"insert", resizable & ~String, "io", {.change = Change::OneMore, .overwrites = true}},
    {"emplace", resizable, "*", {.change = Change::OneMore, .overwrites = true}},
    {"emplace emplace_hint", MultipleKeys, "*", {Change::OneMore}},
    {"emplace emplace_hint try_emplace", UniqueKeys, "*", {Change::AtMostOneMore}},
    {"insert", keyed, "o io", {Change::AtMostOneMore}},
    {"pop_back pop_front", sequences, "-", {Change::OneLess}},
    {"erase", indexed, "i", {Change::OneLess, Result::Successor, true}},
    {"erase", versioned, "i", {Change::OneLess, Result::Successor}},
    {"insert erase extract merge splice clear", keyed | List, "*", {Change::Unknown}},
};

} // namespace

std::optional<ContainerFamily> familyNamed(std::string_view name) {
  constexpr std::pair<llvm::StringLiteral, ContainerFamily> families[] = {
      {"vector", Vector},
      {"basic_string", String},
      {"deque", Deque},
      {"list", List},
      {"forward_list", ForwardList},
      {"set map unordered_set unordered_map", UniqueKeys},
      {"multiset multimap unordered_multiset unordered_multimap", MultipleKeys}};
  for (const auto &[names, family] : families)
    if (isListed(name, names))
      return family;
  return std::nullopt;
}

std::string shapeOf(const Routine &routine) {
  std::string shape = routine.parameters.empty() ? "-" : "";
  for (const Parameter &parameter : routine.parameters)
    shape +=
        parameter.argument != nullptr || parameter.kind == Parameter::Other ? parameter.kind : '?';
  return shape;
}

Contract contractOf(const Routine &routine) {
  if (routine.object == nullptr)
    return {};
  const std::string shape = shapeOf(routine);
  for (const Row &row : rows)
    if ((row.families & routine.owner.family) != 0 && isListed(routine.name, row.names) &&
        (row.shapes == "*" || isListed(shape, row.shapes)))
      return row.contract;
  return routine.isConst ? Contract() : Contract{.change = Change::Unknown, .overwrites = true};
}

} // namespace scevd
