#include <catch2/catch.hpp>

#include <fstream>

#include "server/program.hpp"

namespace mergebot::testing {
namespace {

const std::string reported_sha(40, 'a');

TEST_CASE_METHOD(ServiceFixture, "a report that cannot be used is refused with its cause") {
  const std::string path = "/reports/" + reported_sha + "?check=ci";
  CHECK(repo_api("PUT", path, "log").status == 404);
  repo_api("PUT", "/settings", "ci: {failure_patterns: [drift]}");
  const auto refusal = [&](const std::string& where, const std::string& body, const http::Headers& headers = {}) {
    const auto answer = repo_api("PUT", where, body, headers);
    return std::to_string(answer.status) + " " + answer.error();
  };
  using Catch::StartsWith;
  CHECK_THAT(refusal("/reports/abc1234?check=ci", "log"), StartsWith("400 name the commit"));
  CHECK_THAT(refusal("/reports/" + reported_sha, "log"), StartsWith("400 add ?check="));
  CHECK_THAT(refusal(path, ""), StartsWith("400 the report is empty"));
  CHECK_THAT(refusal(path, "\x1f\x8b."), StartsWith("415"));
  CHECK_THAT(refusal(path, "<testsuite><testc"), StartsWith("422 the report is not valid XML"));
  CHECK_THAT(refusal(path, "<coverage/>", {{"Content-Type", "application/xml"}}), StartsWith("422 the report is XML"));

  CHECK(repo_api("PUT", path,
                 std::string("\xFF\xFE"
                             "d\0r\0i\0f\0t\0",
                             12))
            .json["failure"] == "drift");
  CHECK(repo_api("PUT", path, "<testsuite failures='2'><testcase name='a'><failure/></testcase></testsuite>")
            .json["complete"] == false);
}

TEST_CASE_METHOD(ProgramFixture, "`mergebot report` sends each file that it can, with a token for reports") {
  repo_api("PUT", "/settings", "mode: active");
  const auto token = [&](const std::string& scope) {
    const auto made = mergebot("tokens create " + scope + " --scope " + scope + " --data-dir data");
    return std::string(trim(made.output));
  };
  std::ofstream(directory.path() / "a.xml")
      << "<testsuite><testcase name='a'><error message='no'/></testcase></testsuite>";
  std::ofstream(directory.path() / "huge.log").flush();
  std::filesystem::resize_file(directory.path() / "huge.log", (25U << 20U) + 1);
  const auto command = "report acme/widgets " + reported_sha + " --check ci/test --url " + url("/");

  CHECK_THAT(mergebot(command + " a.xml").errors, Catch::Contains("MERGEBOT_TOKEN"));
  variables["MERGEBOT_TOKEN"] = token("read");
  CHECK_THAT(mergebot(command + " a.xml").errors, Catch::Contains("HTTP 403"));
  variables["MERGEBOT_TOKEN"] = token("report");
  const auto result = mergebot(command + " gone.log a.xml huge.log -", "--- FAIL: TestSum (0s)\n");
  CHECK(result.output == "a.xml: FAILED a - no\n-: --- FAIL: TestSum (0s)\n");
  CHECK_THAT(result.errors, Catch::Contains("gone.log was not sent") && Catch::Contains("limit of 25 MB"));
  CHECK(result.status == 1);
}

}  // namespace
}  // namespace mergebot::testing
