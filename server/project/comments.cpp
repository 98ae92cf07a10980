#include "server/project/comments.h"

#include "protocol/text/characters.h"
#include "protocol/text/tokens.h"

#include <algorithm>

namespace scevd::auditing {
namespace {

constexpr std::string_view marker = "scevd:";

/// What is not UTF-8 is taken for Latin-1.
std::string asUtf8(std::string_view text) {
  if (isUtf8(text))
    return std::string(text);
  std::string converted;
  for (const unsigned char byte : text) {
    if (byte > 0x7F)
      converted += static_cast<char>(0xC0 | (byte >> 6));
    converted += static_cast<char>(byte > 0x7F ? byte & 0xBF : byte);
  }
  return converted;
}

/// Removes the first word, and a colon after it.
std::string_view takeWord(std::string_view &text) {
  const std::string_view word = text.substr(0, text.find_first_of(" \t:"));
  text = trimmed(text.substr(word.size()));
  text = trimmed(text.substr(text.starts_with(':') ? 1 : 0));
  return word;
}

/// Gives the fault, if there is one.
std::string parseClaim(std::string_view text, Claim &claim) {
  const std::string_view verb = takeWord(text);
  if (verb == "bound") {
    claim.bound = Count::parse(takeWord(text));
    // `bound 10 * 4` must not pass for `bound 10`.
    const bool goesOn =
        text.find_first_of("0123456789*/+<^") == 0 ||
        (text.starts_with('-') && trimmed(text.substr(1)).find_first_of("0123456789") == 0);
    if (!claim.bound || goesOn)
      return "'scevd: bound' takes one whole number, in decimal digits.";
  } else if (verb != "accept") {
    return "The comment must be 'scevd: accept REASON' or 'scevd: bound N'.";
  } else if (text.empty()) {
    return "'scevd: accept' needs a reason on its line.";
  }
  claim.reason = text;
  return "";
}

void addFrom(const SourceComment &whole, std::vector<AuditComment> &found) {
  std::string_view comment = whole.text;
  if (comment.starts_with("/*") && comment.ends_with("*/"))
    comment = comment.substr(0, comment.find_last_not_of('*', comment.size() - 2) + 1);
  for (std::uint32_t line = whole.line; !comment.empty(); ++line) {
    std::string_view text = comment.substr(0, comment.find('\n'));
    comment.remove_prefix(std::min(text.size() + 1, comment.size()));
    text.remove_prefix(std::min(text.find_first_not_of("/*!; \t"), text.size()));
    if (!text.starts_with(marker))
      continue;
    AuditComment added{.line = line,
                       .text = asUtf8(trimmed(text.substr(marker.size()))),
                       .codeLine = whole.codeLine,
                       .isAboveLoopKeyword = whole.isAboveLoopKeyword};
    added.fault = whole.followsCode ? "The comment must stand above its loop, and not after code."
                                    : parseClaim(added.text, added.claim);
    found.push_back(std::move(added));
  }
}

} // namespace

std::vector<SourceComment> commentsOfIr(std::string_view text) {
  std::vector<SourceComment> found;
  if (text.find(marker) == std::string_view::npos)
    return found;
  std::size_t placed = 0;
  std::uint32_t line = 0;
  bool followsCode = false;
  while (!text.empty()) {
    const Token token = firstToken(text, Language::Ir);
    if (token.isComment) {
      found.push_back({line, std::string(token.text), followsCode});
    } else if (token.text == "\n") {
      followsCode = false;
    } else if (!token.isSpace()) {
      followsCode = true;
      for (; placed < found.size(); ++placed)
        found[placed].codeLine = line;
    }
    line += std::ranges::count(token.text, '\n');
    text.remove_prefix(token.text.size());
  }
  return found;
}

std::vector<AuditComment> auditComments(const std::vector<SourceComment> &comments) {
  std::vector<AuditComment> found;
  for (const SourceComment &comment : comments)
    addFrom(comment, found);
  return found;
}

} // namespace scevd::auditing
