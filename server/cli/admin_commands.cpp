#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <cstdio>
#include <iostream>

#include "base/clock.hpp"
#include "config/documents.hpp"
#include "config/files.hpp"
#include "config/layers.hpp"
#include "policy/names.hpp"
#include "server/admin.hpp"
#include "server/cli/commands.hpp"

namespace mergebot::cli {
namespace {

using server::Json;
using store::DocumentKind;

std::filesystem::path database_file(const Arguments& arguments, bool may_create) {
  policy::check_subject_name(arguments.repository);
  return may_create ? database_to_write(arguments) : existing_database(arguments);
}

std::string read_input(const std::string& file) {
  return file == "-" ? config::read_bytes(std::cin, "standard input") : config::read_bytes(file);
}

/// Puts the file's name before each line of what `parse` refuses.
template <typename Parse>
auto parse_from(const std::string& file, const std::string& bytes, Parse parse) {
  try {
    return parse(bytes);
  } catch (const InputError& error) {
    const std::string prefix = (file == "-" ? "standard input" : one_line(file)) + ": ";
    throw InputError(prefix + replace_all(error.what(), "\n", "\n" + prefix));
  }
}

/// Whether it fits the owner's settings shows only once the database is open.
std::string read_document(const Arguments& arguments) {
  std::string bytes = read_input(arguments.file);
  // A pipe whose first command failed must not reset a repository to the defaults.
  if (bytes.empty()) throw InputError("the input is empty");
  if (arguments.kind == DocumentKind::rules) {
    parse_from(arguments.file, bytes, config::parse_rules);
  } else {
    parse_from(arguments.file, bytes,
               [](const std::string& text) { return config::lay_over({}, text, config::Level::owner); });
  }
  return bytes;
}

policy::Edit edit_from(const Arguments& arguments) {
  return {arguments.repository, arguments.kind, author_of(arguments), arguments.expected_version, SystemClock().now()};
}

void print_json(const Json& value) { fmt::print("{}", server::to_text(value)); }

void print_remarks(const Json& described) {
  if (described.contains("problem")) print_warning("Nothing can land: " + described.at("problem").get<std::string>());
  for (const auto& note : described.at("notes")) print_warning(note.get<std::string>());
}

/// On standard error, so that what `get` prints can be stored again.
void print_origins(const Json& described) {
  if (described.contains("origin")) return print_warning("In force: " + described.at("origin").get<std::string>());
  for (const auto& origin : described.at("origins").items()) {
    const auto& value = described.at("settings").at(Json::json_pointer("/" + replace_all(origin.key(), ".", "/")));
    print_warning(fmt::format("{}: {}  # {}", origin.key(), value.dump(), origin.value().get<std::string>()));
  }
  print_warning("Every other key has its default.");
}

void print_edited(const Arguments& arguments, store::Store& store, std::string_view news) {
  const auto described = server::describe_document(store, arguments.repository, arguments.kind);
  arguments.json ? print_json(described) : fmt::print("{}\n", news);
  print_warning(server::warning_if_unknown(store, arguments.repository));
  print_remarks(described);
}

void print_stored(const Arguments& arguments, store::Store& store, const store::Document& document) {
  print_edited(arguments, store,
               fmt::format("Stored version {} of the {} of {}.", document.version, name_of(arguments.kind),
                           arguments.repository));
}

/// Other people's text, with nothing left in it that a terminal would obey.
std::string cell(const Json& row, const char* field) { return one_line(row.at(field).get<std::string>()); }

}  // namespace

void show_document(const Arguments& arguments) {
  store::Store store(database_file(arguments, false));
  print_warning(server::warning_if_unknown(store, arguments.repository));
  const Json described = server::describe_document(store, arguments.repository, arguments.kind, arguments.version);
  if (arguments.json) return print_json(described);
  const auto text = described.at("text").get<std::string>();
  if (text.empty() && arguments.kind == DocumentKind::settings) {
    // Stored again, a copy of them would no longer follow the owner's.
    const auto values = server::to_text(described.at("settings"));
    fmt::print("# Nothing is set here. In force:\n# {}\n{{}}\n", replace_all(trim(values), "\n", "\n# "));
  } else if (text.empty()) {
    print_json(described.at("rules"));
  } else {
    fmt::print("{}{}", text, text.ends_with('\n') ? "" : "\n");
  }
  std::fflush(stdout);
  print_origins(described);
  print_remarks(described);
}

void set_document(const Arguments& arguments) {
  const std::string bytes = read_document(arguments);
  store::Store store(database_file(arguments, true));
  const auto save = [&](const std::string& text) { return engine::save_document(store, edit_from(arguments), text); };
  print_stored(arguments, store, parse_from(arguments.file, bytes, save));
}

void unset_document(const Arguments& arguments) {
  store::Store store(database_file(arguments, false));
  engine::unset_document(store, edit_from(arguments));
  print_edited(
      arguments, store,
      fmt::format("No stored {} serve {} now; the history stays.", name_of(arguments.kind), arguments.repository));
}

void check_document(const Arguments& arguments) {
  const std::string bytes = read_document(arguments);
  if (!arguments.repository.empty()) {
    store::Store store(database_file(arguments, false));
    parse_from(arguments.file, bytes, [&](const std::string& text) {
      return store.read([&](store::Db& db) { return policy::try_out(db, arguments.repository, arguments.kind, text); });
    });
  } else if (arguments.kind == DocumentKind::settings) {
    parse_from(arguments.file, bytes, config::parse_settings);
  }
  fmt::print("The {} are valid.\n", name_of(arguments.kind));
}

void show_schema(const Arguments& arguments) {
  print_json(arguments.kind == DocumentKind::rules ? config::rules_schema() : config::settings_schema());
}

void show_history(const Arguments& arguments) {
  store::Store store(database_file(arguments, false));
  print_warning(server::warning_if_unknown(store, arguments.repository));
  const Json history = server::document_versions(store, arguments.repository, arguments.kind);
  if (arguments.json) return print_json(history);
  for (const Json& row : history.at("versions")) {
    fmt::print("{:>4}  {}  {:<10}  {}\n", row.at("version").get<int>(), cell(row, "time"), cell(row, "source"),
               cell(row, "author"));
  }
}

void roll_back(const Arguments& arguments) {
  store::Store store(database_file(arguments, false));
  print_stored(arguments, store, engine::roll_back_document(store, edit_from(arguments), arguments.version.value()));
}

void simulate_rules(const Arguments& arguments) {
  const std::string& draft_file = arguments.draft_rules_file;
  if (draft_file == "-" && arguments.file == "-") throw InputError("only one of the two files can be standard input");
  std::optional<Rules> draft;
  if (!draft_file.empty()) draft = parse_from(draft_file, read_input(draft_file), config::parse_rules);
  const std::string facts = parse_from(arguments.file, read_input(arguments.file), config::decode_text);
  store::Store store(database_file(arguments, false));
  print_warning(server::warning_if_unknown(store, arguments.repository));
  const Json result = server::simulate_pull(store, arguments.repository, facts, draft);
  if (arguments.json) return print_json(result);
  fmt::print("{}: {}\n", cell(result, "verdict"), cell(result, result.at("rule").is_null() ? "why" : "rule"));
}

}  // namespace mergebot::cli
