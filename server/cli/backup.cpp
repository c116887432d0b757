#include "store/backup.hpp"

#include <fmt/core.h>

#include "base/errors.hpp"
#include "config/files.hpp"
#include "server/cli/commands.hpp"
#include "server/data_directory.hpp"

namespace mergebot::cli {
namespace {

std::vector<std::filesystem::path> secret_files(const server::DataDirectory& data) {
  return {data.root / config::stored_app_name, data.webhook_secret(), data.admin_token()};
}

}  // namespace

void back_up(const Arguments& arguments) {
  const auto database = existing_database(arguments);
  store::Fields secrets;
  for (const auto& file : secret_files({database.parent_path()})) {
    if (!exists(file)) continue;
    const bool is_app = file.filename() == config::stored_app_name;
    secrets[file.filename()] = is_app ? config::stored_app_with_secrets(file) : config::read_bytes(file);
  }
  store::back_up(database, arguments.file, secrets);
  fmt::print("Wrote {}. Keep it private: it holds the data directory's secrets. `mergebot restore` puts it back.\n",
             arguments.file);
}

void restore(const Arguments& arguments) {
  const auto secrets = store::files_in_backup(arguments.file);
  const server::DataDirectory data{
      config::configured_data_dir(arguments.config_file, arguments.environment).value_or(config::default_data_dir)};
  data.create();
  const server::DirectoryLock lock(data.root);
  auto needed = secret_files(data);
  // A log that was left behind would be played into the restored database.
  needed.insert(needed.end(), {data.database(), data.database().concat("-wal")});
  for (const auto& file : needed) {
    if (exists(file)) throw InputError(fmt::format("{} exists; restore into an empty data directory", file.string()));
  }
  try {
    for (const auto& file : secret_files(data)) {
      if (const auto found = secrets.find(file.filename()); found != secrets.end())
        config::write_privately(file, found->second);
    }
    store::back_up(arguments.file, data.database());
  } catch (...) {
    // With the App's key and no database, the bot would start without its rules.
    for (const auto& file : needed) remove(file);
    throw;
  }
  fmt::print("Restored {} into {}. Revoke again any token that was revoked after the backup, and start the service.\n",
             arguments.file, data.root.string());
}

}  // namespace mergebot::cli
