#include <catch2/catch.hpp>

#include <fstream>

#include "config/files.hpp"
#include "server/program.hpp"

namespace mergebot::testing {

using Catch::Contains;
using Catch::StartsWith;

TEST_CASE_METHOD(ProgramFixture, "the command line edits the database, whether or not the service runs") {
  CHECK(mergebot("rules set acme/widgets -", rules_named("One")).output ==
        "Stored version 1 of the rules of acme/widgets.\n");
  CHECK(repo_api("GET", "/rules").json["author"] == "cli:ana");
  const auto from_api = repo_api("PUT", "/rules", rules_named("Two")).json;
  service.reset();
  CHECK(nlohmann::json::parse(mergebot("rules get acme/widgets --json").output) == from_api);
  CHECK(mergebot("rules get acme/widgets --version 1").output == rules_named("One"));
  CHECK(mergebot("rules rollback acme/widgets 1 --if-version 1").status == 1);
  CHECK(mergebot("rules rollback acme/widgets 1 --if-version 2 --author bo").succeeded());
  CHECK_THAT(mergebot("rules history acme/widgets").output, StartsWith("   3  ") && Contains("cli:bo"));
  const auto audit = mergebot("audit acme/widgets --limit 1");
  CHECK_THAT(audit.output, Contains("cli:bo") && !Contains("cli:ana"));
  CHECK_THAT(audit.errors, Contains("--before"));
}

TEST_CASE_METHOD(ProgramFixture, "what get prints, set takes") {
  const std::string kind = GENERATE("rules", "settings");
  const auto defaults = mergebot(kind + " get acme/widgets");
  CHECK_THAT(defaults.errors, Contains("does not know acme/widgets"));
  const auto in_force = nlohmann::json::parse(mergebot(kind + " get acme/widgets --json").output).at(kind);
  CHECK(mergebot(kind + " set acme/widgets -", defaults.output).succeeded());
  CHECK(repo_api("GET", "/" + kind).json[kind] == in_force);
  if (kind == "rules") CHECK(nlohmann::json::parse(defaults.output) == in_force);
}

TEST_CASE_METHOD(ProgramFixture, "get and doctor say where each value comes from, and unset goes back to the owner's") {
  github.create_repository("acme/widgets", {{".github/mergebot.yaml", "merge: {timeout: 5m}"}}).open_pull({});
  github.webhooks().deliver();
  while (service->engine().run_next_task()) {
  }
  CHECK(mergebot("settings set acme -", "{queue: {checks: [ci]}, locked: [mode]}").errors.empty());
  CHECK_THAT(mergebot("settings set widgets -", "{}").errors, Contains("does not know the owner widgets"));
  CHECK_THAT(mergebot("settings set acme/wigdets -", "{}").errors, Contains("Did you mean acme/widgets?"));
  CHECK_THAT(mergebot("settings set acme/widgets -", "mode: paused").errors,
             Contains("line 1: `mode`: the owner has locked"));
  const std::string own = "{queue: {enabled: true}, notify: {ops: bypass}}\n";
  CHECK(mergebot("settings check -", own).status == 1);
  CHECK(mergebot("settings check - --repo acme/widgets", own).succeeded());
  CHECK(mergebot("settings set acme/widgets -", own).succeeded());

  const auto got = mergebot("settings get acme/widgets");
  CHECK(got.output == own);
  CHECK_THAT(got.errors, Contains("queue.checks: [\"ci\"]  # stored version 1 of acme\n") &&
                             Contains("queue.enabled: true  # stored version 2 of acme/widgets") &&
                             Contains("`.github/mergebot.yaml` in acme/widgets is hidden"));
  CHECK_THAT(mergebot("doctor").output,
             Contains("queue.checks: stored version 1 of acme") && Contains("is hidden") && Contains("channel ops"));
  CHECK(mergebot("settings unset acme/widgets").succeeded());
  CHECK_THAT(mergebot("settings get acme/widgets").errors,
             Contains("merge.timeout: \"5m\"  # .github/mergebot.yaml at "));
}

TEST_CASE_METHOD(ProgramFixture, "settings that are printed and stored again still follow the owner's") {
  REQUIRE(mergebot("settings set acme -", "labels: {blocking: [hold]}").succeeded());
  const auto printed = mergebot("settings get acme/widgets").output;
  CHECK_THAT(printed, Contains("hold"));
  REQUIRE(mergebot("settings set acme/widgets -", printed).succeeded());

  REQUIRE(mergebot("settings set acme -", "labels: {blocking: [wait]}").succeeded());

  CHECK_THAT(mergebot("settings get acme/widgets").errors,
             Contains("labels.blocking: [\"wait\"]  # stored version 2 of acme\n"));
}

TEST_CASE_METHOD(ProgramFixture, "rules can be tried out before they are stored") {
  std::ofstream(directory.path() / "draft.yaml") << rules_named("Draft");
  const std::string facts = R"({"files": ["src/a"], "approvers": ["mara"], "checks": {"pull / a": "success"}})";
  CHECK(mergebot("rules check draft.yaml").output == "The rules are valid.\n");
  CHECK(mergebot("rules simulate acme/widgets - --rules draft.yaml", facts).output == "ready: Draft\n");
  CHECK(mergebot("rules simulate acme/widgets -", facts).output == "blocked: approval\n");
}

TEST_CASE_METHOD(ProgramFixture, "a command that cannot run says why and prints no result") {
  const std::vector<std::tuple<std::string, std::string, int, std::string>> cases{
      {"rules", "", 2, "simulate"},
      {"rulez", "", 2, "rulez"},
      {"rules get", "", 2, "repository"},
      {"rules get acme/widgets/x", "", 1, "OWNER/NAME"},
      {"rules get acme/widgets --data-dir elsewhere", "", 1, "no database"},
      {"rules check missing.yaml", "", 1, "missing.yaml: No such file"},
      {"settings check -", "\nmoed: paused", 1, "standard input: line 2"},
      {"settings set acme/widgets - --data-dir elsewhere", "", 1, "empty"},
      {"serve --data-dir elsewhere --config missing.yaml", "", 1, "missing.yaml: No such file"},
  };
  for (const auto& [line, input, exit_status, cause] : cases) {
    CAPTURE(line);
    const auto result = mergebot(line, input);
    CHECK(result.status == exit_status);
    CHECK(result.output.empty());
    CHECK_THAT(result.errors, Contains(cause));
  }
  const auto doctor = mergebot("doctor --data-dir elsewhere");
  CHECK(doctor.status == 1);
  CHECK_THAT(doctor.errors, Contains("1 of the checks failed"));
  CHECK_FALSE(exists(directory.path() / "elsewhere"));
  CHECK_THAT(mergebot("--version").output, StartsWith("mergebot "));
  CHECK_THAT(mergebot("--help").output, Contains("serve"));
}

TEST_CASE_METHOD(ProgramFixture, "set makes a database only in a directory that was named") {
  service.reset();
  remove_all(configuration.data_dir);
  CHECK_THAT(mergebot("settings set acme/widgets -", "mode: observe").errors, Contains("no database"));
  variables["MERGEBOT_DATA_DIR"] = "data";
  CHECK(mergebot("settings set acme/widgets -", "mode: observe").succeeded());
  restart();
  CHECK(repo_api("GET", "/settings").json["settings"]["mode"] == "observe");
}

TEST_CASE_METHOD(ProgramFixture, "serve logs where its secrets are, and a signal ends it cleanly") {
  variables.insert({{"MERGEBOT_LISTEN", "127.0.0.1:0"},
                    {"MERGEBOT_DATA_DIR", "own"},
                    {"MERGEBOT_GITHUB_URL", github.web_url()},
                    {"MERGEBOT_GITHUB_API_URL", github.api_url()},
                    {"MERGEBOT_GITHUB_TOKEN", sandbox::GitHub::account_token()}});
  const std::string signal_once_listening = R"(
    mkfifo log
    "$0" serve 2>log &
    while read -r line; do
      echo "$line"
      case $line in *listening*) kill -PIPE $!; kill -"$1" $! ;; esac
    done <log
    wait $!)";
  const auto result = run_program({"sh", "-c", signal_once_listening, MERGEBOT_PROGRAM, GENERATE("TERM", "INT")});
  CHECK(result.succeeded());
  CHECK_THAT(result.output, Contains("Stopping") && !Contains("unfinished"));
  for (const std::string file : {"own/admin-token", "own/webhook-secret"}) {
    CHECK_THAT(result.output, Contains(file) && !Contains(config::read_secret(directory.path() / file)));
  }
}

TEST_CASE_METHOD(ProgramFixture, "one command saves the data and the secrets, and one restores them") {
  namespace fs = std::filesystem;
  REQUIRE(repo_api("PUT", "/rules", rules_named("Kept")).status < 300);
  config::write_privately(configuration.data_dir / "github-app.yaml", "private_key: the-only-copy\n");
  REQUIRE(mergebot("backup saved.db").succeeded());
  CHECK_THAT(mergebot("restore saved.db").errors, Contains("another mergebot is serving"));
  CHECK_THAT(mergebot("restore data/mergebot.db --data-dir new").errors, Contains("did not write it"));
  CHECK_THAT(mergebot("restore data/github-app.yaml --data-dir new").errors, Contains("not a database"));

  REQUIRE(mergebot("restore saved.db --data-dir new").succeeded());

  const auto restored = directory.path() / "new";
  CHECK(config::read_bytes(restored / "github-app.yaml") == "private_key: the-only-copy\n");
  CHECK(mergebot("rules get acme/widgets --data-dir new").output == rules_named("Kept"));
  for (const auto& file : {directory.path() / "saved.db", restored / "mergebot.db", restored / "github-app.yaml"})
    CHECK(fs::status(file).permissions() == (fs::perms::owner_read | fs::perms::owner_write));
  CHECK_THAT(mergebot("restore saved.db --data-dir new").errors, Contains("empty data directory"));
}

TEST_CASE_METHOD(ProgramFixture, "a backup holds a key that the App's file only names") {
  config::write_privately(configuration.data_dir / "new.pem", "first\r\nsecond\r\n");
  config::write_privately(configuration.data_dir / "github-app.yaml", "app_id: 7\nprivate_key_file: new.pem\n");
  REQUIRE(mergebot("backup saved.db").succeeded());
  REQUIRE(mergebot("restore saved.db --data-dir new").succeeded());
  CHECK(config::read_bytes(directory.path() / "new/github-app.yaml") ==
        "app_id: \"7\"\nprivate_key: \"first\\nsecond\"\n");

  remove(configuration.data_dir / "new.pem");
  CHECK_THAT(mergebot("backup again.db").errors, Contains("new.pem"));
}

TEST_CASE_METHOD(ProgramFixture, "a database in a directory that others may read is its owner's alone") {
  namespace fs = std::filesystem;
  const auto open = directory.path() / "open";
  fs::create_directory(open);
  fs::permissions(open, fs::perms::all);
  config::write_privately(directory.path() / "rules.yaml", rules_named("Kept"));

  REQUIRE(mergebot("rules set acme/widgets rules.yaml --data-dir open").succeeded());

  CHECK(fs::status(open / "mergebot.db").permissions() == (fs::perms::owner_read | fs::perms::owner_write));
}

}  // namespace mergebot::testing
