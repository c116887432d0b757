#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "config/service.hpp"
#include "store/audit.hpp"
#include "store/documents.hpp"

/// What each command of the program does. They print their results, and throw to fail.
namespace mergebot::cli {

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
  store::AuditQuery audit;
  bool json = false;
};

/// Throws InputError if there is none.
[[nodiscard]] std::filesystem::path existing_database(const Arguments& arguments);

void serve(const Arguments& arguments);
void run_doctor(const Arguments& arguments);
void back_up(const Arguments& arguments);

void show_document(const Arguments& arguments);
void set_document(const Arguments& arguments);
void check_document(const Arguments& arguments);
void show_history(const Arguments& arguments);
void roll_back(const Arguments& arguments);
void simulate_rules(const Arguments& arguments);
void show_audit(const Arguments& arguments);

}  // namespace mergebot::cli
