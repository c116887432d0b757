#include <catch2/catch.hpp>

#include "config/files.hpp"
#include "server/data_directory.hpp"
#include "server/fixture.hpp"
#include "store/db.hpp"

namespace mergebot::testing {

TEST_CASE("the forge's settings are checked together, and another forge's are left out") {
  const auto load = [](const config::Environment& environment) {
    return config::load_service({}, environment, config::Credentials::optional);
  };
  const auto service = load({{"MERGEBOT_FORGE", "Gitea"},
                             {"MERGEBOT_FORGE_URL", "https://git.example.org/sub/api/v1/"},
                             {"MERGEBOT_FORGE_TOKEN", "secret"},
                             {"MERGEBOT_APP_ID", "1"}});
  CHECK((service.forge == config::ForgeKind::gitea && service.web_url() == "https://git.example.org/sub" &&
         service.app_id.empty()));
  CHECK(load({{"MERGEBOT_FORGE_TOKEN", "secret"}}).github_token == "secret");
  CHECK_THROWS_WITH(load({{"MERGEBOT_FORGE", "forgejo"}}),
                    Catch::Contains("MERGEBOT_FORGE_URL") && Catch::Contains("MERGEBOT_FORGE_TOKEN"));
  CHECK_THROWS_WITH(load({{"MERGEBOT_FORGE", "gittea"}}), Catch::Contains("did you mean `gitea`"));
  CHECK_THROWS_WITH(load({{"MERGEBOT_FORGE_TOKEN", "a"}, {"MERGEBOT_GITHUB_TOKEN", "b"}}), Catch::Contains("keep one"));
}

TEST_CASE_METHOD(ServiceFixture, "a data directory serves one forge, and is left as it was by another") {
  REQUIRE(repo_api("PUT", "/rules", rules_named("Core")).status / 100 == 2);
  service.reset();
  const auto database = server::DataDirectory{configuration.data_dir}.database();
  const bool released = GENERATE(false, true);
  if (released) store::Db(database).run_script("DROP TABLE forge; PRAGMA user_version = 8");
  const auto before = config::read_bytes(database);

  configuration.forge = config::ForgeKind::gitea;
  configuration.forge_url = configuration.github_url;
  configuration.forge_token = "token";
  CHECK_THROWS_WITH(restart(), Catch::Contains("belongs to another forge: GitHub"));
  CHECK((config::read_bytes(database) == before));
  if (released) return;

  configuration.forge = config::ForgeKind::github;
  const auto former = std::exchange(configuration.github_url, "http://127.0.0.1:1");
  CHECK_THROWS_WITH(restart(), Catch::Contains("MERGEBOT_FORGE_MOVED_FROM=" + former));
  configuration.forge_moved_from = former;
  restart();
  configuration.forge_moved_from.clear();
  restart();
  CHECK(repo_api("GET", "/rules").json.at("version") == 1);
}

}  // namespace mergebot::testing
