#include "protocol/answers_json.h"

#include "protocol/json_fields.h"

namespace scevd::fields {

// Remedies are untried, so no client is sent them.
static void writeMember(Json & /*object*/, std::string_view /*member*/,
                        const std::vector<Remedy> & /*value*/) {}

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
