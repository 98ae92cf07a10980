#include "protocol/text/command.h"

namespace scevd {

std::string flagsOrigin(const CompileCommand &command) {
  if (command.origin == "defaults")
    return "the default flags";
  return command.origin == "flags" ? "the flags given" : "the flags of " + command.origin;
}

std::string shellWords(const std::vector<std::string> &words) {
  std::string line;
  for (const std::string &word : words) {
    const bool plain =
        !word.empty() && word.find_first_of(" \t\n\"'\\$`&|;<>()*?[]{}#~!") == std::string::npos;
    const std::string quote = plain ? "" : "'";
    line += (line.empty() ? "" : " ") + quote;
    for (const char letter : word)
      line += letter == '\'' ? "'\\''" : std::string(1, letter);
    line += quote;
  }
  return line;
}

} // namespace scevd
