#pragma once

#include <nlohmann/json_fwd.hpp>

#include <stdexcept>
#include <string>

namespace scevd {

using Json = nlohmann::json;

/// A JSON value does not fit its struct. The text names the member.
class JsonShapeError : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

/// JSON text, with U+FFFD for bytes that are not UTF-8. A negative indent gives one line.
std::string serialize(const Json &json, int indent = -1);

} // namespace scevd

/// Declares a type's conversions. SCEVD_DEFINE_JSON, in json_fields.h, defines them.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define SCEVD_DECLARE_JSON(Type)                                                                   \
  void to_json(Json &json, const Type &value);                                                     \
  void from_json(const Json &json, Type &value)
// NOLINTEND(bugprone-macro-parentheses)
