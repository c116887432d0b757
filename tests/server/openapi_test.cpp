#include <catch2/catch.hpp>

#include <algorithm>
#include <cctype>
#include <fstream>
#include <set>
#include <sstream>

#include "config/yaml.hpp"
#include "server/fixture.hpp"

namespace mergebot::testing {
namespace {

using config::yaml::Node;

Node read_openapi() {
  std::ostringstream text;
  text << std::ifstream(MERGEBOT_OPENAPI).rdbuf();
  return config::yaml::parse(text.str());
}

/// The node at the end of `keys`, following each `$ref` on the way.
const Node& openapi_node(const Node& root, const Node& start, const Strings& keys = {}) {
  if (const Node* reference = start.find("$ref")) {
    Strings whole;
    std::istringstream parts(reference->text.substr(2));
    for (std::string part; std::getline(parts, part, '/');) whole.push_back(part);
    whole.insert(whole.end(), keys.begin(), keys.end());
    return openapi_node(root, root, whole);
  }
  if (keys.empty()) return start;
  const Node* child = start.find(keys.front());
  if (child == nullptr) config::yaml::fail(start, "has no " + keys.front());
  return openapi_node(root, *child, Strings(keys.begin() + 1, keys.end()));
}

int follow_every_reference(const Node& root, const Node& node) {
  int followed = &openapi_node(root, node) == &node ? 0 : 1;
  for (const Node& child : node.children) followed += follow_every_reference(root, child);
  return followed;
}

Strings words_under(const Node& schema, std::string_view key) {
  const Node* words = schema.find(key);
  return words == nullptr ? Strings{} : config::yaml::as_strings(*words);
}

/// Stricter than JSON Schema in one way: an object may hold only the properties that are described.
void check_against_schema(const Node& root, const Node& given, const nlohmann::json& value) {
  const Node& schema = openapi_node(root, given);
  INFO(schema.path << " given " << value.dump().substr(0, 200));
  CHECK(includes(words_under(schema, "type"), value.is_number_integer() ? "integer" : value.type_name()));
  if (const Node* choices = schema.find("enum"); choices != nullptr && value.is_string()) {
    CHECK(
        std::ranges::any_of(choices->children, [&](const Node& one) { return one.text == value.get<std::string>(); }));
  }
  if (value.is_array()) {
    for (const auto& item : value) check_against_schema(root, openapi_node(root, schema, {"items"}), item);
  }
  if (!value.is_object() || schema.find("properties") == nullptr) return;
  for (const std::string& name : words_under(schema, "required")) CHECK(value.contains(name));
  for (const auto& field : value.items()) {
    check_against_schema(root, openapi_node(root, schema, {"properties", field.key()}), field.value());
  }
}

bool is_for_browsers(const std::string& route) {
  const std::string path = route.substr(route.find('/') + 1);
  return includes(Strings{"", "assets", "commands", "login", "logout", "repos", "setup", "welcome"},
                  path.substr(0, path.find('/')));
}

}  // namespace

TEST_CASE_METHOD(ServiceFixture, "the OpenAPI description has exactly the routes that are not web pages") {
  const Node root = read_openapi();
  std::set<std::string> described;
  for (const Node& path : openapi_node(root, root, {"paths"}).children) {
    for (const Node& operation : path.children) {
      if (operation.key == "parameters") continue;
      std::string method = operation.key;
      for (char& letter : method) letter = static_cast<char>(std::toupper(letter));
      described.insert(method + " " + path.key);
      CAPTURE(path.key);
      const bool open = operation.find("security") != nullptr;
      CHECK(open != path.key.starts_with("/api/"));
    }
  }
  for (const std::string& route : service->routes()) {
    CAPTURE(route);
    if (!is_for_browsers(route)) CHECK(described.erase(route) == 1);
  }
  CAPTURE(described);
  CHECK(described.empty());
  CHECK(follow_every_reference(root, root) > 0);
}

TEST_CASE_METHOD(ServiceFixture, "the API's answers fit their OpenAPI schemas") {
  auto& repo = github.create_repository("acme/widgets");
  const int number = repo.open_pull({.draft = true});
  repo.start_run({.head = repo.pull(number).head, .jobs = {{"build"}, {"test", Outcome::failure}}});
  github.webhooks().deliver();
  while (service->engine().run_next_task()) {
  }

  const Node root = read_openapi();
  const auto fits = [&](const std::string& method, const std::string& pattern, const ApiAnswer& answer, int status) {
    CAPTURE(method, pattern);
    REQUIRE(answer.status == status);
    const Strings keys{"paths",   "/api/v1" + pattern, method,  "responses", std::to_string(status),
                       "content", "application/json",  "schema"};
    check_against_schema(root, openapi_node(root, root, keys), answer.json);
  };
  const std::string below = "/repos/{owner}/{name}";
  for (const bool rules : {true, false}) {
    const std::string path = rules ? "/rules" : "/settings";
    const std::string text = rules ? rules_named("Core") : "mode: paused";
    fits("get", below + path, repo_api("GET", path), 200);
    fits("put", below + path, repo_api("PUT", path, text), 200);
    fits("put", below + path, repo_api("PUT", path, text, {{"If-Match", "7"}}), 412);
    fits("put", below + path, repo_api("PUT", path, "["), 422);
    fits("get", below + path + "/versions", repo_api("GET", path + "/versions"), 200);
    fits("get", below + path + "/versions/{version}", repo_api("GET", path + "/versions/1"), 200);
    fits("get", below + path + "/versions/{version}", repo_api("GET", path + "/versions/7"), 404);
    fits("post", below + path + "/rollback", repo_api("POST", path + "/rollback", R"({"version": 1})"), 200);
    fits("delete", below + path, repo_api("DELETE", path), 200);
    fits("put", "/owners/{owner}" + path, api("PUT", "/owners/nobody" + path, text), 200);
    fits("get", "/owners/{owner}" + path + "/versions", api("GET", "/owners/nobody" + path + "/versions"), 200);
  }
  for (const char* path : {"/audit", "/trunk", "/tests"}) fits("get", below + path, repo_api("GET", path), 200);
  fits("get", below + "/pulls/{number}", repo_api("GET", "/pulls/" + std::to_string(number)), 200);
  fits("put", below + "/reports/{sha}", repo_api("PUT", "/reports/" + repo.tip("main") + "?check=ci", "not ok 1 a"),
       200);
  fits("post", below + "/rules/simulate", repo_api("POST", "/rules/simulate", R"({"files": ["a"]})"), 200);
  const nlohmann::json comment{{"comment", "@mergebot merge -r\n@mergebot label bug\n@mergebot mrege"}};
  fits("post", "/commands/parse", api("POST", "/commands/parse", comment.dump()), 200);
}

}  // namespace mergebot::testing
