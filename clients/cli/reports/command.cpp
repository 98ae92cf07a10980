#include "protocol/text/command.h"

#include "clients/cli/reports/reports.h"

namespace scevd::cli {

Table commandTable(const CompileCommand &command) {
  Table table;
  table.addBlankLine();
  table.add({{"Compiled with " + flagsOrigin(command), Style::Heading}});
  table.add({{"  file", Style::Faint}, {command.file}});
  table.add({{"  in", Style::Faint}, {command.directory}});
  table.add({{"  flags", Style::Faint}, {shellWords(command.arguments)}});
  if (!command.dropped.empty())
    table.add({{"  dropped", Style::Faint}, {shellWords(command.dropped)}});
  return table;
}

Table flagsAdvice(const CompileCommand &command, const std::string &file) {
  Table table;
  table.add({{file + ": note: compiled with " + flagsOrigin(command) +
                  "; -v shows them, and -p DIR or -- FLAGS gives others",
              Style::Faint}});
  return table;
}

} // namespace scevd::cli
