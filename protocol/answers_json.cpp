#include "protocol/answers_json.h"

#include "protocol/json_fields.h"

namespace scevd::fields {

// Remedies are untried, so no client is sent them.
static void writeMember(Json & /*object*/, std::string_view /*member*/,
                        const std::vector<Remedy> & /*value*/) {}

} // namespace scevd::fields

namespace scevd {

#define STRUCT SCEVD_DEFINE_JSON
#define ENUM SCEVD_DEFINE_JSON_ENUM
#include "protocol/model_fields.def"

} // namespace scevd
