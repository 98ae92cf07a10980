#include "server/project/unchecked.h"

#include "server/work/components.h"

namespace scevd::auditing {
namespace {

using Kind = CallSite::Kind;

std::pair<NoticeKind, std::string> describe(const CallSite &site) {
  const std::string inside = site.name.empty() ? "" : " in " + site.name;
  switch (site.kind) {
  case Kind::Assembly:
    return {NoticeKind::Assembly, "The inline assembly" + inside + " may branch."};
  case Kind::Longjmp:
    return {NoticeKind::Longjmp, "The longjmp" + inside + " may go back and repeat code."};
  case Kind::Indirect:
    return {NoticeKind::IndirectCall, "A call through a pointer may close a cycle of calls."};
  case Kind::Call:
    break;
  }
  return {NoticeKind::NoBody, site.name + " has no body in the audited files."};
}

/// Not so those for warnings, debug info, dependency files and the linker.
bool mayShapeCode(std::string_view flag) {
  constexpr std::string_view harmless[] = {"-W",
                                           "-w",
                                           "-g",
                                           "-M",
                                           "-L",
                                           "-l",
                                           "-pedantic",
                                           "-pipe",
                                           "-fdiagnostics",
                                           "-fmessage-length",
                                           "-fcolor",
                                           "-ffunction-sections",
                                           "-fdata-sections",
                                           "-fstack-usage"};
  return std::ranges::none_of(harmless,
                              [&](std::string_view start) { return flag.starts_with(start); });
}

std::string cycleText(const std::set<std::string> &names) {
  constexpr std::size_t mostNamed = 5;
  if (names.size() == 1)
    return *names.begin() + " calls itself.";
  std::string text;
  for (std::size_t named = 0; const std::string &name : names)
    if (++named <= mostNamed)
      text.append(named == names.size() ? " and " : ", ").append(name);
  if (names.size() > mostNamed)
    text += " and " + std::to_string(names.size() - mostNamed) + " more";
  return text.substr(2) + " call each other.";
}

auto orderOf(const Notice &notice) {
  return std::tuple<const std::filesystem::path &, Position, NoticeKind, const std::string &>(
      notice.path, notice.range.value_or(Range()).start, notice.kind, notice.text);
}

} // namespace

void Unchecked::add(const std::filesystem::path &file, const CompiledSource &compiled) {
  const auto keyOf = [&](const std::string &name, bool isLocal) {
    return isLocal ? file.string() + '\n' + name : name;
  };
  for (const CallingFunction &function : compiled.calling) {
    const std::filesystem::path home = function.file.empty() ? file : function.file.c_str();
    Caller &own = callers[keyOf(function.linkageName, function.isLocal)][home];
    own.file = home;
    own.name = function.name;
    for (CallSite site : function.sites) {
      site.callee = keyOf(site.callee, site.isLocal);
      if (std::ranges::none_of(own.sites, [&](const CallSite &known) {
            return std::tie(known.kind, known.line, known.callee) ==
                   std::tie(site.kind, site.line, site.callee);
          }))
        own.sites.push_back(std::move(site));
    }
  }
  for (const std::string &flag : compiled.command.dropped)
    if (mayShapeCode(flag))
      droppedFlags.emplace(file, flag);
}

std::vector<const Unchecked::Caller *> Unchecked::allCallers() const {
  std::vector<const Caller *> all;
  for (const auto &[key, definitions] : callers)
    for (const auto &[file, caller] : definitions)
      all.push_back(&caller);
  return all;
}

void Unchecked::addCycles(std::vector<Notice> &notices) const {
  const auto calleesAt = [&](const CallSite &site, std::vector<const Caller *> callees = {}) {
    if (const auto found = callers.find(site.callee);
        site.kind == Kind::Call && found != callers.end())
      for (const auto &[file, callee] : found->second)
        callees.push_back(&callee);
    return callees;
  };
  const auto calleesOf = [&](const Caller &caller) {
    std::vector<const Caller *> callees;
    for (const CallSite &site : caller.sites)
      callees = calleesAt(site, std::move(callees));
    return callees;
  };
  forEachComponent(allCallers(), calleesOf, [&](const std::vector<const Caller *> &group) {
    const std::set<const Caller *> members(group.begin(), group.end());
    std::set<std::string> names;
    std::vector<Notice> calls;
    for (const Caller *caller : group)
      for (const CallSite &site : caller->sites)
        if (std::ranges::any_of(calleesAt(site),
                                [&](auto *each) { return members.contains(each); })) {
          names.insert(caller->name);
          calls.push_back({NoticeKind::Recursion, caller->file, startOfLine(site.line),
                           caller->name, site.name});
        }
    if (!calls.empty())
      notices.emplace_back(std::ranges::min(calls, {}, orderOf)).text = cycleText(names);
  });
}

std::vector<Notice> Unchecked::noticesIn(const std::set<std::filesystem::path> &files) const {
  std::vector<Notice> all;
  addCycles(all);
  for (const Caller *caller : allCallers())
    for (const CallSite &site : caller->sites)
      if (site.kind != Kind::Call || !callers.contains(site.callee)) {
        auto [kind, text] = describe(site);
        all.push_back(
            {kind, caller->file, startOfLine(site.line), caller->name, site.name, std::move(text)});
      }
  for (const auto &[file, flag] : droppedFlags)
    all.push_back({NoticeKind::DroppedFlag, file, std::nullopt, "", flag,
                   "The flag " + flag + " was left out of the analysis."});
  std::ranges::sort(all, {}, orderOf);
  std::vector<Notice> notices;
  std::set<std::pair<NoticeKind, std::string>> named;
  for (Notice &notice : all) {
    const bool isNamedOnce =
        notice.kind == NoticeKind::NoBody || notice.kind == NoticeKind::DroppedFlag;
    if (files.contains(notice.path) &&
        (isNamedOnce ? named.emplace(notice.kind, notice.subject).second
                     : notices.empty() || orderOf(notices.back()) != orderOf(notice)))
      notices.push_back(std::move(notice));
  }
  return notices;
}

} // namespace scevd::auditing
