#include "store/backup.hpp"

#include <fmt/core.h>

#include "server/cli/commands.hpp"

namespace mergebot::cli {

void back_up(const Arguments& arguments) {
  store::back_up(existing_database(arguments), arguments.file);
  fmt::print("Wrote {}. To restore it, put it in an empty data directory as mergebot.db.\n", arguments.file);
}

}  // namespace mergebot::cli
