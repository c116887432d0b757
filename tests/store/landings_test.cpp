#include "store/landings.hpp"

#include <catch2/catch.hpp>

#include "store/repos.hpp"
#include "store/store.hpp"
#include "support/temporary_directory.hpp"

namespace mergebot::store {

TEST_CASE("a landing ends only those doubts about its PR that it rules out") {
  const auto [other_branch, method, stays_in_doubt] = GENERATE(table<std::string, MergeMethod, bool>({
      {"main", MergeMethod::push, false},
      {"release", MergeMethod::push, true},
      {"release", MergeMethod::squash, false},
  }));
  const testing::TemporaryDirectory directory;
  Store database(directory.path() / "landings.db");
  Landing landing{.pull = {1, "head", "main"}, .branch = "main", .method = method};
  Landing other = landing;
  other.branch = other_branch;

  const auto doubts = database.write([&](Db& db) {
    const auto id = reserve_repo(db, "acme/widgets");
    other.id = add_landing(db, id, other);
    landing.id = add_landing(db, id, landing);
    REQUIRE(confirm_landing(db, landing, Instant{}));
    return landings_in_doubt(db, id, other.branch);
  });

  CHECK(doubts.size() == (stays_in_doubt ? 1U : 0U));
}

}  // namespace mergebot::store
