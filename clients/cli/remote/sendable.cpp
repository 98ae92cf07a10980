#include "clients/cli/remote/sendable.h"

#include "clients/cli/descriptor.h"
#include "protocol/text/tokens.h"

#include <algorithm>

namespace scevd::cli {

std::string sendable(std::string text, Language language, const std::string &name) {
  if (isUtf8(text))
    return text;
  if (text.starts_with("BC\xC0\xDE") || text.starts_with("\xDE\xC0\x17\x0B"))
    throw UnreadableInput("bitcode cannot be sent to a remote daemon; send the text that llvm-dis "
                          "makes of it, or name a file under the daemon's root with --remote");
  for (auto at = text.begin(); at != text.end();) {
    const Token token = firstToken({at, text.end()}, language);
    const auto end = at + static_cast<std::ptrdiff_t>(token.text.size());
    if (token.isComment && !isUtf8(token.text))
      std::replace_if(at, end, [](unsigned char byte) { return byte > 0x7F; }, '_');
    at = end;
  }
  if (!isUtf8(text))
    throw UnreadableInput(name + " cannot be sent to a remote daemon: outside its comments it is "
                                 "not UTF-8");
  return text;
}

} // namespace scevd::cli
