#include "server/remote/token.h"

#include "analysis/input/outline/syntax/lexer.h"
#include "protocol/limits.h"

#include <openssl/crypto.h>
#include <openssl/sha.h>

#include <algorithm>
#include <fstream>
#include <system_error>

namespace scevd {
namespace {

/// Enough of the file to tell that its token is too long.
std::string startOf(const std::string &path) {
  std::ifstream file(path, std::ios::binary);
  std::string text(2 * maxTokenBytes, '\0');
  file.read(text.data(), static_cast<std::streamsize>(text.size()));
  if (!file.is_open() || file.bad())
    throw std::system_error(errno, std::generic_category(), "cannot read the token file " + path);
  text.resize(file.gcount());
  return text;
}

std::string tokenIn(std::string text, const std::string &source) {
  constexpr const char *blanks = " \t\r\n";
  if (text.starts_with(byteOrderMark))
    text.erase(0, byteOrderMark.size());
  text.erase(0, text.find_first_not_of(blanks));
  text.erase(text.find_last_not_of(blanks) + 1);
  if (text.empty())
    throw std::runtime_error("the token in " + source + " is empty");
  if (text.size() > maxTokenBytes ||
      !std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; }))
    throw std::runtime_error("the token in " + source + " must be one line of at most " +
                             std::to_string(maxTokenBytes) + " printable ASCII characters");
  return text;
}

} // namespace

AccessToken::AccessToken(const std::optional<std::string> &file) {
  if (file)
    digest = digestOf(tokenIn(startOf(*file), *file));
  else if (const char *text = std::getenv(tokenVariable))
    digest = digestOf(tokenIn(text, "$SCEVD_TOKEN"));
  else
    throw std::runtime_error("--listen needs a token: give --token-file, or set $SCEVD_TOKEN");
}

bool AccessToken::matches(std::string_view offered) const {
  return CRYPTO_memcmp(digestOf(offered).data(), digest.data(), digest.size()) == 0;
}

AccessToken::Digest AccessToken::digestOf(std::string_view text) {
  Digest result;
  if (SHA256(reinterpret_cast<const unsigned char *>(text.data()), text.size(), result.data()) ==
      nullptr)
    throw std::runtime_error("OpenSSL cannot compute SHA-256");
  return result;
}

} // namespace scevd
