#include "protocol/answers_json.h"

#include "protocol/json_fields.h"

namespace scevd::fields {

// Remedies are untried, so no client is sent them.
static void writeMember(Json & /*object*/, std::string_view /*member*/,
                        const std::vector<Remedy> & /*value*/) {}

static void writeMember(Json & /*object*/, std::string_view /*member*/,
                        const LoopChecks & /*value*/) {}

// A degree is a whole number, unless it has a square root.
static void writeMember(Json &object, std::string_view member, const std::optional<double> &value) {
  const auto whole = static_cast<std::int64_t>(value.value_or(0));
  object[std::string(member)] = value == static_cast<double>(whole) ? Json(whole) : write(value);
}

} // namespace scevd::fields

namespace scevd {

void to_json(Json &json, const Code &value) { json = spellingOf(value); }

void from_json(const Json &json, Code &value) {
  fields::expect(json.is_string(), "a string", json);
  const auto *known = std::ranges::find(codeSpellings, json.get_ref<const std::string &>());
  value = known != std::end(codeSpellings) ? static_cast<Code>(known - codeSpellings) : Code::Other;
}

#define STRUCT SCEVD_DEFINE_JSON
#define ENUM SCEVD_DEFINE_JSON_ENUM
#include "protocol/model_fields.def"

} // namespace scevd
