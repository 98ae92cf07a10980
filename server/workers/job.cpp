#include "server/workers/job.h"

#include "protocol/answers_json.h"
#include "protocol/framing.h"
#include "protocol/json_fields.h"

namespace scevd {

SCEVD_DEFINE_JSON(IrUnitText, text, function, line)
SCEVD_DEFINE_JSON_ENUM(Job::Kind, "ask", "drop", "disassemble")
SCEVD_DEFINE_JSON(Job, kind, unit, question, source, bitcode)
SCEVD_DEFINE_JSON_ENUM(JobReply::Status, "done", "bad-question", "failed", "crashed")
SCEVD_DEFINE_JSON(JobReply, status, answer, text)

namespace {

/// Unlike JSON text, MessagePack carries strings that are not UTF-8.
std::string pack(const Json &json) {
  std::string bytes;
  Json::to_msgpack(json, bytes);
  return encodeFrame(bytes);
}

} // namespace

std::string encodeJob(const Job &job) { return pack(job); }
Job decodeJob(std::string_view message) { return Json::from_msgpack(message).get<Job>(); }
std::string encodeReply(const JobReply &reply) { return pack(reply); }
JobReply decodeReply(std::string_view message) {
  return Json::from_msgpack(message).get<JobReply>();
}

} // namespace scevd
