#include "protocol/rpc_error.h"
#include "server/editor/features.h"
#include "server/remote/rights.h"

namespace scevd {
namespace {

void showAnew(Session &session) {
  if (session.editor.files.empty())
    return;
  refreshHintsAndLenses(session);
  for (auto &[uri, file] : session.editor.files) {
    file.work = nullptr;
    file.remarks = nullptr;
    file.optimised.clear();
    scheduleDiagnostics(session, uri, true);
  }
}

bool holdsASetting(const Json &section) {
  const Json defaults = Settings();
  for (const auto &setting : defaults.items())
    if (section.contains(setting.key()))
      return true;
  return false;
}

void pullSettings(Session &session) {
  const Json params{{"items", Json::array({{{"section", "scevd"}}})}};
  session.client.request("workspace/configuration", params, [&session](const Json *result) {
    if (result != nullptr && result->is_array() && !result->empty())
      applySettings(session, result->front());
  });
}

} // namespace

void warnOfBadSetting(Session &session, const std::string &fault) {
  constexpr int warningType = 2;
  session.client.notify(
      "window/showMessage",
      {{"type", warningType}, {"message", "scevd cannot use a setting: " + fault}});
}

void applySettings(Session &session, const Json &configuration) {
  const Json &section = configuration.contains("scevd") ? configuration["scevd"] : configuration;
  // Null, `{}` or another server's settings must not undo the client's initial options.
  if (!section.is_object() || (&section == &configuration && !holdsASetting(section)))
    return;
  try {
    auto settings = section.get<Settings>();
    for (const std::optional<double> &deadline : {settings.deadline, settings.compileDeadline})
      if (deadline)
        checkDeadline(*deadline);
    checkRights(session, settings.deadline,
                {.allowedCompilers = settings.allowedCompilers,
                 .compileDeadline = settings.compileDeadline});
    if (Json(settings) != Json(std::exchange(session.editor.settings, settings)))
      showAnew(session);
  } catch (const JsonShapeError &error) {
    warnOfBadSetting(session, error.what());
  } catch (const RpcError &error) {
    warnOfBadSetting(session, error.what());
  }
}

Task<> initialized(Session &session, NoParams /*params*/) {
  const EditorSupport &support = session.editor.support;
  if (support.configurationRegistration) {
    const Json registration{{"id", "settings"},
                            {"method", "workspace/didChangeConfiguration"},
                            {"registerOptions", {{"section", "scevd"}}}};
    session.client.request("client/registerCapability",
                           {{"registrations", Json::array({registration})}}, {});
  }
  if (support.configuration)
    pullSettings(session);
  co_return;
}

Task<> didChangeConfiguration(Session &session, ConfigurationParams params) {
  const bool given = params.settings && params.settings->contains("scevd");
  if (!given && session.editor.support.configuration)
    pullSettings(session);
  else if (params.settings)
    applySettings(session, *params.settings);
  co_return;
}

} // namespace scevd
