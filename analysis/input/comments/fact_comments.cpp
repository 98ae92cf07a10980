#include "analysis/input/comments/fact_comments.h"

#include <algorithm>

namespace scevd {
namespace {

constexpr std::string_view blanks = " \t\r";

std::string_view withoutBlanks(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::string fromLatin1(std::string_view text) {
  std::string converted;
  for (const unsigned char byte : text) {
    if (byte > 0x7F)
      converted += static_cast<char>(0xC0 | (byte >> 6));
    converted += static_cast<char>(byte > 0x7F ? byte & 0xBF : byte);
  }
  return converted;
}

/// Removes the first word, and a colon after it. A blank within parentheses ends no word. Nothing
/// if they do not pair.
std::optional<std::string_view> takeWord(std::string_view &text) {
  std::size_t end = 0;
  int depth = 0;
  for (; end < text.size() && depth >= 0; ++end) {
    if (text.substr(end).starts_with("::"))
      ++end;
    else if (depth == 0 && (text[end] == ':' || blanks.find(text[end]) != std::string_view::npos))
      break;
    depth += static_cast<int>(text[end] == '(') - static_cast<int>(text[end] == ')');
  }
  const std::string_view word = text.substr(0, end);
  text = withoutBlanks(text.substr(end));
  text = withoutBlanks(text.substr(text.starts_with(':') ? 1 : 0));
  return depth == 0 ? std::optional(word) : std::nullopt;
}

/// Whether one word in parentheses is all of it: `(a + b)`, but not `(a)+(b)`.
bool isEnclosed(std::string_view word) {
  int depth = 0;
  for (std::size_t at = 0; at < word.size(); ++at) {
    depth += static_cast<int>(word[at] == '(') - static_cast<int>(word[at] == ')');
    if (depth == 0)
      return at > 0 && at + 1 == word.size();
  }
  return false;
}

/// `bound 10 * 4` must not pass for `bound 10`, nor `assume n <= 4` for `assume n`.
bool goesOn(std::string_view rest, bool followsNumber) {
  return rest.find_first_of(followsNumber ? "0123456789*/+<^" : "*/+-<>^=!&|%?") == 0 ||
         (rest.starts_with('-') && withoutBlanks(rest.substr(1)).find_first_of("0123456789") == 0);
}

void parse(FactComment &comment) {
  std::string_view text = comment.text;
  const auto *verb = std::ranges::find(factVerbs, takeWord(text).value_or(""));
  if (verb == std::end(factVerbs)) {
    comment.fault = "'scevd:' must be followed by accept, assume, bound, forever or stable.";
    return;
  }
  DeclaredFact &fact = comment.fact.emplace(
      DeclaredFact{.kind = static_cast<FactKind>(verb - factVerbs), .source = "comment"});
  const std::string name = "'scevd: " + std::string(*verb) + "'";
  if (takesExpression(fact.kind)) {
    const std::string_view word = takeWord(text).value_or("");
    fact.expression = isEnclosed(word) ? withoutBlanks(word.substr(1, word.size() - 2)) : word;
    if (fact.kind == FactKind::Bound)
      fact.constant = asDigits(fact.expression);
    if (fact.expression.empty() || (fact.kind == FactKind::Bound && word.starts_with('-')) ||
        goesOn(text, asDigits(word).has_value()))
      comment.fault = name + " takes one word, or an expression in parentheses.";
  } else if (text.empty()) {
    comment.fault = name + " needs a reason on its line.";
  }
  fact.reason = text;
}

} // namespace

std::optional<std::string> asDigits(std::string_view text) {
  if (text.empty() || text.find_first_not_of("0123456789") != std::string_view::npos)
    return std::nullopt;
  return std::string(text.substr(std::min(text.find_first_not_of('0'), text.size() - 1)));
}

std::vector<FactComment> factComments(const std::vector<SourceComment> &comments,
                                      bool (*isUtf8)(std::string_view)) {
  std::vector<FactComment> found;
  for (const SourceComment &whole : comments) {
    std::string_view rest = whole.text;
    if (rest.starts_with("/*") && rest.ends_with("*/"))
      rest = rest.substr(0, rest.find_last_not_of('*', rest.size() - 2) + 1);
    for (std::uint32_t line = whole.line; !rest.empty(); ++line) {
      std::string_view text = rest.substr(0, rest.find('\n'));
      rest.remove_prefix(std::min(text.size() + 1, rest.size()));
      text.remove_prefix(std::min(text.find_first_not_of("/*!; \t"), text.size()));
      if (!text.starts_with(factMarker))
        continue;
      text = withoutBlanks(text.substr(factMarker.size()));
      FactComment &added = found.emplace_back(
          FactComment{.line = line,
                      .text = isUtf8(text) ? std::string(text) : fromLatin1(text),
                      .codeLine = whole.codeLine,
                      .isAboveLoopKeyword = whole.isAboveLoopKeyword});
      parse(added);
      if (whole.followsCode)
        added.fault = "The comment must stand above its loop, and not after code.";
    }
  }
  return found;
}

} // namespace scevd
