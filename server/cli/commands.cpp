#include "server/cli/commands.hpp"

#include <fmt/core.h>

#include "base/errors.hpp"
#include "server/data_directory.hpp"

namespace mergebot::cli {

std::filesystem::path existing_database(const Arguments& arguments) {
  const auto named = config::configured_data_dir(arguments.config_file, arguments.environment);
  auto file = server::DataDirectory{named.value_or(config::default_data_dir)}.database();
  if (exists(file)) return file;
  throw InputError(fmt::format(
      "there is no database at {}; name the service's data directory with --data-dir, --config or MERGEBOT_DATA_DIR",
      absolute(file).lexically_normal().string()));
}

std::filesystem::path database_to_write(const Arguments& arguments) {
  const auto named = config::configured_data_dir(arguments.config_file, arguments.environment);
  if (!named) return existing_database(arguments);
  const server::DataDirectory data{*named};
  if (!exists(data.database())) {
    data.create();
    fmt::print(stderr, "Creating the database {}\n", absolute(data.database()).lexically_normal().string());
  }
  return data.database();
}

std::string author_of(const Arguments& arguments) {
  std::string author = arguments.author;
  if (author.empty() && arguments.environment.contains("USER")) author = arguments.environment.at("USER");
  return author.empty() ? "cli" : "cli:" + shorten(one_line(author), 100);
}

void print_warning(std::string_view text) {
  if (!text.empty()) fmt::print(stderr, "{}\n", one_line(text));
}

}  // namespace mergebot::cli
