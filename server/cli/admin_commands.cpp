#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <iostream>

#include "base/clock.hpp"
#include "config/documents.hpp"
#include "config/files.hpp"
#include "server/admin.hpp"
#include "server/cli/commands.hpp"

namespace mergebot::cli {
namespace {

using server::Json;
using store::DocumentKind;

std::filesystem::path database_file(const Arguments& arguments, bool may_create) {
  engine::check_repository_name(arguments.repository);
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

std::string read_valid_document(const Arguments& arguments) {
  std::string bytes = read_input(arguments.file);
  // A pipe whose first command failed must not reset a repository to the defaults.
  if (bytes.empty()) throw InputError("the input is empty");
  if (arguments.kind == DocumentKind::rules) {
    parse_from(arguments.file, bytes, config::parse_rules);
  } else {
    parse_from(arguments.file, bytes, config::parse_settings);
  }
  return bytes;
}

engine::Edit edit_from(const Arguments& arguments) {
  return {arguments.repository, arguments.kind, author_of(arguments), arguments.expected_version, SystemClock().now()};
}

void print_json(const Json& value) { fmt::print("{}", server::to_text(value)); }

void print_stored(const Arguments& arguments, const store::Document& document) {
  if (arguments.json) return print_json(server::describe_document(arguments.kind, document));
  fmt::print("Stored version {} of the {} of {}.\n", document.version, name_of(arguments.kind), arguments.repository);
}

/// Other people's text, with nothing left in it that a terminal would obey.
std::string cell(const Json& row, const char* field) { return one_line(row.at(field).get<std::string>()); }

}  // namespace

void show_document(const Arguments& arguments) {
  store::Store store(database_file(arguments, false));
  print_warning(server::warning_if_unknown(store, arguments.repository));
  const auto document = server::find_document(store, arguments.repository, arguments.kind, arguments.version);
  const Json described = server::describe_document(arguments.kind, document);
  if (arguments.json) return print_json(described);
  if (described.contains("problem")) fmt::print(stderr, "This file is not valid: {}\n", cell(described, "problem"));
  if (document.text.empty()) return print_json(described.at(std::string(name_of(arguments.kind))));
  fmt::print("{}{}", document.text, document.text.ends_with('\n') ? "" : "\n");
}

void set_document(const Arguments& arguments) {
  const std::string bytes = read_valid_document(arguments);
  store::Store store(database_file(arguments, true));
  print_stored(arguments, engine::save_document(store, edit_from(arguments), bytes));
  print_warning(server::warning_if_unknown(store, arguments.repository));
}

void check_document(const Arguments& arguments) {
  read_valid_document(arguments);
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
  print_stored(arguments, engine::roll_back_document(store, edit_from(arguments), arguments.version.value()));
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
