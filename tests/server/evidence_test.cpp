#include <catch2/catch.hpp>

#include "server/program.hpp"
#include "store/audit.hpp"
#include "store/repos.hpp"

namespace mergebot::testing {
namespace {

struct EvidenceFixture : ProgramFixture {
  [[nodiscard]] http::Headers token(const std::string& options) const {
    const auto made = mergebot("tokens create " + options);
    REQUIRE(made.succeeded());
    return {{"Authorization", "Bearer " + std::string(trim(made.output))}};
  }

  void log(const std::string& repository, const store::AuditEntry& entry, int times = 1) {
    service->store().write([&](store::Db& db) {
      for (int i = 0; i < times; ++i) store::add_audit(db, store::reserve_repo(db, repository), entry);
    });
  }
};

}  // namespace

using Catch::Contains;

TEST_CASE_METHOD(EvidenceFixture, "a token opens only its scope and its repository") {
  const auto statuses = [&](const http::Headers& key) {
    return std::vector{api("GET", "/repos/ACME/widgets/rules", "", key).status,
                       repo_api("POST", "/rules/simulate", R"({"files": []})", key).status,
                       repo_api("PUT", "/settings", "{}", key).status,
                       api("GET", "/repos/acme/gadgets/audit", "", key).status};
  };
  CHECK(statuses(token("a --scope read")) == std::vector{200, 200, 403, 200});
  CHECK(statuses(token("b --scope report")) == std::vector{403, 403, 403, 403});
  CHECK(statuses(token("c --scope write")) == std::vector{200, 200, 200, 200});
  CHECK(statuses(token("d --scope write --repo acme/widgets")) == std::vector{200, 200, 200, 403});
  CHECK(statuses({{"Authorization", "Bearer mbt_0"}}) == std::vector{401, 401, 401, 401});
  CHECK(api("PUT", "/owners/acme/settings", "{}", token("e --scope write --repo acme/widgets")).status == 403);
}

TEST_CASE_METHOD(EvidenceFixture, "a token is named in the record, stored as a digest, and ends when revoked") {
  const auto key = token("deploy --scope write");
  CHECK(repo_api("PUT", "/settings", "{}", key).json["author"] == "token:deploy");
  CHECK(repo_api("GET", "/audit").json["entries"][0]["actor"] == "token:deploy");
  const auto secret = key.at("Authorization").substr(std::string("Bearer mbt_").size());
  CHECK(run_program({"grep", "-r", "deploy", "data"}).succeeded());
  CHECK(run_program({"grep", "-r", secret, "data"}).status == 1);
  CHECK_THAT(mergebot("tokens create Deploy --scope read").errors, Contains("already"));
  CHECK_THAT(mergebot("tokens create a:b --scope read").errors, Contains("letters"));

  CHECK(mergebot("tokens revoke deploy").succeeded());
  CHECK(repo_api("GET", "/rules", "", key).status == 401);
  CHECK(mergebot("tokens revoke deploy").status == 1);
  CHECK(repo_api("GET", "/rules", "", token("deploy --scope read")).status == 200);
  CHECK_THAT(mergebot("tokens list").output, Contains("cli:ana, revoked") && Contains("read") && !Contains(secret));
}

TEST_CASE_METHOD(EvidenceFixture, "an export of the audit log is whole, and can be narrowed") {
  const auto day = [](const std::string& date) { return parse_time(date + "T12:00:00Z").value(); };
  log("acme/widgets", {.time = day("2020-01-01"), .action = "force_merged", .bypass = true});
  log("acme/widgets", {.time = day("2020-02-01"), .action = "merged"}, 1500);
  log("acme-labs/toys", {.time = day("2020-03-01"), .action = "landed_outside", .bypass = true});
  const auto count = [&](const std::string& options) {
    return split_lines(mergebot("audit " + options).output).size();
  };
  CHECK(count("--all") == 1502);
  CHECK(count("acme --jsonl") == 1501);
  CHECK(count("acme/widgets") == 100);
  CHECK(count("--all --bypasses") == 2);
  const auto line = mergebot("audit --all --bypasses --since 2020-01-02 --format jsonl").output;
  CHECK(nlohmann::json::parse(line)["repository"] == "acme-labs/toys");
  CHECK(repo_api("GET", "/audit?bypasses=1").json["entries"].size() == 1);
  CHECK(repo_api("GET", "/audit?bypasses=1&since=2020-01-02").json["entries"].empty());
  CHECK_THAT(mergebot("audit --all --since yesterday").errors, Contains("must be a date"));
  CHECK_THAT(mergebot("audit").errors, Contains("--all"));
}

TEST_CASE_METHOD(EvidenceFixture, "a spreadsheet finds no formula in the audit log") {
  log("acme/widgets", {.actor = "-ana", .action = "command", .pull = 7, .detail = " =1+1, \"a\"\nb;@c; d"});
  CHECK(mergebot("audit --all --csv").output ==
        "\xEF\xBB\xBFid,time,repository,actor,action,pull,bypass,detail\r\n"
        R"(1,1970-01-01T00:00:00Z,"acme/widgets","'-ana",command,7,false,"' =1+1, ""a"" b;'@c; d")"
        "\r\n");
}

}  // namespace mergebot::testing
