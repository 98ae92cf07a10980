#include "protocol/answers_json.h"

#include "protocol/json_fields.h"

namespace scevd {

#define STRUCT SCEVD_DEFINE_JSON
#define ENUM SCEVD_DEFINE_JSON_ENUM
#include "protocol/model_fields.def"

} // namespace scevd
