#include "server/editor/features.h"

namespace scevd {
namespace {

void showAnew(Session &session) {
  const EditorSupport &support = session.editor.support;
  if (session.editor.files.empty())
    return;
  if (support.hintRefresh)
    session.client.request("workspace/inlayHint/refresh", nullptr, {});
  if (support.lensRefresh)
    session.client.request("workspace/codeLens/refresh", nullptr, {});
  for (const auto &[uri, file] : session.editor.files)
    scheduleDiagnostics(session, uri);
}

void pullSettings(Session &session) {
  const Json params{{"items", Json::array({{{"section", "scevd"}}})}};
  session.client.request("workspace/configuration", params, [&session](const Json *result) {
    if (result != nullptr && result->is_array() && !result->empty())
      applySettings(session, result->front());
  });
}

} // namespace

void applySettings(Session &session, const Json &configuration) {
  constexpr int warningType = 2;
  const Json &section = configuration.contains("scevd") ? configuration["scevd"] : configuration;
  // A client with nothing configured sends null or `{}`, which must not undo its initial options.
  if (!section.is_object() || (section.empty() && &section == &configuration))
    return;
  try {
    auto settings = section.get<Settings>();
    if (settings.deadline)
      checkDeadline(*settings.deadline);
    if (Json(settings) != Json(std::exchange(session.editor.settings, settings)))
      showAnew(session);
  } catch (const JsonShapeError &error) {
    session.client.notify(
        "window/showMessage",
        {{"type", warningType},
         {"message", std::string("scevd ignores its settings: ") + error.what()}});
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
