#include "clients/cli/remote/sendable.h"

#include "clients/cli/descriptor.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace scevd::cli {
namespace {

struct Token {
  std::size_t length = 1;
  bool isComment = false;
};

/// The length up to and with `end`, or of all the text.
std::size_t through(std::string_view text, std::string_view end, std::size_t from) {
  const std::size_t found = text.find(end, from);
  return found == std::string_view::npos ? text.size() : found + end.size();
}

/// The comment, literal or single byte that the text begins with.
Token firstIrToken(std::string_view text) {
  if (text.starts_with(';'))
    return {through(text, "\n", 1), true};
  return {text.starts_with('"') ? through(text, "\"", 1) : 1};
}

Token firstSourceToken(std::string_view text) {
  if (text.starts_with("//"))
    return {through(text, "\n", 2), true};
  if (text.starts_with("/*"))
    return {through(text, "*/", 2), true};
  if (text.starts_with("R\"")) {
    const std::string delimiter(text.substr(2, text.find('(') - 2));
    return {through(text, ")" + delimiter + "\"", 2)};
  }
  if (!text.starts_with('"') && !text.starts_with('\''))
    return {};
  std::size_t at = 1;
  while (at < text.size() && text[at] != text[0] && text[at] != '\n') {
    const std::size_t escaped = text.substr(at).starts_with("\\\r\n") ? 2 : 1;
    at += 1 + (text[at] == '\\' ? escaped : 0);
  }
  return {std::min(at + 1, text.size())};
}

} // namespace

bool isUtf8(std::string_view text) {
  try {
    return !nlohmann::json(text).dump().empty();
  } catch (const nlohmann::json::type_error &) {
    return false;
  }
}

std::string sendable(std::string text, Language language, const std::string &name) {
  if (isUtf8(text))
    return text;
  if (text.starts_with("BC\xC0\xDE") || text.starts_with("\xDE\xC0\x17\x0B"))
    throw UnreadableInput("bitcode cannot be sent to a remote daemon; send the text that llvm-dis "
                          "makes of it, or name a file under the daemon's root with --remote");
  const auto firstToken = language == Language::Ir ? firstIrToken : firstSourceToken;
  for (auto at = text.begin(); at != text.end();) {
    const Token token = firstToken({at, text.end()});
    const auto end = at + static_cast<std::ptrdiff_t>(token.length);
    if (token.isComment && !isUtf8({at, end}))
      std::replace_if(at, end, [](unsigned char byte) { return byte > 0x7F; }, '_');
    at = end;
  }
  if (!isUtf8(text))
    throw UnreadableInput(name + " cannot be sent to a remote daemon: outside its comments it is "
                                 "not UTF-8");
  return text;
}

} // namespace scevd::cli
