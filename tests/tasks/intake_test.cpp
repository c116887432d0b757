#include <spdlog/spdlog.h>
#include <catch2/catch.hpp>

#include <atomic>
#include <latch>

#include "base/errors.hpp"
#include "base/side_by_side.hpp"
#include "engine/app/engine.hpp"
#include "support/manual_clock.hpp"
#include "support/temporary_directory.hpp"

namespace mergebot::engine {
namespace {

/// Every task that needs it fails and is saved for later, so the workers write while deliveries are stored.
class ForgeThatIsDown final : public forge::Forge {
 public:
  forge::Identity identity() override { return {.account = {.login = "bot"}, .handle = "bot"}; }
  [[nodiscard]] forge::Site site() const override { return {"GitHub", "https://forge.test", "pull"}; }
  std::vector<forge::Allowance> allowances() override { return {}; }
  std::unique_ptr<forge::Project> project(const forge::Repository&, forge::Urgency) override {
    throw TransientError("the forge is down");
  }
};

}  // namespace

TEST_CASE("deliveries from many threads are each stored once while tasks run") {
  // Before any thread, as in the program: TSan cannot see how the packaged library guards its first use.
  spdlog::set_level(spdlog::level::warn);
  constexpr int senders = 4;
  constexpr int deliveries = 50;
  const testing::TemporaryDirectory directory;
  testing::ManualClock clock;
  store::Store store(directory.path() / "intake.db");
  ForgeThatIsDown forge;
  const auto mirrors = git::make_mirrors({.directory = directory.path() / "mirrors"});
  std::latch answered(senders * deliveries);
  std::atomic<int> stored = 0;
  Engine engine(store, forge, *mirrors, clock, {});
  engine.start();

  // Each sends the same deliveries, as if the forge repeated them.
  const auto send_all = [&] {
    for (int id = 1; id <= deliveries; ++id) {
      const forge::Repository repository{
          .id = 1 + id % 3, .name = "acme/r" + std::to_string(id % 3), .default_branch = "main"};
      const Comment comment{id, id, "ana", "@bot status", "", clock.now(), clock.now()};
      engine.receive(std::to_string(id), {repository, "ana", forge::CommentCreated{comment}}, [&](bool on_disk) {
        stored += on_disk ? 1 : 0;
        answered.count_down();
      });
    }
  };
  side_by_side(std::vector<std::function<void()>>(senders, send_all));
  answered.wait();
  engine.stop();

  CHECK(stored == senders * deliveries);
  CHECK(store.read([](store::Db& db) {
    return db.first("SELECT count(*) FROM deliveries", {}, &store::Row::integer);
  }) == deliveries);
}

}  // namespace mergebot::engine
