#pragma once

// The handlers of LSP's editor features.

#include "protocol/lsp.h"
#include "server/daemon/session.h"
#include "server/rpc/router.h"

namespace scevd {

Task<RawJson> hover(Session &session, const FeatureParams &params, Request &request);
Task<std::vector<InlayHint>> inlayHints(Session &session, const FeatureParams &params,
                                        Request &request);
/// None for source, whose outline is clangd's. loopSymbols() gives them for any language.
Task<RawJson> documentSymbols(Session &session, const FeatureParams &params, Request &request);
Task<RawJson> loopSymbols(Session &session, const FeatureParams &params, Request &request);
Task<std::vector<CodeLens>> codeLenses(Session &session, const FeatureParams &params,
                                       Request &request);

/// The changes that were seen to give a count to the loops whose heads the range touches.
Task<RawJson> codeActions(Session &session, const CodeActionParams &params, Request &request);

/// Checks the document once the typing pauses, and publishes what is wrong with it.
/// `waitsItsTurn` is for a file that has not itself changed.
void scheduleDiagnostics(Session &session, const std::string &uri, bool waitsItsTurn = false);
/// Tells that the user is looking at the file.
void noteUse(Session &session, const std::string &uri);
void clearDiagnostics(Session &session, const std::string &uri);

/// Checks again each open source file for which a header or the database has changed.
void recheckOutdated(Session &session);
/// For a notification that files have changed on disk.
Task<> filesChanged(Session &session, NoParams params);
/// Goes on calling recheckOutdated() while source is open, since few editors report changes on
/// disk.
void watchInputs(Session &session);
void refreshHintsAndLenses(Session &session);

/// Takes settings from `initializationOptions` or a configuration. Bad ones are reported to the
/// user, and the old ones stay.
void applySettings(Session &session, const Json &configuration);
void warnOfBadSetting(Session &session, const std::string &fault);
Task<> initialized(Session &session, NoParams params);
Task<> didChangeConfiguration(Session &session, ConfigurationParams params);

} // namespace scevd
