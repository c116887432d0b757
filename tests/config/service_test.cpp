#include "config/service.hpp"

#include <catch2/catch.hpp>

#include <fstream>

#include "config/files.hpp"
#include "support/temporary_directory.hpp"

namespace mergebot::config {
namespace {

struct ServiceFiles : testing::TemporaryDirectory {
  std::string write(const std::string& name, const std::string& bytes) const {
    std::ofstream(path() / name, std::ios::binary) << bytes;
    return path() / name;
  }
};

Service service_with_token(Environment environment, const std::optional<std::filesystem::path>& file = {}) {
  environment.emplace("MERGEBOT_GITHUB_TOKEN", "token");
  return load_service(file, environment);
}

std::string as_saved_by_powershell(const std::string& ascii) {
  std::string bytes = "\xFF\xFE";
  for (const char letter : replace_all(ascii, "\n", "\r\n")) bytes += {letter, '\0'};
  return bytes;
}

}  // namespace

using Catch::Contains;

TEST_CASE("a service needs only credentials") {
  const Service service = service_with_token({{"MERGEBOT_LISTEN", ""}});
  CHECK(service.host == "127.0.0.1");
  CHECK(service.port == 8080);
  CHECK(service.data_dir == "./data");
  CHECK(service.github_api_url == "https://api.github.com");
  CHECK(service.admin_token.empty());
}

TEST_CASE("channels are named by the operator, and no error shows their addresses") {
  const auto channels = [](const std::string& text) {
    return service_with_token({{"MERGEBOT_CHANNELS", text}}).channels;
  };
  CHECK(channels("a=https://chat.example/x?k=v, b = http://chat.example/y,") ==
        MapIgnoringCase<std::string>{{"a", "https://chat.example/x?k=v"}, {"b", "http://chat.example/y"}});
  const auto [text, cause] = GENERATE(table<std::string, std::string>({
      {"https://chat.example/secret?a=b", "entry 1 is not NAME=URL"},
      {"a=chat.example/secret", "the URL of `a` must start with"},
      {"a=https://chat.example/secret,A=https://chat.example/secret", "given twice"},
  }));
  CHECK_THROWS_WITH(channels(text), Contains(cause) && !Contains("secret"));
}

TEST_CASE("a signing key comes with its committer") {
  const ServiceFiles files;
  const std::string key = files.write("key", as_saved_by_powershell("two\nlines\n"));
  const Service service =
      service_with_token({{"MERGEBOT_SIGNING_KEY_FILE", key}, {"MERGEBOT_COMMITTER", "Zoë Bot  <bot@example.org>"}});
  CHECK(service.signing_key == "two\nlines");
  CHECK(service.committer_name == "Zoë Bot");
  CHECK(service.committer_email == "bot@example.org");
  CHECK_THROWS_WITH(service_with_token({{"MERGEBOT_SIGNING_KEY_FILE", key}}),
                    Contains("MERGEBOT_COMMITTER is missing"));
  for (const char* wrong : {"bot@example.org", "<bot@example.org>", "Bot <>", "A\nB <a@b>"}) {
    CHECK_THROWS_WITH(service_with_token({{"MERGEBOT_COMMITTER", wrong}}), Contains("not a name and an address"));
  }
}

TEST_CASE("the environment wins over the service's file, whose paths start at its own folder") {
  const ServiceFiles files;
  const std::string file = files.write("bot.yaml", as_saved_by_powershell(R"(listen: "[::]:9000"
data_dir: state
handles: ["@bot", other]
allowed_owners: acme, beta
reconcile_interval: 5m
admin_token_file: does-not-exist
webhook_secret_file: hook
no_proxy: [a.example, b.example]
public_url:
)"));
  files.write("hook", as_saved_by_powershell("two words\n"));
  const Service service = service_with_token({{"MERGEBOT_RECONCILE_INTERVAL", "2s"},
                                              {"MERGEBOT_ADMIN_TOKEN", "admin\r"},
                                              {"https_proxy", "http://lower.example"},
                                              {"HTTPS_PROXY", "http://upper.example"}},
                                             file);
  CHECK(service.host == "::");
  CHECK(service.port == 9000);
  CHECK(service.data_dir == files.path() / "state");
  CHECK(service.handles == Strings{"bot", "other"});
  CHECK(service.allowed_owners == Strings{"acme", "beta"});
  CHECK(service.reconcile_interval == std::chrono::seconds(2));
  CHECK(service.admin_token == "admin");
  CHECK(service.webhook_secret == "two words");
  CHECK(service.https_proxy == "http://upper.example");
  CHECK(service.no_proxy == "a.example,b.example");
  CHECK(configured_data_dir(file, {}) == files.path() / "state");
  CHECK_FALSE(configured_data_dir({}, {}));
}

TEST_CASE("a private key comes from a file, a variable or the service's file") {
  const ServiceFiles files;
  const auto key = [](const Environment::value_type& given) {
    return load_service({}, {{"MERGEBOT_APP_ID", "7"}, given}).private_key;
  };
  CHECK(key({"MERGEBOT_PRIVATE_KEY_FILE", files.write("app.pem", "\xEF\xBB\xBFone\r\ntwo\r\n")}) == "one\ntwo");
  CHECK(key({"MERGEBOT_PRIVATE_KEY", "one\\ntwo"}) == "one\ntwo");
  CHECK(load_service(files.write("bot.yaml", "app_id: 7\nprivate_key: |\n  one\n  two\n"), {}).private_key ==
        "one\ntwo");
}

TEST_CASE("the API's URL follows from GitHub's") {
  const auto [web, api] = GENERATE(table<std::string, std::string>({
      {"https://GitHub.com/", "https://api.github.com"},
      {"https://git.example.org:8443/", "https://git.example.org:8443/api/v3"},
      {"https://acme.ghe.com", "https://api.acme.ghe.com"},
  }));
  CHECK(service_with_token({{"MERGEBOT_GITHUB_URL", web}}).github_api_url == api);
}

TEST_CASE("a bad variable is named with its cause, and no secret is shown") {
  const auto [name, value, cause] = GENERATE(table<std::string, std::string, std::string>({
      {"MERGEBOT_LISTEN", "8080", "host:port"},
      {"MERGEBOT_LISTEN", "localhost:65536", "host:port"},
      {"MERGEBOT_LISTEN", "http://localhost:80", "host:port"},
      {"MERGEBOT_GITHUB_URL", "github.com", "https://"},
      {"MERGEBOT_GITHUB_URL", "https://ana:hunter2@github.com", "password"},
      {"MERGEBOT_HANDLES", "one two", "commas"},
      {"MERGEBOT_ALLOWED_OWNERS", ",", "nobody"},
      {"MERGEBOT_RECONCILE_INTERVAL", "60", "`60s`"},
      {"MERGEBOT_LOG_LEVEL", "debgu", "`debug`"},
      {"MERGEBOT_ADMIN_TOKEN", "hunter2 hunter2", "one word"},
      {"MERGEBOT_ADMIN_TOKEN_FILE", "no-such-file", "No such file"},
      {"MERGEBOT_ADMIN_TOKEN_FILE", "/", "Is a directory"},
      {"MERGEBOT_GITHUB_TOKEN_FILE", "file", "keep one"},
      {"MERGEBOT_PRIVATE_KEY_FILE", "-----BEGIN hunter2", "not the key itself"},
  }));
  CHECK_THROWS_WITH(service_with_token({{name, value}}), Contains(name) && Contains(cause) && !Contains("hunter2"));
}

TEST_CASE("credentials and URLs must add up, and all faults are given at once") {
  CHECK_THROWS_WITH(load_service({}, {{"MERGEBOT_LISTEN", "x"}}), Contains("LISTEN") && Contains("no GitHub cred"));
  CHECK_THROWS_WITH(load_service({}, {{"MERGEBOT_APP_ID", "7"}}), Contains("PRIVATE_KEY_FILE is missing"));
  CHECK_THROWS_WITH(load_service({}, {{"MERGEBOT_PRIVATE_KEY", "k"}}), Contains("APP_ID is missing"));
  CHECK_THROWS_WITH(service_with_token({{"MERGEBOT_APP_ID", "7"}}), Contains("keep one"));
  CHECK_THROWS_WITH(service_with_token({{"MERGEBOT_GITHUB_API_URL", "https://git.example.org/api/v3"}}),
                    Contains("MERGEBOT_GITHUB_URL is missing"));
}

TEST_CASE("a fault in the service's file has its line") {
  const ServiceFiles files;
  CHECK_THROWS_WITH(service_with_token({}, files.write("a.yaml", "\nlisen: x\n")),
                    Contains("a.yaml: line 2") && Contains("`listen`"));
  CHECK_THROWS_WITH(service_with_token({}, files.write("b.yaml", "\n\nlisten: x\n")),
                    Contains("b.yaml: line 3: `listen`"));
  CHECK_THROWS_WITH(service_with_token({}, files.write("c.yaml", std::string(2'000'000, '#'))), Contains("larger"));
}

TEST_CASE("a misspelt variable gets a warning, and those that Kubernetes adds do not") {
  CHECK(misspelt_variables({{"MERGEBOT_ALLOWED_OWNER", "acme"},
                            {"MERGEBOT_LISTEN", "x"},
                            {"MERGEBOT_PORT", "x"},
                            {"MERGEBOT_SERVICE_HOST", "x"}}) ==
        Strings{"MERGEBOT_ALLOWED_OWNER is not a setting; did you mean MERGEBOT_ALLOWED_OWNERS?"});
}

TEST_CASE("a generated secret is private, random and kept") {
  using std::filesystem::perms;
  const ServiceFiles files;
  const std::string secret = read_or_generate_secret(files.path() / "one");
  CHECK(secret.size() == 64);
  CHECK(status(files.path() / "one").permissions() == (perms::owner_read | perms::owner_write));
  CHECK(read_or_generate_secret(files.path() / "one") == secret);
  CHECK(read_or_generate_secret(files.path() / "two") != secret);
  CHECK_THROWS_WITH(read_or_generate_secret(files.write("emptied", "\n")), Contains("emptied: the file is empty"));
}

TEST_CASE("the example service file loads") {
  const std::filesystem::path examples = MERGEBOT_EXAMPLES;
  CHECK(service_with_token({}, examples / "mergebot.yaml").data_dir == examples / "data");
}

}  // namespace mergebot::config
