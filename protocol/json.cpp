#include "protocol/json_fields.h"

#include <charconv>

namespace scevd {

std::string serialize(const Json &json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

namespace fields {

void expect(bool holds, const char *shape, const Json &found) {
  constexpr std::size_t shownBytes = 60;
  if (!holds)
    throw JsonShapeError(std::string("expected ") + shape + ", not " +
                         (found.is_structured() ? std::string("an ") + found.type_name()
                                                : serialize(found).substr(0, shownBytes)));
}

void read(const Json &json, bool &value) {
  expect(json.is_boolean(), "true or false", json);
  value = json.get<bool>();
}

void read(const Json &json, double &value) {
  expect(json.is_number(), "a number", json);
  value = json.get<double>();
}

void read(const Json &json, std::string &value) {
  expect(json.is_string(), "a string", json);
  value = json.get<std::string>();
}

void readKey(const std::string &text, std::uint32_t &key) {
  const char *end = text.data() + text.size();
  const auto parsed = std::from_chars(text.data(), end, key);
  expect(parsed.ec == std::errc{} && parsed.ptr == end, "an index", text);
}

} // namespace fields
} // namespace scevd
