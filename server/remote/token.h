#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

namespace scevd {

inline constexpr const char *tokenVariable = "SCEVD_TOKEN";

/// The secret that remote clients must send. Only its digest is kept.
class AccessToken {
public:
  /// From the file, or else from the environment. Throws std::runtime_error if there is none.
  explicit AccessToken(const std::optional<std::string> &file);

  /// The time that this takes does not depend on the secret.
  [[nodiscard]] bool matches(std::string_view offered) const;

private:
  using Digest = std::array<unsigned char, 32>;

  static Digest digestOf(std::string_view text);

  Digest digest{};
};

} // namespace scevd
