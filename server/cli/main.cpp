#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>
#include <CLI/CLI.hpp>

#include <cstdio>
#include <cstdlib>

#include "server/cli/commands.hpp"
#include "store/tokens.hpp"

namespace mergebot::cli {
namespace {

constexpr int usage_error = 2;

config::Environment process_environment() {
  config::Environment environment;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const std::size_t equals = text.find('=');
    if (equals != std::string_view::npos) environment.emplace(text.substr(0, equals), text.substr(equals + 1));
  }
  return environment;
}

class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", "mergebot " MERGEBOT_VERSION);
    app_.require_subcommand(0, 1);
    app_.footer("Run `mergebot COMMAND --help` for a command's options. config/mergebot.yaml has the settings.");
    add_location(add(app_, "serve", "Run the bot until SIGTERM or SIGINT", serve));
    CLI::App& doctor =
        add(app_, "doctor", "Check the set-up, here and on the forge, and say how to mend it", run_doctor);
    doctor.add_flag("--create-webhooks", arguments_.create_webhooks,
                    "On Gitea or Forgejo, give each repository the bot's webhook");
    add_location(doctor);
    add_simulate(add_document_commands(store::DocumentKind::rules, "Read and edit a repository's merge rules"));
    add_document_commands(store::DocumentKind::settings, "Read and edit a repository's settings");
    add_audit();
    add_token_commands();
    add_report();
    CLI::App& backup = add(app_, "backup", "Save the database and the secrets, also while the bot runs", back_up);
    backup.add_option("file", arguments_.file, "The file to write")->required();
    add_location(backup);
    CLI::App& restoring = add(app_, "restore", "Fill an empty data directory from a backup", restore);
    restoring.add_option("file", arguments_.file, "What `backup` wrote")->required();
    add_location(restoring);
  }

  int run(int argc, char** argv) {
    try {
      app_.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
      return app_.exit(error) == 0 ? EXIT_SUCCESS : usage_error;
    }
    if (chosen_ == nullptr) {
      fmt::print(stderr, "{}", app_.help());
      return usage_error;
    }
    if (!data_dir_.empty()) arguments_.environment["MERGEBOT_DATA_DIR"] = data_dir_;
    chosen_(arguments_);
    if (std::fflush(stdout) != 0) throw std::system_error(errno, std::generic_category(), "cannot write the output");
    return EXIT_SUCCESS;
  }

 private:
  using Run = void (*)(const Arguments&);

  CLI::App& add(CLI::App& parent, const std::string& name, const std::string& description, Run command) {
    return *parent.add_subcommand(name, description)->callback([this, command] { chosen_ = command; });
  }

  void add_location(CLI::App& command) {
    command.add_option("--config", arguments_.config_file, "The service's YAML file")->type_name("FILE");
    command.add_option("--data-dir", data_dir_, "The data directory; wins over MERGEBOT_DATA_DIR")->type_name("DIR");
  }

  CLI::App& add_on_repository(CLI::App& parent, const std::string& name, const std::string& description, Run run_it) {
    CLI::App& command = add(parent, name, description, run_it);
    command.add_option("repository", arguments_.repository, "OWNER/NAME, or OWNER for all of its repositories")
        ->required();
    command.add_flag("--json", arguments_.json, "Print what the admin API would answer");
    add_location(command);
    return command;
  }

  void add_file(CLI::App& command, const std::string& what) {
    command.add_option("file", arguments_.file, what + "; - reads standard input")->required();
  }

  void add_edit_options(CLI::App& command) {
    command.add_option("--if-version", arguments_.expected_version, "Fail unless this is still the newest version");
    command.add_option("--author", arguments_.author, "The name for the history; $USER by default");
  }

  CLI::App& add_document_commands(store::DocumentKind kind, const std::string& description) {
    CLI::App& group = *app_.add_subcommand(std::string(name_of(kind)), description)->require_subcommand(0, 1);
    group.callback([this, kind] { arguments_.kind = kind; });
    add_on_repository(group, "get", "Print the file as it was stored, and where each value comes from", show_document)
        .add_option("--version", arguments_.version, "An earlier version");
    CLI::App& set = add_on_repository(group, "set", "Store a file as the newest version", set_document);
    add_file(set, "YAML or JSON");
    add_edit_options(set);
    add_edit_options(add_on_repository(group, "unset", "Follow the file, or the owner's, again", unset_document));
    CLI::App& check = add(group, "check", "Say whether a file is valid; needs no database", check_document);
    add_file(check, "YAML or JSON");
    check.add_option("--repo", arguments_.repository, "Also whether it fits the owner's settings, from the database")
        ->type_name("OWNER/NAME");
    add_location(check);
    add(group, "schema", "Print the JSON Schema of the file, for editors", show_schema);
    add_on_repository(group, "history", "List the versions, newest first", show_history);
    CLI::App& back = add_on_repository(group, "rollback", "Store an earlier version again as the newest", roll_back);
    back.add_option("version", arguments_.version, "The version to go back to")->required();
    add_edit_options(back);
    return group;
  }

  void add_simulate(CLI::App& rules) {
    CLI::App& command = add_on_repository(rules, "simulate", "Judge a made-up pull request", simulate_rules);
    add_file(command, "JSON with files, approvers, teams, roles, checks and force");
    command.add_option("--rules", arguments_.draft_rules_file, "Try these rules instead of the stored ones")
        ->type_name("FILE");
  }

  void add_audit() {
    AuditOptions& options = arguments_.audit;
    CLI::App& command = add(app_, "audit", "Print the audit log, newest first", show_audit);
    auto* subject = command.add_option("repository", arguments_.repository, "OWNER/NAME, or OWNER for all of its own");
    command.add_flag("--all", options.all, "Of every repository and owner")->excludes(subject);
    command.add_option("--since", options.since, "A date, a time or an age: 2027-01-31, 30d")->type_name("WHEN");
    command.add_flag("--bypasses", options.query.bypasses, "Only what went round the gate");
    command.add_option("--pull", options.query.pull, "Only those of this pull request");
    command.add_option("--limit", options.limit, "How many entries; 100, or all with --all, --since or --format")
        ->check(CLI::PositiveNumber);
    command.add_option("--before", options.query.before, "Only entries older than the one with this id");
    auto* format = command.add_flag("--csv{csv},--jsonl{jsonl}", options.format, "Short for --format");
    command.add_option("--format", options.format, "For people, programs or spreadsheets")
        ->check(CLI::IsMember({"text", "jsonl", "csv"}))
        ->excludes(format);
    command.add_flag("--json", arguments_.json, "Print what the admin API would answer; with --all, JSON lines")
        ->excludes(format);
    add_location(command);
  }

  void add_report() {
    ReportOptions& options = arguments_.report;
    CLI::App& command = add(app_, "report", "Send a CI job's log or JUnit files to a running bot", send_reports);
    command.add_option("repository", arguments_.repository, "OWNER/NAME")->required();
    command.add_option("sha", options.sha, "The whole id of the commit that has the check")->required();
    command.add_option("files", options.files, "Logs, and JUnit files ending in .xml; - reads standard input")
        ->required();
    command.add_option("--check", options.check, "The name of the commit status or check")->required();
    command.add_option("--part", options.part, "Tells apart the jobs that share one check");
    command.add_option("--url", options.url, "The bot's address; MERGEBOT_PUBLIC_URL by default");
    command.footer("The token comes from MERGEBOT_TOKEN or MERGEBOT_TOKEN_FILE, and needs the scope `report`.");
  }

  void add_token_commands() {
    CLI::App& group = *app_.add_subcommand("tokens", "Manage named tokens for the API")->require_subcommand(0, 1);
    CLI::App& create = add(group, "create", "Make a token, and print it this once", create_token);
    create.add_option("name", arguments_.token_name, "What versions and the audit log call it")->required();
    create.add_option("--scope", arguments_.token_scope, "Only read, only send CI reports, or do everything")
        ->required()
        ->check(CLI::IsMember(store::scope_names()));
    create.add_option("--repo", arguments_.token_repository, "Only for this repository")->type_name("OWNER/NAME");
    CLI::App& list = add(group, "list", "List the tokens, without their secrets", list_tokens);
    list.add_flag("--json", arguments_.json, "Print JSON");
    CLI::App& revoke = add(group, "revoke", "End a token at once", revoke_token);
    revoke.add_option("name", arguments_.token_name, "As `list` shows it")->required();
    for (CLI::App* command : {&create, &list, &revoke}) add_location(*command);
  }

  CLI::App app_{"A self-hosted merge bot for GitHub and Gitea", "mergebot"};
  Arguments arguments_{.environment = process_environment()};
  std::string data_dir_;
  Run chosen_ = nullptr;
};

}  // namespace
}  // namespace mergebot::cli

int main(int argc, char** argv) {
  // The database and the mirrors hold private code, and their directory may have been made open to all.
  umask(S_IRWXG | S_IRWXO);
  try {
    return mergebot::cli::CommandLine().run(argc, argv);
  } catch (const std::exception& error) {
    for (const auto line : mergebot::split_lines(error.what())) fmt::print(stderr, "mergebot: {}\n", line);
    return EXIT_FAILURE;
  }
}
