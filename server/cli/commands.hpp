#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "config/service.hpp"
#include "store/audit.hpp"
#include "store/documents.hpp"

/// What each command of the program does. They print their results, and throw to fail.
namespace mergebot::cli {

struct AuditOptions {
  store::AuditQuery query;
  std::optional<int> limit;
  std::optional<std::string> since;
  std::string format = "text";
  bool all = false;
};

struct ReportOptions {
  std::string sha;
  std::string check;
  std::string part;
  std::string url;
  Strings files;
};

/// The command line; each command reads the fields that it has options for.
struct Arguments {
  config::Environment environment;
  std::optional<std::filesystem::path> config_file;
  std::string repository;
  store::DocumentKind kind = store::DocumentKind::rules;
  std::string file;  // "-" is standard input
  std::string draft_rules_file;
  std::optional<int> version;
  std::optional<int> expected_version;
  std::string author;
  AuditOptions audit;
  ReportOptions report;
  std::string token_name;
  std::string token_scope;
  std::optional<std::string> token_repository;
  bool json = false;
  bool create_webhooks = false;
};

/// Throws InputError if there is none.
[[nodiscard]] std::filesystem::path existing_database(const Arguments& arguments);
/// Creates it only in a directory that was named: in the wrong folder, the default is one where no service looks.
[[nodiscard]] std::filesystem::path database_to_write(const Arguments& arguments);
/// "cli:NAME".
[[nodiscard]] std::string author_of(const Arguments& arguments);
/// On standard error, unless it is empty.
void print_warning(std::string_view text);

void serve(const Arguments& arguments);
void run_doctor(const Arguments& arguments);
void back_up(const Arguments& arguments);
void restore(const Arguments& arguments);
void send_reports(const Arguments& arguments);

void show_document(const Arguments& arguments);
void set_document(const Arguments& arguments);
void unset_document(const Arguments& arguments);
void check_document(const Arguments& arguments);
void show_schema(const Arguments& arguments);
void show_history(const Arguments& arguments);
void roll_back(const Arguments& arguments);
void simulate_rules(const Arguments& arguments);
void show_audit(const Arguments& arguments);

void create_token(const Arguments& arguments);
void list_tokens(const Arguments& arguments);
void revoke_token(const Arguments& arguments);

}  // namespace mergebot::cli
